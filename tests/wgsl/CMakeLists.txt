wmsm_add_test(wgsl_proof SOURCES proof.c)
wmsm_add_test(wgsl_arithmetic GPU SOURCES arithmetic.c probe.c)
