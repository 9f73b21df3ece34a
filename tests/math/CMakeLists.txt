add_library(wmsm_toy_groups STATIC toy.c toy_edwards.c toy_g2.c toy_groups.c)
target_link_libraries(wmsm_toy_groups PUBLIC wmsm_test_support wmsm_internal)
