# What every suite may use. It sees the public headers for the names of curves and encodings, and
# calls nothing in the library.
add_library(wmsm_test_support STATIC
  oracle.c oracle_curves.c oracle_encoding.c oracle_field.c random.c testing.c)
target_include_directories(wmsm_test_support PUBLIC .. ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(wmsm_test_support PUBLIC cmocka::cmocka gmp::gmp)

wmsm_add_test(oracle SOURCES test_oracle.c)
wmsm_add_test(outcomes SOURCES test_outcomes.c)
