# Finds what the build needs, as the targets wgpu::native, popt::popt, jansson::jansson,
# cmocka::cmocka and gmp::gmp, and turns off each part whose dependencies are missing.

find_package(Threads REQUIRED)

# Defines `target` if both the header and the library are found. Further arguments go to both
# searches. <prefix>_INCLUDE_DIR and <prefix>_LIBRARY override them.
function(wmsm_find target prefix header library)
  find_path(${prefix}_INCLUDE_DIR ${header} ${ARGN} PATH_SUFFIXES include include/webgpu webgpu)
  find_library(${prefix}_LIBRARY ${library} ${ARGN} PATH_SUFFIXES lib)
  if(${prefix}_INCLUDE_DIR AND ${prefix}_LIBRARY AND NOT TARGET ${target})
    add_library(${target} INTERFACE IMPORTED)
    target_include_directories(${target} INTERFACE ${${prefix}_INCLUDE_DIR})
    target_link_libraries(${target} INTERFACE ${${prefix}_LIBRARY})
  endif()
endfunction()

set(WMSM_HAS_WEBGPU OFF)
if(WMSM_WEBGPU)
  if(WMSM_WGPU_DIR)
    unset(WGPU_INCLUDE_DIR CACHE)
    unset(WGPU_LIBRARY CACHE)
    wmsm_find(wgpu::native WGPU wgpu.h wgpu_native
              PATHS ${WMSM_WGPU_DIR} NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH)
  else()
    wmsm_find(wgpu::native WGPU wgpu.h wgpu_native)
  endif()

  if(TARGET wgpu::native)
    set(WMSM_HAS_WEBGPU ON)
    message(STATUS "wmsm: GPU through ${WGPU_LIBRARY}")
  elseif(WMSM_WGPU_DIR)
    message(FATAL_ERROR "wmsm: ${WMSM_WGPU_DIR} lacks include/wgpu.h or the library wgpu_native")
  elseif(NOT WMSM_WEBGPU STREQUAL "AUTO")
    message(FATAL_ERROR "wmsm: wgpu-native was not found; name its folder with -DWMSM_WGPU_DIR")
  else()
    message(NOTICE "wmsm: wgpu-native was not found, so this build computes on the CPU only.\n"
                   "      For the GPU, install micromamba, mamba or conda and run `make` again,\n"
                   "      or name a wgpu-native 27 of your own: `make WGPU_DIR=folder`.")
  endif()
endif()

if(WMSM_BUILD_CLI)
  wmsm_find(popt::popt POPT popt.h popt)
  wmsm_find(jansson::jansson JANSSON jansson.h jansson)
  if(NOT TARGET popt::popt OR NOT TARGET jansson::jansson)
    message(NOTICE "wmsm: the command needs popt and jansson (on Debian, libpopt-dev and\n"
                   "      libjansson-dev); building the library without it.")
    set(WMSM_BUILD_CLI OFF)
  endif()
endif()

if(WMSM_BUILD_RAPIDSNARK)
  wmsm_find(jansson::jansson JANSSON jansson.h jansson)
  if(NOT TARGET jansson::jansson OR NOT UNIX)
    message(NOTICE "wmsm: librapidsnark needs jansson and a POSIX system; building without it.")
    set(WMSM_BUILD_RAPIDSNARK OFF)
  endif()
endif()

if(WMSM_BUILD_TESTS)
  wmsm_find(cmocka::cmocka CMOCKA cmocka.h cmocka)
  wmsm_find(gmp::gmp GMP gmp.h gmp)
  wmsm_find(jansson::jansson JANSSON jansson.h jansson)
  if(NOT TARGET cmocka::cmocka OR NOT TARGET gmp::gmp OR NOT TARGET jansson::jansson)
    message(NOTICE "wmsm: the tests need cmocka 2, GMP and jansson; building without them.")
    set(WMSM_BUILD_TESTS OFF)
  endif()
endif()
