wmsm_add_test_program(msm PUBLIC SOURCES
  main.c engine.c inputs.c accumulation.c decoding.c differential.c edwards_form.c planning.c
  requests.c)

foreach(curve bn254 bn254-g2 bls12-381 bls12-381-g2 bls12-377 bls12-377-g2 ed-bls12-377 grumpkin
              pallas vesta)
  wmsm_add_test_command(msm_${curve}_cpu COMMAND test_msm ${curve} cpu)
endforeach()

# A software adapter takes many seconds to compile each of these, so they only cover the pairs:
# every curve, layout, limits mode and accumulator appears, and every layout with every accumulator.
# run-full has the whole cross product.
function(on_gpu curve field limits)
  wmsm_add_test_command(msm_${curve}_${field} GPU COMMAND test_msm ${curve} ${field} ${limits} ${ARGN})
endfunction()

on_gpu(bn254        wide   adapter xyzz stream:8 coop:16)
on_gpu(bn254-g2     wide   adapter stream:8 coop:2)
on_gpu(bls12-381    wide   adapter stream:8 xyzz)
on_gpu(bls12-381-g2 wide   adapter stream:3              LABELS shaders)
on_gpu(bls12-377    wide   adapter coop:4 xyzz           LABELS shaders)
on_gpu(bls12-377-g2 wide   default xyzz                  LABELS shaders)
on_gpu(ed-bls12-377 shadow default xyzz                  LABELS shaders)
on_gpu(grumpkin     shadow compat  xyzz stream:1 coop:64 LABELS shaders)
on_gpu(pallas       narrow default xyzz stream:32 coop:1 LABELS shaders)
on_gpu(vesta        wide   compat  xyzz                  LABELS shaders)

# Below the public interface.
wmsm_add_test_program(msm_toy SOURCES toy.c rig.c LIBRARIES wmsm_toy_groups)
wmsm_add_test_command(msm_toy GPU COMMAND test_msm_toy toy wide)
wmsm_add_test_command(msm_toy-odd GPU COMMAND test_msm_toy toy-odd wide)
wmsm_add_test_command(msm_toy-g2 GPU COMMAND test_msm_toy toy-g2 shadow LABELS shaders)
wmsm_add_test_command(msm_toy-edwards GPU COMMAND test_msm_toy toy-edwards narrow LABELS shaders)
wmsm_add_test_command(msm_toy-edwards_wide GPU COMMAND test_msm_toy toy-edwards wide LABELS shaders)

wmsm_add_test_program(msm_bins SOURCES bins.c inputs.c rig.c)
wmsm_add_test_command(msm_bins GPU COMMAND test_msm_bins)

wmsm_add_test_program(msm_branches SOURCES branches.c inputs.c rig.c)
foreach(accumulator stream coop)
  wmsm_add_test_command(msm_branches_${accumulator} GPU COMMAND test_msm_branches ${accumulator}
                        LABELS shaders)
endforeach()
