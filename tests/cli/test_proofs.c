/* prove, verify, and the proofs of generate, bench and demo. js/test/node/command.test.js checks
 * the same commands against snarkjs. */
#include "run.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define PROVE "prove --device cpu "
#define VERIFY "verify vk.json public.json "

static int set_up(void **state) {
    if (enter_scratch(state) != 0) return -1;
    return run("generate --count 40 --key k.zkey --witness w.wtns").status ||
           run(PROVE "k.zkey w.wtns proof.json public.json --verification-key vk.json").status;
}

static void a_proof_is_written_and_verifies(void **state) {
    (void)state;
    const struct outcome outcome = run(PROVE "k.zkey w.wtns again.json public.json --json");
    assert_contains(outcome.err, "k.zkey is unsafe");
    const json_t *result = json_of(outcome);
    assert_string_equal(text_of(result, "device"), "cpu");
    assert_true(flag_of(result, "verified") && number_of(result, "domain") == 64);
    assert_contains(run(VERIFY "again.json").out, "valid");
}

static void either_input_may_be_a_pipe(void **state) {
    (void)state;
    size_t key_size, witness_size;
    char *key = read_file("k.zkey", &key_size), *witness = read_file("w.wtns", &witness_size);
    assert_done(run_fed(key, key_size, PROVE "- w.wtns piped.json public.json"));
    assert_done(run(VERIFY "piped.json"));
    assert_done(run_fed(witness, witness_size, PROVE "k.zkey - piped.json public.json"));
    assert_done(run(VERIFY "piped.json"));
    assert_refused(run_fed(key, 0, PROVE "- - a b"), "only once");
    assert_refused(run_fed(key, key_size - 500, PROVE "- w.wtns a b"), "standard input|cut short");
    free(key);
    free(witness);
}

static void a_failure_names_its_file_and_writes_nothing(void **state) {
    (void)state;
    size_t size;
    char *bytes = read_file("w.wtns", &size);
    bytes[size - 32] ^= 1;
    write_file("wrong.wtns", bytes, size);
    bytes[size - 1] = 0x7F;
    write_file("large.wtns", bytes, size);
    free(bytes);
    bytes = read_file("k.zkey", &size);
    write_file("cut.zkey", bytes, size - 500);
    bytes[24] = 2;
    write_file("plonk.zkey", bytes, size);
    free(bytes);
    assert_done(run("generate --count 41 --key long.zkey --witness long.wtns"));
    assert_done(run("generate --count 40 --curve bls12-381 --key bls.zkey --witness bls.wtns"));

    static const char *const cases[][2] = {
        {"k.zkey wrong.wtns", "wrong.wtns: |does not satisfy"},
        {"k.zkey large.wtns", "large.wtns: signal 39"},
        {"k.zkey long.wtns", "long.wtns: |41 signals"},
        {"k.zkey bls.wtns", "bls.wtns: |for bls12-381"},
        {"cut.zkey w.wtns", "cut.zkey: |cut short"},
        {"plonk.zkey w.wtns", "plonk.zkey: |PLONK"},
        {"w.wtns k.zkey", "w.wtns: |it is a witness"},
        {"k.zkey missing", "missing: No such file"},
        {"k.zkey", "four files"},
    };
    write_text("old.json", "kept");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_refused(run(PROVE "%s old.json new.json", cases[i][0]), cases[i][1]);
        bytes = read_file("old.json", NULL);
        assert_string_equal(bytes, "kept");
        assert_int_not_equal(access("new.json", F_OK), 0);
        free(bytes);
    }
    assert_refused(run(PROVE "k.zkey w.wtns w.wtns new.json"), "w.wtns");

    assert_done(run(PROVE "k.zkey wrong.wtns unchecked.json public.json --no-verify"));
    assert_fails(run(VERIFY "unchecked.json"), 3, "unchecked.json: |invalid");
}

/* Writes `file` to edited.json, with one member replaced by JSON text, or removed. */
static void edit(const char *file, const char *member, const char *text) {
    json_t *json = json_load_file(file, 0, NULL);
    json_object_del(json, member);
    if (text) json_object_set_new(json, member, json_loads(text, JSON_DECODE_ANY, NULL));
    assert_int_equal(json_dump_file(json, "edited.json", 0), 0);
    json_decref(json);
}

static void verify_tells_malformed_from_invalid(void **state) {
    (void)state;
    static const struct {
        const char *member, *text;
        int status;
        const char *words;
    } cases[] = {
        {"pi_a", "[\"1\", \"2\", \"1\"]", 3, "invalid"},
        {"pi_a", "[1, \"0x2\"]", 3, "invalid"},
        {"pi_c", "[\"0\", \"1\", \"0\"]", 3, "invalid"},
        {"pi_a", "[\"1\", \"3\", \"1\"]", 2, "point A|not on the curve"},
        {"pi_a", "[\"0\", \"0\", \"1\"]", 2, "pi_a|not on the curve"},
        {"pi_a", "[\"1\", \"2\", \"2\"]", 2, "pi_a|affine"},
        {"pi_a", "[\"-1\", \"2\", \"1\"]", 2, "pi_a: x is not a whole number"},
        {"pi_b", "[\"1\", \"2\", \"1\"]", 2, "pi_b|G2"},
        {"pi_c", NULL, 2, "has no pi_c"},
        {"curve", "\"bls12381\"", 2, "the key is on bn254"},
        {"protocol", "\"plonk\"", 2, "plonk"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        edit("proof.json", cases[i].member, cases[i].text);
        assert_fails(run(VERIFY "edited.json"), cases[i].status, cases[i].words);
    }
    edit("proof.json", "curve", NULL); /* as rapidsnark writes it */
    assert_done(run(VERIFY "edited.json"));

    static const char *const signals[][2] = {
        {"[\"1\"]", "takes 2 public signals, not 1"},
        {"[\"1\", \"0x30644e72e131a029b85045b68181585d2833e84879b9709143e1f593f0000001\"]",
         "signal 1: not below"},
        {"[\"1\", \"0x10000000000000000000000000000000000000000000000000000000000000000\"]",
         "signal 1 is too large"},
        {"[\"1\", 1.5]", "signal 1 is not a whole number"},
    };
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        write_text("signals.json", signals[i][0]);
        assert_refused(run("verify vk.json signals.json proof.json"), signals[i][1]);
    }
    edit("vk.json", "nPublic", "3");
    assert_refused(run("verify edited.json public.json proof.json"), "edited.json: nPublic");
    edit("vk.json", "vk_alpha_1", "[\"1\", \"3\"]");
    assert_refused(run("verify edited.json public.json proof.json"), "edited.json: alpha");
    assert_refused(run("verify vk.json proof.json public.json"), "proof.json: |order of the files");
    assert_refused(run("verify k.zkey public.json proof.json"), "k.zkey");
    assert_refused(run("verify vk.json public.json"), "three files");
}

static void generate_refuses_what_no_key_can_be(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"--count 3 --witness b", "at least 4"},
        {"--log-n 28 --witness b", "limit"},
        {"--count 8 --witness b --curve pallas", "pallas"},
        {"--count 8 --witness b --shape small", "uniform or bits"},
        {"--count 8 --witness b --seed 2", "--seed"},
        {"--count 8 --witness w.wtns", "--force"},
        {"--count 8", "--witness is required"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_refused(run("generate --key a %s", cases[i][0]), cases[i][1]);
        assert_int_not_equal(access("a", F_OK), 0);
    }
    if (access("/dev/full", W_OK) == 0)
        assert_fails(run("generate --count 8 --key /dev/full --witness b"), 1, "/dev/full");
}

static void bench_and_demo_time_proofs(void **state) {
    (void)state;
    const json_t *rows = array_of(json_of(run("bench --prove --log-n 4,6 --scalars uniform,bits "
                                              "--runs 2 --stages --device cpu --json")),
                                  "rows", 4);
    const json_t *row = json_array_get(rows, 3), *stages = json_object_get(row, "stages_ms");
    assert_string_equal(text_of(row, "scalars"), "bits");
    assert_true(flag_of(row, "verified") && number_of(row, "log_n") == 6);
    assert_true(number_of(row, "load_ms") > 0 && number_of(row, "first_ms") > 0);
    assert_true(number_of(row, "host_bytes") > number_of(row, "key_bytes"));
    assert_true(number_of(stages, "sums") > 0 && number_of(stages, "verify") > 0);

    assert_contains(run("bench --key k.zkey --witness w.wtns --runs 1 --stages --device cpu").out,
                    "quotient");
    assert_refused(run("bench --key k.zkey"), "--witness");
    assert_contains(run("demo --log-n 3 --device cpu").out, "passes the pairing check");
}

/* After 12 bytes come the sections, each a u32 id, a u64 size and the data. */
static size_t section_start(const uint8_t *key, uint8_t id) {
    size_t at = 12;
    while (key[at] != id) {
        size_t size = 0;
        for (size_t byte = 4; byte-- > 0;) size = size << 8 | key[at + 4 + byte];
        at += 12 + size;
    }
    return at;
}

static void a_late_header_needs_a_file(void **state) {
    (void)state;
    size_t size;
    uint8_t *key = (uint8_t *)read_file("k.zkey", &size), *late = allocate(size, 1);
    const size_t header_end = section_start(key, 3);
    memcpy(late, key, 12);
    memcpy(late + 12, key + header_end, size - header_end);
    memcpy(late + 12 + size - header_end, key + 12, header_end - 12);
    write_file("late.zkey", late, size);
    assert_done(run(PROVE "late.zkey w.wtns late.json public.json"));
    assert_fails(run_fed(late, size, PROVE "- w.wtns late.json public.json"), 1,
                 "standard input: its header comes after its data|save it to a file");
    free(late);
    free(key);
}

static void a_damaged_key_is_not_blamed_on_the_witness(void **state) {
    (void)state;
    size_t size;
    uint8_t *key = (uint8_t *)read_file("k.zkey", &size);
    enum { SECTION_A = 5, SECOND_POINT = 12 + 64 };
    key[section_start(key, SECTION_A) + SECOND_POINT] ^= 1;
    write_file("damaged.zkey", key, size);
    free(key);
    assert_refused(run(PROVE "damaged.zkey w.wtns a b --check none"), "damaged.zkey: the key");
    assert_refused(run("bench --key damaged.zkey --witness w.wtns --check none --device cpu"),
                   "damaged.zkey: the key");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_proof_is_written_and_verifies),
        cmocka_unit_test(either_input_may_be_a_pipe),
        cmocka_unit_test(a_failure_names_its_file_and_writes_nothing),
        cmocka_unit_test(verify_tells_malformed_from_invalid),
        cmocka_unit_test(generate_refuses_what_no_key_can_be),
        cmocka_unit_test(bench_and_demo_time_proofs),
        cmocka_unit_test(a_late_header_needs_a_file),
        cmocka_unit_test(a_damaged_key_is_not_blamed_on_the_witness),
    };
    return cmocka_run_group_tests(tests, set_up, leave_scratch);
}
