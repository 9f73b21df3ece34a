# The library as one WebAssembly module: src/ without its native devices, plus the glue here.
cmake_minimum_required(VERSION 3.20)
project(wmsm_wasm LANGUAGES C)

get_filename_component(root ${PROJECT_SOURCE_DIR}/../.. ABSOLUTE)
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${root}/src/*.c)
list(FILTER sources EXCLUDE REGEX "/src/device/")

file(GLOB_RECURSE shaders CONFIGURE_DEPENDS ${root}/src/*.wgsl)
set(embedded ${PROJECT_BINARY_DIR}/embedded_wgsl.c)
add_custom_command(OUTPUT ${embedded}
  COMMAND ${CMAKE_COMMAND} -DROOT=${root}/src -DOUTPUT=${embedded} -DWITHOUT_COMMENTS=ON
          -P ${root}/cmake/embed_wgsl.cmake
  DEPENDS ${shaders} ${root}/cmake/embed_wgsl.cmake VERBATIM)

# Arithmetic is built for speed, and the rest for a short download.
file(GLOB arithmetic ${root}/src/field/fields/*.c
  ${root}/src/curve/groups/*.c ${root}/src/msm/cpu/*.c)
set_source_files_properties(${arithmetic} PROPERTIES COMPILE_OPTIONS -O2)

# Or the compiler would turn calloc's body into a call of calloc.
set_source_files_properties(heap.c PROPERTIES COMPILE_OPTIONS -fno-builtin-malloc)

add_executable(wmsm heap.c imports.c key.c policy.c proof.c resident.c worker.c
  ${sources} ${embedded})
set_target_properties(wmsm PROPERTIES SUFFIX .wasm)
target_include_directories(wmsm PRIVATE ${root}/include ${root}/src)
target_compile_definitions(wmsm PRIVATE
  NDEBUG _POSIX_C_SOURCE=200809L WMSM_NO_THREADS WMSM_VERSION="${WMSM_VERSION}")
target_compile_options(wmsm PRIVATE -Wall -Wextra)

# What src/core/abi.ts calls, and two for the test of the shaders. The linker drops the rest.
set(exports
  context_create adapter_choice prepare_start selftest_start tune_start
  profile_export profile_import text_destroy bases_load_start bases_destroy compute_start
  job_poll job_progress job_report job_destroy curve_find curve_describe
  encoding_preset encoding_sizes points_convert points_sum known_points known_sum
  ntt_root ntt_start ntt_prepare_start vector_create vector_read_start vector_destroy
  groth16_key_destroy groth16_prepare_start groth16_prove_start groth16_generate_start
  groth16_verifier_create groth16_verifier_destroy groth16_verify_start
  kernel_name shader_text)
list(TRANSFORM exports PREPEND -Wl,--export=wmsm_)
target_link_options(wmsm PRIVATE -mexec-model=reactor ${exports} -Wl,--export=malloc,--export=free
  -Wl,-z,stack-size=1048576,--strip-all)

# A second pass makes the module a tenth smaller, chiefly by dropping the padding of its addresses.
add_custom_command(TARGET wmsm POST_BUILD VERBATIM
  COMMAND ${WASM_OPT} -O1 --enable-bulk-memory --enable-nontrapping-float-to-int
          $<TARGET_FILE:wmsm> -o $<TARGET_FILE:wmsm>)
