if(NOT TARGET wmsm_cli)
  return()
endif()

add_library(wmsm_cli_test_support STATIC forge.c run.c sample.c)
target_link_libraries(wmsm_cli_test_support PUBLIC wmsm_test_support jansson::jansson m)
target_compile_definitions(wmsm_cli_test_support
  PUBLIC _XOPEN_SOURCE=700
  PRIVATE WMSM_PROGRAM="$<TARGET_FILE:wmsm_cli>")
add_dependencies(wmsm_cli_test_support wmsm_cli)

foreach(name bench compute headers proofs setups streams text usage vectors)
  wmsm_add_test(cli_${name} PUBLIC SOURCES test_${name}.c LIBRARIES wmsm_cli_test_support)
endforeach()
wmsm_add_test(cli_ntt PUBLIC SOURCES test_ntt.c LIBRARIES wmsm_cli_test_support wmsm_test_transforms)
wmsm_add_test_command(cli_ntt_gpu GPU COMMAND test_cli_ntt gpu)
wmsm_add_test(cli_gpu GPU PUBLIC SOURCES test_gpu.c LIBRARIES wmsm_cli_test_support)
wmsm_add_test_command(cli_gpu_ab_table GPU COMMAND test_cli_gpu table LABELS shaders)
wmsm_add_test_command(cli_vectors_gpu GPU COMMAND test_cli_vectors gpu)
target_compile_definitions(test_cli_usage PRIVATE
  WMSM_VERSION="${PROJECT_VERSION}" WMSM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

if(NOT APPLE) # whose linker cannot wrap a symbol
  add_executable(wmsm_stale stale_results.c)
  target_link_libraries(wmsm_stale PRIVATE wmsm_cli_commands)
  target_link_options(wmsm_stale PRIVATE LINKER:--wrap=wmsm_compute)
  target_compile_definitions(test_cli_bench PRIVATE WMSM_STALE_PROGRAM="$<TARGET_FILE:wmsm_stale>")
  add_dependencies(test_cli_bench wmsm_stale)
endif()

if(WMSM_BUILD_MPI)
  wmsm_add_test(cli_mpi PUBLIC SOURCES test_mpi.c LIBRARIES wmsm_cli_test_support LABELS mpi)
  wmsm_add_test_command(cli_mpi_gpu GPU COMMAND test_cli_mpi gpu LABELS mpi)
  target_compile_definitions(test_cli_mpi PRIVATE
    WMSM_MPIEXEC="${MPIEXEC_EXECUTABLE}" WMSM_MPI_PROGRAM="$<TARGET_FILE:wmsm_mpi>")
  add_dependencies(test_cli_mpi wmsm_mpi)
endif()
