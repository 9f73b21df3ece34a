/* The public vectors of one curve through the public interface: test_vectors CURVE cpu|gpu */
#include <string.h>

#include "vectors/vectors.h"

static const struct {
    wmsm_curve curve;
    CMUnitTestFunction test;
    const char *file;
} sets[] = {
    {WMSM_BN254, eip196_sums, "eip196/bn256Add.json"},
    {WMSM_BN254, eip196_sums, "eip196/bn256ScalarMul.json"},
    {WMSM_BN254, groth16_sums, "groth16-rln"},
    {WMSM_BN254, groth16_key_decodes, "groth16-mopro/multiplier2_final.zkey"},
    {WMSM_BN254, ceremony_identity, "ptau/powersOfTau28_hez_final_08.ptau"},
    {WMSM_BN254, aztec_files_agree, "aztec-ignition"},

    {WMSM_BN254_G2, groth16_sums, "groth16-rln"},
    {WMSM_BN254_G2, groth16_key_decodes, "groth16-mopro/multiplier2_final.zkey"},
    {WMSM_BN254_G2, ceremony_identity, "ptau/powersOfTau28_hez_final_08.ptau"},

    {WMSM_BLS12_381, precompile_sums, "eip2537/msm_G1_bls.json"},
    {WMSM_BLS12_381, precompile_sums, "eip2537/mul_G1_bls.json"},
    {WMSM_BLS12_381, precompile_failures, "eip2537/fail-msm_G1_bls.json"},
    {WMSM_BLS12_381, precompile_failures, "eip2537/fail-mul_G1_bls.json"},
    {WMSM_BLS12_381, blob_commitments, "kzg4844"},
    {WMSM_BLS12_381, groth16_key_decodes, "groth16-mopro/multiplier2_bls_final.zkey"},

    {WMSM_BLS12_381_G2, precompile_sums, "eip2537-geth/blsG2MultiExp.json"},
    {WMSM_BLS12_381_G2, precompile_sums, "eip2537/mul_G2_bls.json"},
    {WMSM_BLS12_381_G2, precompile_failures, "eip2537/fail-msm_G2_bls.json"},
    {WMSM_BLS12_381_G2, precompile_failures, "eip2537/fail-mul_G2_bls.json"},
    {WMSM_BLS12_381_G2, groth16_key_decodes, "groth16-mopro/multiplier2_bls_final.zkey"},

    {WMSM_BLS12_377, precompile_sums, "eip2539/bls12377G1MultiExp_zexe.json"},
    {WMSM_BLS12_377, precompile_failures, "eip2539/fail-bls12377G1Multiexp.json"},
    {WMSM_BLS12_377, aleo_powers_decode, "aleo-srs/powers-of-beta-15.usrs"},
};

int main(int argc, char **argv) {
    if (argc != 3 || wmsm_curve_find(argv[1], &subject.curve, NULL) != WMSM_OK ||
        (strcmp(argv[2], "cpu") != 0 && strcmp(argv[2], "gpu") != 0)) {
        fprintf(stderr, "usage: %s CURVE cpu|gpu\n", argv[0]);
        return 2;
    }
    printf("Vectors from %s\n", vectors_folder());
    subject.oracle = oracle_of(subject.curve);
    subject.device = strcmp(argv[2], "gpu") == 0 ? WMSM_DEVICE_GPU : WMSM_DEVICE_CPU;
    const wmsm_options options = {.size = sizeof options, .device = subject.device};
    wmsm_error error;
    assert_ok(wmsm_context_create(&options, &subject.context, &error), &error);

    int ran = 0, failures = 0;
    for (size_t i = 0; i < COUNT_OF(sets); i++) {
        if (sets[i].curve != subject.curve) continue;
        const struct CMUnitTest set[] = {{.name = sets[i].file,
                                          .test_func = sets[i].test,
                                          .initial_state = (void *)sets[i].file}};
        failures += cmocka_run_group_tests(set, NULL, NULL);
        ran++;
    }
    wmsm_context_destroy(subject.context);
    return failures != 0 || ran == 0;
}
