# libFuzzer targets; docs/files.md says how to run them for longer.

if(NOT WMSM_BUILD_CLI)
  message(FATAL_ERROR "wmsm: the fuzzers drive the command's readers, which need popt and jansson")
endif()
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_executable(fuzz_seeds seeds.c ../tests/cli/forge.c)
target_include_directories(fuzz_seeds PRIVATE ../tests/cli)
target_link_libraries(fuzz_seeds PRIVATE wmsm_cli_shared wmsm_internal)
add_custom_command(TARGET fuzz_seeds POST_BUILD
  COMMAND ${CMAKE_COMMAND} -E rm -rf seeds
  COMMAND fuzz_seeds seeds)

# The limit on one allocation catches a reader that believes a header.
function(add_fuzzer name runs)
  add_executable(fuzz_${name} ${name}.c)
  target_link_libraries(fuzz_${name} PRIVATE ${ARGN})
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzz_${name} fuzz_seeds)
  if(WMSM_BUILD_TESTS)
    wmsm_add_test_command(fuzz_${name}
      COMMAND fuzz_${name} -seed=1 -runs=${runs} -malloc_limit_mb=64 seeds/${name})
  endif()
endfunction()

add_fuzzer(files 100000 wmsm_cli_shared)
add_fuzzer(streams 30000 wmsm_internal)
add_fuzzer(decoders 3000 wmsm::static)
add_fuzzer(profile 50000 wmsm_internal)
add_fuzzer(keys 1500 wmsm::static)
add_fuzzer(claims 3000 wmsm_cli_shared)
