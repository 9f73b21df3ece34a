add_library(wmsm_test_transforms STATIC transforms.c)
target_link_libraries(wmsm_test_transforms PUBLIC wmsm_test_support)

wmsm_add_test(ntt_cpu SOURCES cpu.c LIBRARIES wmsm_test_transforms LABELS threads)
