wmsm_add_test(device_seam GPU SOURCES seam.c)
