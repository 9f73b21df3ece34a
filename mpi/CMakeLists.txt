if(NOT WMSM_BUILD_CLI)
  message(FATAL_ERROR "wmsm: wmsm-mpi shares the command's code, which needs popt and jansson")
endif()
find_package(MPI REQUIRED COMPONENTS C)

add_executable(wmsm_mpi main.c neighbours.c)
target_link_libraries(wmsm_mpi PRIVATE wmsm_cli_shared MPI::MPI_C)
set_target_properties(wmsm_mpi PROPERTIES OUTPUT_NAME wmsm-mpi)
