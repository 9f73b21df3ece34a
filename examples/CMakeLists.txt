set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

foreach(example msm batch prove)
  add_executable(wmsm_example_${example} c/${example}.c)
  set_target_properties(wmsm_example_${example} PROPERTIES OUTPUT_NAME ${example})
  target_link_libraries(wmsm_example_${example} PRIVATE wmsm::static)
endforeach()
