if(WMSM_HAS_WEBGPU)
  wmsm_add_test(device_seam GPU SOURCES seam.c LABELS threads)
endif()
