# Everything but the commands, which wmsm-mpi and the fuzzers share.
file(GLOB shared CONFIGURE_DEPENDS base/*.c compute/*.c engine/*.c files/*.c groth16/*.c)
add_library(wmsm_cli_shared STATIC ${shared})
target_include_directories(wmsm_cli_shared PUBLIC .)
target_compile_definitions(wmsm_cli_shared PRIVATE _XOPEN_SOURCE=700) # realpath
target_link_libraries(wmsm_cli_shared PUBLIC wmsm::static popt::popt jansson::jansson)

file(GLOB commands CONFIGURE_DEPENDS bench/*.c commands/*.c)
add_library(wmsm_cli_commands OBJECT main.c ${commands})
target_link_libraries(wmsm_cli_commands PUBLIC wmsm_cli_shared)

add_executable(wmsm_cli)
target_link_libraries(wmsm_cli PRIVATE wmsm_cli_commands)
set_target_properties(wmsm_cli PROPERTIES OUTPUT_NAME wmsm)
