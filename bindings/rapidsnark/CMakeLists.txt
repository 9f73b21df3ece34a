# librapidsnark, shared and static, and the command `prover`. They read and write snarkjs's JSON with
# the command's code.
set(cli ${PROJECT_SOURCE_DIR}/cli)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_library(rapidsnark_objects OBJECT
  device.c prover.c shared.c verifier.c zkey.c ${cli}/base/failure.c ${cli}/groth16/json.c)
target_include_directories(rapidsnark_objects PRIVATE ${cli} ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(rapidsnark_objects PRIVATE _FILE_OFFSET_BITS=64)
target_link_libraries(rapidsnark_objects PRIVATE jansson::jansson)

add_library(rapidsnark_shared SHARED $<TARGET_OBJECTS:rapidsnark_objects>)
target_include_directories(rapidsnark_shared INTERFACE include)
target_link_libraries(rapidsnark_shared PRIVATE wmsm::wmsm jansson::jansson Threads::Threads)
if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
  # The context's threads last as long as the process, so dlclose must leave their code in place.
  target_link_options(rapidsnark_shared PRIVATE LINKER:-z,nodelete)
endif()

wmsm_add_archive(rapidsnark_static rapidsnark_objects wmsm_objects)
set_target_properties(rapidsnark_shared rapidsnark_static PROPERTIES OUTPUT_NAME rapidsnark)

# rapidsnark comes with these three, and its wrappers name them to the linker.
foreach(name fq fr gmp)
  file(CONFIGURE OUTPUT placeholders/lib${name}.a CONTENT "!<arch>\n")
endforeach()

if(TARGET wmsm_cli)
  add_executable(rapidsnark_prover device.c main.c ${cli}/commands/prove.c)
  target_link_libraries(rapidsnark_prover PRIVATE wmsm_cli_shared)
  set_target_properties(rapidsnark_prover PROPERTIES OUTPUT_NAME prover)
endif()
