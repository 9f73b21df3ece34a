file(GLOB sources CONFIGURE_DEPENDS */*.c)
file(GLOB_RECURSE shaders CONFIGURE_DEPENDS wgsl/*.wgsl)

set(embedded ${CMAKE_CURRENT_BINARY_DIR}/embedded_wgsl.c)
add_custom_command(OUTPUT ${embedded}
  COMMAND ${CMAKE_COMMAND} -DROOT=${CMAKE_CURRENT_SOURCE_DIR}/wgsl -DOUTPUT=${embedded}
          -P ${PROJECT_SOURCE_DIR}/cmake/embed_wgsl.cmake
  DEPENDS ${shaders} ${PROJECT_SOURCE_DIR}/cmake/embed_wgsl.cmake)

add_library(wmsm_static STATIC ${sources} ${embedded})
target_include_directories(wmsm_static PUBLIC ${PROJECT_SOURCE_DIR}/include PRIVATE . ${WGPU_INCLUDE_DIR})
target_compile_definitions(wmsm_static PRIVATE WMSM_VERSION="${PROJECT_VERSION}")
target_link_libraries(wmsm_static PUBLIC Threads::Threads ${WGPU_LIBRARY} m)
