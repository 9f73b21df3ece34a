# The double takes its place through --wrap, which Apple's linker lacks.
if(APPLE)
  return()
endif()

wmsm_add_test_program(mutants SOURCES main.c double.c mutate.c source.c sums.c loads.c
                      transforms.c proofs.c LIBRARIES wmsm_groth16_support)
target_link_options(test_mutants PRIVATE LINKER:--wrap=platform_create)

# Seeded samples. run-full tries every mutant.
wmsm_add_test_command(mutants_sums GPU COMMAND test_mutants sums bn254 wide xyzz 24 LABELS shaders)
