/* Transforms and vectors through the public interface, on the device that the argument names. */
#include "ntt/calls.h"

static wmsm_device device;
static wmsm_context *context;
static wmsm_error error;

/* The encoded form of plain values, one byte off alignment. The caller frees the byte before it. */
static uint8_t *encoded(const uint8_t *values, size_t count, const wmsm_encoding *encoding) {
    const size_t stride = encoding->scalar_stride ? encoding->scalar_stride : VALUE_BYTES;
    uint8_t *bytes = (uint8_t *)memset(allocate(count + 1, stride), 0xAA, (count + 1) * stride) + 1;
    mpz_t value;
    mpz_init(value);
    for (size_t i = 0; i < count; i++) {
        uint8_t little[VALUE_BYTES];
        value_read(value, values + i * VALUE_BYTES);
        mpz_mul_2exp(value, value, encoding->scalar_montgomery_bits);
        mpz_mod(value, value, oracle_of(WMSM_BN254)->r);
        value_write(little, value);
        for (size_t byte = 0; byte < VALUE_BYTES; byte++)
            bytes[i * stride + byte] =
                little[encoding->byte_order == WMSM_BIG_ENDIAN ? VALUE_BYTES - 1 - byte : byte];
    }
    mpz_clear(value);
    return bytes;
}

static void every_pair_of_encodings(void **state) {
    (void)state;
    static const wmsm_encoding encodings[] = {
        {.size = sizeof(wmsm_encoding)},
        {.size = sizeof(wmsm_encoding), .scalar_montgomery_bits = 256},
        {.size = sizeof(wmsm_encoding), .byte_order = WMSM_BIG_ENDIAN},
        {.size = sizeof(wmsm_encoding), .scalar_montgomery_bits = 261, .scalar_stride = 37},
    };
    struct random random = random_seeded(1);
    for (unsigned pair = 0; pair < 16; pair++) {
        const wmsm_encoding *from = &encodings[pair / 4], *to = &encodings[pair % 4];
        const struct ntt_case c = case_draw(&random, WMSM_BN254, 7, pair * 5 % FORMS, 3);
        const size_t count = case_values(&c),
                     bytes = count * (to->scalar_stride ? to->scalar_stride : VALUE_BYTES);
        uint8_t *values = values_draw(&random, c.curve, count), *answer = case_answer(&c, values);
        uint8_t *input = encoded(values, count, from), *wanted = encoded(answer, count, to);
        uint8_t *output = encoded(values, count, to);
        wmsm_ntt_request request = request_of(&c);
        request.input = from == to ? output : input; /* in place, where it can be */
        request.output = output;
        request.input_encoding = from;
        request.output_encoding = to;
        wmsm_report report = WMSM_INIT(wmsm_report);
        assert_ok(wmsm_ntt(context, &request, &report, &error), &error);
        assert_int_equal(report.device, device);
        assert_memory_equal(output, wanted, bytes + 1); /* the gaps, and the byte after, too */

        /* The same by way of a vector. */
        const wmsm_scalars scalars = {sizeof scalars, c.curve, count, input, from};
        assert_ok(wmsm_vector_create(context, &scalars, &request.input_vector, &error), &error);
        request.output_vector = request.input_vector;
        request.input = request.output = NULL;
        assert_ok(wmsm_ntt(context, &request, NULL, &error), &error);
        memset(output, 0xAA, bytes);
        assert_ok(wmsm_vector_read(request.output_vector, 0, count, to, output, &error), &error);
        assert_memory_equal(output, wanted, bytes + 1);

        wmsm_vector_destroy(request.input_vector);
        free(values), free(answer), free(input - 1), free(wanted - 1), free(output - 1);
    }
}

static void values_of_r_and_above(void **state) {
    (void)state;
    struct random random = random_seeded(2);
    const struct ntt_case c = case_draw(&random, WMSM_BN254, 9, 0, 3);
    uint8_t *input = values_draw(&random, c.curve, case_values(&c));
    uint8_t *output = allocate(case_values(&c), VALUE_BYTES);
    value_write(input + (512 + 5) * VALUE_BYTES, oracle_of(c.curve)->r);
    memset(input + 1024 * VALUE_BYTES, 0xFF, 512 * VALUE_BYTES);
    wmsm_ntt_request request = request_of(&c);
    request.input = input;
    request.output = output;
    assert_ok(wmsm_ntt(context, &request, NULL, &error), &error);
    case_check(&c, input, output);

    const wmsm_encoding strict = {.size = sizeof strict, .scalar_range = WMSM_SCALARS_BELOW_R};
    request.input_encoding = &strict;
    assert_int_equal(wmsm_ntt(context, &request, NULL, &error), WMSM_ERROR_SCALAR);
    assert_true(error.msm == 1 && error.index == 5);
    assert_mentions(error.message, "transform 1, scalar 5: not below");

    const wmsm_scalars scalars = {sizeof scalars, c.curve, case_values(&c), input, &strict};
    wmsm_vector *vector;
    assert_int_equal(wmsm_vector_create(context, &scalars, &vector, &error), WMSM_ERROR_SCALAR);
    assert_true(!vector && error.index == 517);
    free(input);
    free(output);
}

static void expect_root(wmsm_curve curve, wmsm_ntt_convention library, unsigned log_order,
                        const char *number) {
    mpz_t wanted;
    mpz_init_set_str(wanted, number, 0);
    for (unsigned log_count = log_order + 1; log_count-- > 0;) {
        uint8_t root[VALUE_BYTES], bytes[VALUE_BYTES];
        value_write(bytes, wanted);
        mpz_powm_ui(wanted, wanted, 2, oracle_of(curve)->r);
        if ((uint64_t)1 << log_count > WMSM_MAX_NTT_COUNT) continue;
        assert_ok(wmsm_ntt_root(curve, library, (uint64_t)1 << log_count, root, &error), &error);
        assert_memory_equal(root, bytes, VALUE_BYTES);
    }
    mpz_clear(wanted);
}

/* Each number is a library's own constant, or what the library printed. */
static void roots_are_those_of_each_library(void **state) {
    (void)state;
    for (wmsm_ntt_convention library = WMSM_NTT_ARKWORKS; library <= WMSM_NTT_GNARK; library++)
        expect_root(
            WMSM_BN254, library, 28,
            "19103219067921713944291392827692070036145651957329286315305642004821462161904");
    expect_root(WMSM_BN254, WMSM_NTT_HALO2, 28,
                "0x03ddb9f5166d18b798865ea93dd31f743215cf6dd39329c8d34f1ed960c37c9c");
    for (wmsm_ntt_convention library = 0; wmsm_ntt_convention_name(library); library++)
        expect_root(
            WMSM_BLS12_381, library, 32,
            library == WMSM_NTT_SNARKJS
                ? "937917089079007706106976984802249742464848817460758522850752807661925904159"
                : "10238227357739495823651030575849232062558860180284477541189508159991286009131");
    for (wmsm_ntt_convention library = 0; library <= WMSM_NTT_GNARK; library += WMSM_NTT_GNARK)
        expect_root(WMSM_BLS12_377_G2, library, 47,
                    "8065159656716812877374967518403273466521432693661810619979959746626482506078");
    for (wmsm_ntt_convention library = 0; library <= WMSM_NTT_HALO2; library += WMSM_NTT_HALO2) {
        expect_root(WMSM_VESTA, library, 32,
                    "0x2bce74deac30ebda362120830561f81aea322bf2b7bb7584bdad6fabd87ea32f");
        expect_root(WMSM_PALLAS, library, 32,
                    "0x2de6a9b8746d3f589e5c4dfd492ae26e9bb97ea3c106f049a70e2c1102b6d05f");
    }
    uint8_t root[VALUE_BYTES];
    assert_int_equal(wmsm_ntt_root(WMSM_PALLAS, WMSM_NTT_GNARK, 8, root, &error),
                     WMSM_ERROR_ARGUMENT);
    assert_mentions(error.message, "gnark has no root of unity for pallas");
    assert_int_equal(wmsm_ntt_root(WMSM_BN254, 4, 8, root, &error), WMSM_ERROR_ARGUMENT);
}

/* The transform of the polynomial x is the powers of the root. */
static void the_default_root_is_that_of_arkworks(void **state) {
    (void)state;
    uint8_t values[64][VALUE_BYTES] = {{0}, {1}}, root[VALUE_BYTES];
    const wmsm_curve curve = device == WMSM_DEVICE_CPU ? WMSM_BLS12_381 : WMSM_BN254;
    const wmsm_ntt_request request = {sizeof request, curve, 64, .input = values, .output = values};
    assert_ok(wmsm_ntt(context, &request, NULL, &error), &error);
    assert_ok(wmsm_ntt_root(curve, WMSM_NTT_ARKWORKS, 64, root, &error), &error);
    assert_memory_equal(values[1], root, VALUE_BYTES);
}

#define assert_refuses(change, wanted, part)                                                       \
    do {                                                                                           \
        wmsm_ntt_request bad = good;                                                               \
        change;                                                                                    \
        expect_refusal(&bad, wanted, part);                                                        \
    } while (0)

static void expect_refusal(const wmsm_ntt_request *request, wmsm_status wanted, const char *part) {
    wmsm_job *job = (wmsm_job *)&error;
    assert_int_equal(wmsm_ntt_start(context, request, &job, &error), wanted);
    assert_null(job);
    assert_mentions(error.message, part);
}

static void mistakes_are_named(void **state) {
    (void)state;
    uint8_t values[17][VALUE_BYTES] = {{0}}, root[VALUE_BYTES], r[VALUE_BYTES];
    const uint8_t zero[VALUE_BYTES] = {0}, five[VALUE_BYTES] = {5};
    const wmsm_ntt_request good = {sizeof good, WMSM_BN254, 8, .input = values,
                                   .output = values[8]};
    const wmsm_encoding short_scalars = {.size = sizeof short_scalars, .scalar_bytes = 8};
    const wmsm_status argument = WMSM_ERROR_ARGUMENT;
    wmsm_context *other = context_with((wmsm_options){.device = WMSM_DEVICE_CPU});
    wmsm_vector *vectors[] = {vector_of(context, WMSM_BN254, NULL, 9),
                              vector_of(context, WMSM_PALLAS, NULL, 8),
                              vector_of(other, WMSM_BN254, NULL, 8)};
    assert_ok(wmsm_ntt_root(WMSM_BN254, WMSM_NTT_ARKWORKS, 16, root, &error), &error);
    value_write(r, oracle_of(WMSM_BN254)->r);

    assert_refuses(bad.size = 0, argument, "size");
    assert_refuses(bad.count = 0, argument, "power of two");
    assert_refuses(bad.count = 6, argument, "power of two");
    assert_refuses(bad.count = 2 * WMSM_MAX_NTT_COUNT, WMSM_ERROR_LIMIT, "one transform");
    assert_refuses(bad.batch = UINT32_MAX, WMSM_ERROR_LIMIT, "one batch");
    assert_refuses(bad.curve = WMSM_GRUMPKIN, argument, "grumpkin has no transforms");
    assert_refuses(bad.curve = WMSM_ED_BLS12_377, argument, "has no transforms");
    assert_refuses(bad.inverse = 2, argument, "inverse");
    assert_refuses(bad.output_order = 2, argument, "output_order");
    assert_refuses(bad.root = root, argument,
                   "has order 2^4, and a transform of 8 values needs order 2^3");
    assert_refuses((bad.root = root, bad.count = 32), argument, "needs order 2^5");
    assert_refuses((bad.root = root, bad.count = 1), argument, "needs order 2^0");
    assert_refuses(bad.root = five, argument, "no root of unity");
    assert_refuses(bad.root = r, argument, "root is not below");
    assert_refuses(bad.coset = zero, argument, "shift is zero");
    assert_refuses(bad.coset = r, argument, "shift is not below");
    assert_refuses(bad.input = NULL, argument, "input and input_vector are both NULL");
    assert_refuses(bad.output_vector = vectors[0], argument,
                   "output and output_vector are both set");
    assert_refuses(bad.output = values[7], argument, "overlaps");
    assert_refuses(bad.output_encoding = &short_scalars, argument, "scalar_bytes");
    assert_refuses((bad.input = NULL, bad.input_vector = vectors[0]), argument, "holds 9 scalars");
    assert_refuses((bad.input = NULL, bad.input_vector = vectors[1]), argument,
                   "no scalars of bn254");
    assert_refuses((bad.input = NULL, bad.input_vector = vectors[2]), argument, "another context");
    assert_int_equal(wmsm_vector_read(vectors[0], 2, 8, NULL, values, &error), argument);
    assert_int_equal(wmsm_vector_read(vectors[0], UINT64_MAX, 2, NULL, values, &error), argument);
    wmsm_context_destroy(other);
    for (size_t i = 0; i < COUNT_OF(vectors); i++) wmsm_vector_destroy(vectors[i]);
}

/* Nothing is waited for until the end, and every vector is destroyed before its jobs have run. */
static void a_chain_of_jobs_ends_in_an_msm(void **state) {
    (void)state;
    enum { LOG = 6, COUNT = 1 << LOG, SKIPPED = 5 };
    struct random random = random_seeded(3);
    const struct ntt_case steps[] = {
        case_draw(&random, WMSM_BN254, LOG, INVERSE | OUTPUT_REVERSED, 2),
        case_draw(&random, WMSM_BN254, LOG, COSET | INPUT_REVERSED, 2)};
    uint8_t *input = values_draw(&random, WMSM_BN254, 2 * COUNT);
    uint8_t *middle = case_answer(&steps[0], input), *last = case_answer(&steps[1], middle);
    struct problem problem = problem_create(WMSM_BN254, 2 * COUNT);
    wmsm_bases *bases = load(&problem, context);
    wmsm_vector *given = vector_of(context, WMSM_BN254, input, 2 * COUNT);
    wmsm_vector *vector = vector_of(context, WMSM_BN254, NULL, 2 * COUNT);

    wmsm_job *jobs[5];
    uint8_t read[2][2 * COUNT][VALUE_BYTES];
    for (size_t i = 0; i < 2; i++) {
        wmsm_ntt_request request = request_of(&steps[i]);
        request.input_vector = i ? vector : given;
        request.output_vector = vector;
        assert_ok(wmsm_ntt_start(context, &request, &jobs[i], &error), &error);
    }
    assert_ok(wmsm_vector_read_start(given, 0, 2 * COUNT, NULL, read[0], &jobs[2], &error), &error);
    assert_ok(wmsm_vector_read_start(vector, SKIPPED, COUNT, NULL, read[1], &jobs[3], &error),
              &error);

    /* One batch of both kinds. Its encoding is for the host's scalars, and not for a vector's. */
    memcpy(problem.scalars, last, 2 * COUNT * VALUE_BYTES);
    const wmsm_encoding big = {.size = sizeof big, .byte_order = WMSM_BIG_ENDIAN};
    uint8_t *swapped = encoded(last, COUNT, &big);
    struct call calls[2];
    call_init(&calls[0], &problem, bases, SKIPPED, COUNT + 9);
    call_init(&calls[1], &problem, bases, 0, COUNT);
    wmsm_msm msms[2] = {calls[0].msm, calls[1].msm};
    msms[0].scalars = NULL;
    msms[0].vector = vector;
    msms[0].vector_offset = 2 * COUNT;
    msms[1].scalars = swapped;
    const wmsm_request request = {sizeof request, 2, msms, bases, .scalar_encoding = &big};
    assert_int_equal(wmsm_compute(context, &request, NULL, &error), WMSM_ERROR_ARGUMENT);
    assert_mentions(error.message, "past the end of the vector");
    msms[0].vector_offset = SKIPPED;
    assert_ok(wmsm_compute_start(context, &request, &jobs[4], &error), &error);
    wmsm_vector_destroy(given);
    wmsm_vector_destroy(vector);

    wmsm_report report = WMSM_INIT(wmsm_report);
    for (size_t i = 0; i < COUNT_OF(jobs); i++) {
        assert_ok(finish(jobs[i], &report, &error), &error);
        assert_int_equal(report.device,
                         i == 2 ? WMSM_DEVICE_CPU : device); /* `given` kept its copy */
    }
    assert_memory_equal(read[0], input, sizeof read[0]);
    assert_memory_equal(read[1], last + SKIPPED * VALUE_BYTES, COUNT * VALUE_BYTES);
    assert_true(call_is_right(&calls[0]) && call_is_right(&calls[1]));
    wmsm_bases_destroy(bases);
    problem_destroy(&problem);
    free(input), free(middle), free(last), free(swapped - 1);
}

static void a_batch_goes_through_a_small_budget(void **state) {
    (void)state;
    enum { BUDGET = 700 << 10 };
    wmsm_context *tight = context_with((wmsm_options){.device = device, .max_memory = BUDGET});
    const wmsm_report report = run_case(tight, WMSM_BN254, 8, COSET, 75);
    assert_true(report.device == device && report.gpu_bytes <= BUDGET);

    uint8_t *values = allocate(1 << 15, VALUE_BYTES);
    const wmsm_ntt_request request = {sizeof request, WMSM_BN254, 1 << 15, .input = values,
                                      .output = values};
    assert_int_equal(wmsm_ntt(tight, &request, NULL, &error),
                     device == WMSM_DEVICE_GPU ? WMSM_ERROR_LIMIT : WMSM_OK);
    free(values);
    wmsm_context_destroy(tight);
}

static void a_cancelled_job_leaves_its_vector(void **state) {
    (void)state;
    struct random random = random_seeded(4);
    const struct ntt_case c = case_draw(&random, WMSM_BN254, 13, COSET, 1);
    uint8_t *input = values_draw(&random, c.curve, case_values(&c));
    wmsm_ntt_request request = request_of(&c);
    for (uint32_t patience_ms = 0; patience_ms < 4; patience_ms++) {
        wmsm_job *job;
        request.input_vector = request.output_vector =
            vector_of(context, c.curve, input, case_values(&c));
        assert_ok(wmsm_ntt_start(context, &request, &job, &error), &error);
        (void)wmsm_job_wait(job, patience_ms, NULL);
        wmsm_job_cancel(job);
        const wmsm_status status = finish(job, NULL, &error);
        uint8_t *values = vector_values(request.output_vector);
        if (status == WMSM_ERROR_CANCELLED)
            case_compare(&c, values, input);
        else
            case_check(&c, input, values);
        free(values);
        wmsm_vector_destroy(request.output_vector);
    }
    free(input);
}

int main(int argc, char **argv) {
    device = argc > 1 && strcmp(argv[1], "gpu") == 0 ? WMSM_DEVICE_GPU : WMSM_DEVICE_CPU;
    const wmsm_tuning tuning = {.size = sizeof tuning, .threads = 128};
    context = context_with((wmsm_options){.device = device, .threads = 3, .tuning = &tuning});
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_pair_of_encodings),
        cmocka_unit_test(values_of_r_and_above),
        cmocka_unit_test(roots_are_those_of_each_library),
        cmocka_unit_test(the_default_root_is_that_of_arkworks),
        cmocka_unit_test(mistakes_are_named),
        cmocka_unit_test(a_chain_of_jobs_ends_in_an_msm),
        cmocka_unit_test(a_batch_goes_through_a_small_budget),
        cmocka_unit_test(a_cancelled_job_leaves_its_vector),
    };
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    wmsm_context_destroy(context);
    return failures;
}
