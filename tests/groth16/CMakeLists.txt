add_library(wmsm_groth16_support STATIC support.c)
target_link_libraries(wmsm_groth16_support PUBLIC wmsm_test_support wmsm_internal jansson::jansson)

wmsm_add_test(pairing SOURCES pairing.c LIBRARIES wmsm_toy_groups)
wmsm_add_test(pairing_vectors SOURCES pairing_vectors.c LIBRARIES wmsm_groth16_support)
wmsm_add_test(groth16_stages SOURCES stages.c LIBRARIES wmsm_groth16_support wmsm_toy_groups)
foreach(part keys parts proofs vectors)
  wmsm_add_test(groth16_${part} SOURCES ${part}.c LIBRARIES wmsm_groth16_support)
endforeach()

# tests/msm/run-full has every layout on both curves.
wmsm_add_test_program(groth16_gpu SOURCES gpu.c LIBRARIES wmsm_groth16_support)
wmsm_add_test_command(groth16_gpu_bn254 GPU COMMAND test_groth16_gpu bn254 wide adapter)
wmsm_add_test_command(groth16_gpu_bls12-381 GPU COMMAND test_groth16_gpu bls12-381 wide compat
                      LABELS shaders)
wmsm_add_test_command(groth16_parts_gpu GPU COMMAND test_groth16_parts gpu)

if(CMAKE_SYSTEM_NAME STREQUAL "Linux") # it wraps calls of the C library
  wmsm_add_test(groth16_secrets SOURCES secrets.c LIBRARIES wmsm_groth16_support)
  target_link_options(test_groth16_secrets PRIVATE
    LINKER:--wrap=getentropy,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free)
endif()
