wmsm_add_test(pool SOURCES test_pool.c LABELS threads)
wmsm_add_test(cpu_forecast SOURCES test_cpu_forecast.c)
wmsm_add_test(cpu_windows SOURCES test_cpu_windows.c)
wmsm_add_test(cpu_jobs SOURCES test_cpu_jobs.c LIBRARIES wmsm_toy_groups LABELS threads)
wmsm_add_test(cpu_sums SOURCES test_cpu_sums.c LIBRARIES wmsm_toy_groups)

# The same sums on the other targets' arithmetic. These objects take the place of the archive's.
set(replaced curve/groups/bls12_381.c curve/groups/bn254_g2.c curve/groups/ed_bls12_377.c
             field/inverse.c msm/cpu/terms.c)
list(TRANSFORM replaced PREPEND ${PROJECT_SOURCE_DIR}/src/)
foreach(target portable limbs29)
  wmsm_add_test(cpu_sums_${target} SOURCES test_cpu_sums.c ${replaced} LIBRARIES wmsm_toy_groups
                ARGS bls12-381 bn254-g2 ed-bls12-377)
endforeach()
target_compile_definitions(test_cpu_sums_portable PRIVATE WMSM_PORTABLE)
target_compile_definitions(test_cpu_sums_limbs29 PRIVATE WMSM_NO_MULTIPLY_128)
