if(NOT WMSM_HAS_WEBGPU)
  return()
endif()

wmsm_add_test(device_seam GPU SOURCES seam.c LABELS threads)
wmsm_add_test_command(device_seam_memory GPU COMMAND test_device_seam memory)

if(WMSM_TEST_DRIVER)
  find_library(LAVAPIPE_LIBRARY vulkan_lvp REQUIRED)
  add_library(small_driver MODULE small_driver.c)
  target_compile_definitions(small_driver PRIVATE _GNU_SOURCE) # RTLD_NEXT
  target_link_libraries(small_driver PRIVATE ${LAVAPIPE_LIBRARY} ${CMAKE_DL_LIBS})
  target_link_options(small_driver PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--no-as-needed>)
  add_dependencies(test_device_seam small_driver)

  file(READ ${WMSM_TEST_DRIVER} manifest)
  string(JSON manifest SET "${manifest}" ICD library_path "\"$<TARGET_FILE:small_driver>\"")
  file(GENERATE OUTPUT small_driver.json CONTENT "${manifest}")
  set_property(TEST device_seam_memory APPEND PROPERTY ENVIRONMENT
    VK_DRIVER_FILES=${CMAKE_CURRENT_BINARY_DIR}/small_driver.json)
endif()

if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  wmsm_add_test(device_backends GPU SOURCES backends.c)
  foreach(symbol CreateInstance InstanceEnumerateAdapters AdapterGetInfo BufferGetMappedRange
                 CommandEncoderBeginComputePass ComputePassEncoderSetPipeline)
    target_link_options(test_device_backends PRIVATE LINKER:--wrap=wgpu${symbol})
  endforeach()

  wmsm_add_test(device_exit GPU SOURCES exit.c)
  target_link_options(test_device_exit PRIVATE LINKER:--wrap=wgpuDeviceCreateComputePipeline)
endif()
