/* `wmsm ntt` and `wmsm bench --ntt`, on the device that the argument names. */
#include "cli/run.h"

#include "ntt/transforms.h"

#include <string.h>
#include <unistd.h>

static const char *device = "cpu";

static void expect_file(const char *name, const void *bytes, size_t size) {
    size_t found_size;
    char *found = read_file(name, &found_size);
    assert_int_equal(found_size, size);
    assert_memory_equal(found, bytes, size);
    free(found);
}

static void every_option_against_gmp(void **state) {
    (void)state;
    struct random random = random_seeded(1);
    for (unsigned form = COSET; form < FORMS; form += 3) {
        const struct ntt_case c = case_draw(&random, WMSM_BN254, form - 3, form, 3);
        uint8_t *input = values_draw(&random, c.curve, case_values(&c)),
                *answer = case_answer(&c, input);
        char numbers[256];
        mpz_t root, shift;
        mpz_inits(root, shift, NULL);
        value_read(root, c.root);
        value_read(shift, c.shift);
        gmp_snprintf(numbers, sizeof numbers, "--root %Zd --coset 0x%Zx", root, shift);
        mpz_clears(root, shift, NULL);
        write_file("in", input, case_values(&c) * VALUE_BYTES);
        const json_t *result = json_of(
            run("ntt --curve bn254 --input in --output out --batch 3 --json --device %s %s%s%s%s",
                device, numbers, form & INVERSE ? " --inverse" : "",
                form & INPUT_REVERSED ? " --input-order bit-reversed" : "",
                form & OUTPUT_REVERSED ? " --output-order bit-reversed" : ""));
        assert_string_equal(text_of(result, "device"), device);
        assert_true(json_is_null(json_object_get(result, "accumulator")));
        assert_true(number_of(result, "n") == 1 << c.log_count);
        expect_file("out", answer, case_values(&c) * VALUE_BYTES);
        free(input);
        free(answer);
    }
}

#define HEX(digit) "0x000000000000000000000000000000000000000000000000000000000000000" digit "\n"

/* 5 + 3x is 2 at -1 and 8 at 1. */
static void text_and_other_formats(void **state) {
    (void)state;
    write_text("in.txt", "5\r\n3\r\n");
    const struct outcome outcome =
        run("ntt --curve pallas --input in.txt --input-format text --root -1 --coset -1 "
            "--output /dev/stdout --output-format hex");
    assert_done(outcome);
    assert_string_equal(outcome.out, HEX("2") HEX("8"));

    /* The output takes the input's format, unless it is given one. */
    const uint8_t big[2][VALUE_BYTES] = {{[31] = 5}, {[31] = 3}},
                  sums[2][VALUE_BYTES] = {{[31] = 8}, {[31] = 2}};
    write_file("big", big, sizeof big);
    assert_done(run("ntt --curve bn254 --input big --input-format be --output out"));
    expect_file("out", sums, sizeof sums);
    assert_done(
        run("ntt --curve bn254 --input big --input-format be --output mont --output-format mont"));
    assert_done(run("ntt --curve bn254 --input mont --input-format mont --inverse --output out "
                    "--output-format be"));
    expect_file("out", big, sizeof big);
}

static void a_library_names_the_root(void **state) {
    (void)state;
    const uint8_t x[4][VALUE_BYTES] = {{0}, {1}};
    write_file("x", x, sizeof x);
    /* The fourth root of unity of Ethereum's blobs. */
    assert_contains(
        text_of(json_of(run("ntt --curve bls12-381 --input x --output out --json")), "root"),
        "0x00000000000000008d51ccce760304d0ec030002760300000001000000000000");
    assert_refused(run("ntt --curve pallas --input x --output out --root snarkjs"),
                   "snarkjs|pallas");
}

static void mistakes_write_nothing(void **state) {
    (void)state;
    const uint8_t values[6][VALUE_BYTES] = {{0}};
    write_file("six", values, sizeof values);
    write_file("four", values, 4 * sizeof *values);
    write_file("empty", values, 0);
    write_file("cut", values, 100);
#define NTT "ntt --curve bn254 --output none --input "
    assert_refused(run(NTT "six"), "six|6 scalars|power of two");
    write_text("numbers", "1\n2\n");
    assert_refused(run(NTT "numbers"), "give --input-format|fits --input-format text");
    assert_refused(run(NTT "empty"), "empty");
    assert_refused(run(NTT "cut"), "cut");
    assert_refused(run(NTT "six --batch 4"), "--batch 4");
    assert_refused(run(NTT "four --root -1"), "order 2^1|order 2^2");
    assert_refused(run(NTT "four --root 5"), "no root of unity");
    assert_refused(run(NTT "four --root circom"), "--root|circom|snarkjs");
    assert_refused(run(NTT "four --coset 0"), "zero");
    assert_refused(run(NTT "four --coset 0x1%064d", 0), "--coset");
    assert_refused(run(NTT "four --output-format nothing"), "--output-format");
    assert_refused(run("ntt --curve grumpkin --input four --output none"), "grumpkin");
    assert_refused(run("ntt --input four --output none"), "--curve");
    assert_int_equal(access("none", F_OK), -1);
    assert_refused(run("ntt --curve bn254 --input four --output four"), "four");
}

static void bench_times_each_stage(void **state) {
    (void)state;
    const json_t *result = json_of(
        run("bench --ntt --log-n 0,10 --batch 2 --runs 2 --stages --json --device %s", device));
    const json_t *row = json_array_get(array_of(result, "rows", 2), 1);
    assert_true(flag_of(row, "verified") && number_of(row, "log_n") == 10);
    assert_true(number_of(row, "min_ms") > 0 &&
                number_of(row, "min_ms") <= number_of(row, "median_ms"));
    assert_string_equal(text_of(row, "device"), device);
    assert_int_equal(number_of(json_object_get(row, "stages_ms"), "transform") > 0,
                     strcmp(device, "gpu") == 0);
    assert_refused(run("bench --ntt --curve grumpkin --log-n 4"), "grumpkin");
}

static void bench_skips_curves_only_of_all(void **state) {
    (void)state;
#define BENCH "bench --ntt --device cpu --log-n 1 --runs 1 --json --curve "
    const char *all = run(BENCH "all").out;
    assert_contains(all, "\"vesta\"");
    assert_true(!strstr(all, "-g2") && !strstr(all, "grumpkin"));
#define FIVE "bn254-g2,bn254-g2,bn254-g2,bn254-g2,bn254-g2"
    array_of(json_of(run(BENCH FIVE "," FIVE)), "rows", 10);
}

int main(int argc, char **argv) {
    const struct CMUnitTest on_the_gpu[] = {cmocka_unit_test(every_option_against_gmp),
                                            cmocka_unit_test(bench_times_each_stage)};
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_option_against_gmp),
        cmocka_unit_test(text_and_other_formats),
        cmocka_unit_test(a_library_names_the_root),
        cmocka_unit_test(mistakes_write_nothing),
        cmocka_unit_test(bench_times_each_stage),
        cmocka_unit_test(bench_skips_curves_only_of_all),
    };
    if (argc < 2) return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
    device = argv[1];
    return cmocka_run_group_tests(on_the_gpu, enter_scratch, leave_scratch);
}
