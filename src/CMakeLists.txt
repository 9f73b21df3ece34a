# One set of objects, linked three ways:
#   wmsm::wmsm     shared, public interface only
#   wmsm::static   static, public interface only
#   wmsm_internal  static, with the headers of src/, for the tests

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
if(WMSM_HAS_WEBGPU)
  list(FILTER sources EXCLUDE REGEX "/device/none\\.c$")
else()
  list(FILTER sources EXCLUDE REGEX "/device/wgpu[^/]*\\.c$")
endif()

file(GLOB_RECURSE shaders CONFIGURE_DEPENDS *.wgsl)
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/embedded_wgsl.c)
add_custom_command(OUTPUT ${embedded}
  COMMAND ${CMAKE_COMMAND} -DROOT=${CMAKE_CURRENT_SOURCE_DIR} -DOUTPUT=${embedded}
          -P ${PROJECT_SOURCE_DIR}/cmake/embed_wgsl.cmake
  DEPENDS ${shaders} ${PROJECT_SOURCE_DIR}/cmake/embed_wgsl.cmake
  COMMENT "Embedding the shaders" VERBATIM)

# What the sources, and tests that include their headers, are compiled with.
add_library(wmsm_private INTERFACE)
target_include_directories(wmsm_private INTERFACE ${PROJECT_SOURCE_DIR}/include .)
target_compile_definitions(wmsm_private INTERFACE WMSM_VERSION="${PROJECT_VERSION}")
target_link_libraries(wmsm_private INTERFACE Threads::Threads m)
if(WMSM_HAS_WEBGPU)
  target_link_libraries(wmsm_private INTERFACE wgpu::native)
else()
  target_compile_definitions(wmsm_private INTERFACE WMSM_NO_WEBGPU)
endif()

add_library(wmsm_objects OBJECT ${sources} ${embedded})
target_link_libraries(wmsm_objects PRIVATE wmsm_private)
target_compile_definitions(wmsm_objects PRIVATE WMSM_BUILDING_SHARED)
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  target_compile_options(wmsm_objects PRIVATE -O3) # inside a project that chose no build type
endif()

add_library(wmsm_internal STATIC EXCLUDE_FROM_ALL $<TARGET_OBJECTS:wmsm_objects>)
target_link_libraries(wmsm_internal PUBLIC wmsm_private)

add_library(wmsm_shared SHARED $<TARGET_OBJECTS:wmsm_objects>)
add_library(wmsm::wmsm ALIAS wmsm_shared)
set_target_properties(wmsm_shared PROPERTIES EXPORT_NAME wmsm VERSION ${PROJECT_VERSION} SOVERSION 0)

wmsm_add_archive(wmsm_static wmsm_objects)
add_library(wmsm::static ALIAS wmsm_static)
set_target_properties(wmsm_static PROPERTIES EXPORT_NAME static)

foreach(library wmsm_shared wmsm_static)
  set_target_properties(${library} PROPERTIES OUTPUT_NAME wmsm)
  target_include_directories(${library} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  target_link_libraries(${library} PRIVATE $<BUILD_INTERFACE:Threads::Threads> m)
  if(WMSM_HAS_WEBGPU)
    target_link_libraries(${library} PRIVATE $<BUILD_INTERFACE:wgpu::native>)
  endif()
endforeach()
