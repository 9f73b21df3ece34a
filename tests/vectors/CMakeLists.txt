wmsm_add_test_program(vectors PUBLIC LIBRARIES jansson::jansson
  SOURCES main.c vectors.c kzg.c precompiles.c reference_strings.c snarkjs.c)

foreach(curve bn254 bn254-g2 bls12-381 bls12-381-g2 bls12-377)
  wmsm_add_test_command(vectors_${curve}_cpu COMMAND test_vectors ${curve} cpu)
  wmsm_add_test_command(vectors_${curve}_gpu GPU COMMAND test_vectors ${curve} gpu)
endforeach()
