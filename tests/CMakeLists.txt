# Each folder here with a CMakeLists.txt is one suite; docs/testing.md describes them.

set(WMSM_VECTORS ${PROJECT_SOURCE_DIR}/../shared/vectors CACHE PATH "The public test vectors")

# Mesa and CMake spell processors differently, such as aarch64 and arm64.
set(manifests "")
foreach(prefix IN LISTS CMAKE_PREFIX_PATH)
  file(GLOB names RELATIVE ${prefix}/share/vulkan/icd.d ${prefix}/share/vulkan/icd.d/lvp_icd*.json)
  list(APPEND manifests ${names})
endforeach()
find_file(WMSM_TEST_DRIVER NAMES ${manifests} lvp_icd.json
  PATHS ${CMAKE_PREFIX_PATH} PATH_SUFFIXES share/vulkan/icd.d NO_DEFAULT_PATH
  DOC "The Vulkan driver that the tests run on; empty for the machine's own")
set(WMSM_SHADER_CACHE ${PROJECT_BINARY_DIR}/tests/shader-cache CACHE PATH
  "Where that driver keeps compiled shaders")

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
if(WIN32) # GMP takes 32-bit longs there, and GCC checks formats by Microsoft's rules
  add_compile_options(-Wno-conversion -Wno-format)
endif()

# The driver and the vectors reach a test only through its environment, so a test program that is
# started by hand runs on the machine's own GPU.
set(WMSM_TEST_ENVIRONMENT WMSM_VECTORS=${WMSM_VECTORS})
if(WMSM_TEST_DRIVER)
  # On four lanes lavapipe compiles twice as fast as on eight, and runs our kernels as fast.
  # Without a runtime folder it makes one, and of two tests that start together the second crashes.
  list(APPEND WMSM_TEST_ENVIRONMENT VK_DRIVER_FILES=${WMSM_TEST_DRIVER}
       MESA_SHADER_CACHE_DIR=${WMSM_SHADER_CACHE} LP_NATIVE_VECTOR_WIDTH=128 XDG_RUNTIME_DIR=/tmp)
endif()
list(JOIN WMSM_TEST_ENVIRONMENT "' '" assignments)
set(WMSM_TEST_ASSIGNMENTS "'${assignments}'")
configure_file(with-test-gpu.in with-test-gpu @ONLY)

# wmsm_add_test_command(name COMMAND program args... [GPU] [LABELS labels...] [TIMEOUT seconds])
#
# Registers a command as a test, labelled with its folder. A GPU test needs an adapter, and is shown
# as disabled in a build without WebGPU; the others get the label `host`. Exit status 77 is a
# visible skip. The target tests_<label> builds the programs of one label.
#
# The label `shaders` is for a test that reaches no host code that others do not. The sanitizers
# cannot see into a shader, so CI leaves it out of their run.
function(wmsm_add_test_command name)
  cmake_parse_arguments(PARSE_ARGV 1 test "GPU" "TIMEOUT" "COMMAND;LABELS")
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME suite)
  if(test_GPU)
    list(APPEND test_LABELS gpu)
  else()
    list(APPEND test_LABELS host)
  endif()
  if(NOT test_TIMEOUT)
    set(test_TIMEOUT 1200)
  endif()
  add_test(NAME ${name} COMMAND ${test_COMMAND})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${WMSM_TEST_ENVIRONMENT}"
    LABELS "${suite};${test_LABELS}" TIMEOUT ${test_TIMEOUT} SKIP_RETURN_CODE 77)
  if(test_GPU) # the slow ones start first, so that no core idles at the end
    set_tests_properties(${name} PROPERTIES COST 100)
  endif()

  list(GET test_COMMAND 0 program)
  foreach(label IN LISTS suite test_LABELS)
    if(NOT TARGET tests_${label})
      add_custom_target(tests_${label})
    endif()
    if(TARGET ${program})
      add_dependencies(tests_${label} ${program})
    endif()
  endforeach()

  # The drivers are not instrumented: ThreadSanitizer sees their memcpy, but not their locks.
  if(test_GPU AND WMSM_SANITIZE)
    set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT
      TSAN_OPTIONS=ignore_noninstrumented_modules=1
      LSAN_OPTIONS=print_suppressions=0:suppressions='${PROJECT_SOURCE_DIR}/tests/driver-leaks.txt')
  endif()
  if(test_GPU AND NOT WMSM_HAS_WEBGPU)
    set_tests_properties(${name} PROPERTIES DISABLED ON)
  endif()
endfunction()

# wmsm_add_test_program(name SOURCES files... [LIBRARIES targets...] [PUBLIC])
#
# Builds tests/bin/test_<name> with cmocka, GMP and tests/support. It sees the headers of src/ unless
# it is PUBLIC. The library is an archive, so a test that defines platform_create replaces it.
function(wmsm_add_test_program name)
  cmake_parse_arguments(PARSE_ARGV 1 test "PUBLIC" "" "SOURCES;LIBRARIES")
  add_executable(test_${name} ${test_SOURCES})
  target_link_libraries(test_${name} PRIVATE ${test_LIBRARIES} wmsm_test_support
                        $<IF:$<BOOL:${test_PUBLIC}>,wmsm_shared,wmsm_internal>)
endfunction()

# wmsm_add_test(name SOURCES files... [LIBRARIES targets...] [PUBLIC]
#               [ARGS args...] [GPU] [LABELS labels...] [TIMEOUT seconds])
#
# Both of the above: a program that is one test.
function(wmsm_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "PUBLIC;GPU" "TIMEOUT" "SOURCES;LIBRARIES;ARGS;LABELS")
  foreach(flag PUBLIC GPU)
    if(test_${flag})
      set(${flag}_flag ${flag})
    endif()
  endforeach()
  wmsm_add_test_program(${name} ${PUBLIC_flag} SOURCES ${test_SOURCES} LIBRARIES ${test_LIBRARIES})
  wmsm_add_test_command(${name} ${GPU_flag} COMMAND test_${name} ${test_ARGS}
                        LABELS ${test_LABELS} TIMEOUT ${test_TIMEOUT})
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
