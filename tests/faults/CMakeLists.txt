wmsm_add_test(faults_soak PUBLIC GPU SOURCES soak.c LIBRARIES wmsm_test_problem)

# The double takes its place through --wrap, which Apple's linker lacks.
if(APPLE)
  return()
endif()

add_library(wmsm_test_double OBJECT double.c heap.c real.c)
target_link_libraries(wmsm_test_double PUBLIC wmsm_test_support wmsm_internal)
foreach(symbol platform_create cpu_forecast_ms clock_ms malloc calloc realloc free)
  target_link_options(wmsm_test_double INTERFACE LINKER:--wrap=${symbol})
endforeach()

foreach(test in_turn miscompiles resources choices autotune edwards_copy bins proofs)
  wmsm_add_test(faults_${test} GPU SOURCES ${test}.c LIBRARIES wmsm_test_double wmsm_test_problem)
endforeach()
target_link_options(test_faults_bins PRIVATE LINKER:--wrap=plan_make)

wmsm_add_test(faults_transforms GPU SOURCES transforms.c
              LIBRARIES wmsm_test_double wmsm_test_problem wmsm_test_ntt_calls wmsm_test_transforms)
target_link_options(test_faults_transforms PRIVATE LINKER:--wrap=ntt_cpu_ms)
