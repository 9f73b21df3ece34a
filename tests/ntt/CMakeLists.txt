add_library(wmsm_test_transforms STATIC transforms.c)
target_link_libraries(wmsm_test_transforms PUBLIC wmsm_test_support)

wmsm_add_test(ntt_cpu SOURCES cpu.c LIBRARIES wmsm_test_transforms LABELS threads)

add_library(wmsm_test_ntt_calls OBJECT calls.c)
target_link_libraries(wmsm_test_ntt_calls PUBLIC wmsm_test_transforms)
set(libraries wmsm_test_ntt_calls wmsm_test_transforms wmsm_test_problem)
wmsm_add_test(ntt_gpu GPU SOURCES gpu.c LIBRARIES ${libraries})

wmsm_add_test_program(ntt_api PUBLIC SOURCES api.c LIBRARIES ${libraries})
wmsm_add_test_command(ntt_api_cpu COMMAND test_ntt_api cpu LABELS threads)
wmsm_add_test_command(ntt_api_gpu COMMAND test_ntt_api gpu GPU LABELS threads)
