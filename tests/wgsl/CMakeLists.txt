wmsm_add_test(wgsl_proof SOURCES proof.c)
wmsm_add_test(wgsl_arithmetic GPU SOURCES arithmetic.c probe.c)
wmsm_add_test(wgsl_inlining SOURCES inlining.c modules.c)
wmsm_add_test_command(wgsl_layouts
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -P ${CMAKE_CURRENT_SOURCE_DIR}/layouts.cmake)
if(WMSM_HAS_WEBGPU)
  wmsm_add_test(wgsl_naga GPU SOURCES naga.c modules.c probe.c)
endif()
