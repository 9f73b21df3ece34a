# The double takes its place through --wrap, which Apple's linker lacks.
if(APPLE)
  return()
endif()

wmsm_add_test_program(mutants SOURCES main.c double.c mutate.c source.c sums.c loads.c edwards.c
                      transforms.c proofs.c LIBRARIES wmsm_groth16_support)
target_link_options(test_mutants PRIVATE LINKER:--wrap=platform_create,--wrap=plan_make)

# Seeded samples. run-full tries every mutant.
function(sample suite curve mutants)
  wmsm_add_test_command(mutants_${suite} GPU LABELS shaders
                        COMMAND test_mutants ${suite} ${curve} wide xyzz ${mutants})
endfunction()

sample(sums       bn254        40)
sample(loads      ed-bls12-377 12)
sample(edwards    bls12-377    4)
sample(transforms bn254        24)
sample(proofs     bn254        8)

wmsm_add_test_command(mutants_bins GPU LABELS shaders
                      COMMAND test_mutants bins bn254 wide xyzz:h200 12)

# Larger workgroups leave the self-test fewer of them.
foreach(layout wide shadow)
  wmsm_add_test_command(mutants_fetch_${layout} GPU LABELS shaders
    COMMAND test_mutants sums bn254 ${layout} xyzz:h200 all accumulate_xyzz fetch_store:)
endforeach()
