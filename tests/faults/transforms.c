/* Faults in transforms and vectors. The caller must get the right values, or an error that leaves
 * its memory and its vectors as they were; nothing may leak; and the context must then work again.
 */
#include "faults/double.h"

#include "ntt/calls.h"

enum { LOG_COUNT = 4, BATCH = 2, VALUES = BATCH << LOG_COUNT, BYTES = VALUES * VALUE_BYTES };

/* Large enough that WMSM_DEVICE_AUTO goes to the GPU. */
static const double SLOW_CPU_MS = 1e9;

static struct problem problem;
static wmsm_error error;

double __real_ntt_cpu_ms(unsigned log_count, double batch, unsigned threads);
double __wrap_ntt_cpu_ms(unsigned log_count, double batch, unsigned threads);
double __wrap_ntt_cpu_ms(unsigned log_count, double batch, unsigned threads) {
    return plan.cpu_ms > 0 ? plan.cpu_ms : __real_ntt_cpu_ms(log_count, batch, threads);
}

/* One case for each step of a life, drawn before any allocation is made to fail. */
struct step {
    struct ntt_case c;
    uint8_t *input, *answer;
};

static struct step steps[3];

struct life {
    wmsm_context *context;
    unsigned errors, losses, fallbacks;
};

static bool went_well(struct life *life, wmsm_status status, const wmsm_report *report) {
    if (status == WMSM_OK) {
        life->fallbacks += report && report->fell_back;
        return true;
    }
    if (status != WMSM_ERROR_DEVICE && status != WMSM_ERROR_MEMORY)
        fail_test("at chance %u: %s: %s", plan.chance, wmsm_status_name(status), error.message);
    assert_true(error.status == status && error.message[0]);
    life->errors++;
    return false;
}

static void expect_values(const uint8_t *values, const uint8_t *wanted) {
    if (memcmp(values, wanted, BYTES) != 0)
        fail_test("at chance %u, the values are wrong", plan.chance);
}

/* In place, where a half-written output would spoil the input of the CPU's turn. */
static void try_on_the_host(struct life *life, const struct step *step) {
    uint8_t values[BYTES];
    wmsm_ntt_request request = request_of(&step->c);
    request.input = request.output = memcpy(values, step->input, BYTES);
    wmsm_report report = WMSM_INIT(wmsm_report);
    const wmsm_status status = wmsm_ntt(life->context, &request, &report, &error);
    expect_values(values, went_well(life, status, &report) ? step->answer : step->input);
}

static void try_to_sum(struct life *life, wmsm_bases *bases, wmsm_vector *vector,
                       const uint8_t *values) {
    struct call call;
    memcpy(problem.scalars, values, BYTES);
    call_init(&call, &problem, bases, 0, VALUES);
    call.msm.scalars = NULL;
    call.msm.vector = vector;
    const wmsm_status status = wmsm_compute(life->context, &call.request, &call.report, &error);
    if (went_well(life, status, &call.report) ? !call_is_right(&call) : !call_is_untouched(&call))
        fail_test("at chance %u, the sum was wrong", plan.chance);
}

/* Two transforms of one vector, an MSM of it if there are bases, and a read. */
static void try_on_a_vector(struct life *life, wmsm_bases *bases) {
    const wmsm_scalars scalars = {sizeof scalars, WMSM_BN254, VALUES, steps[1].input, NULL};
    wmsm_vector *vector;
    if (!went_well(life, wmsm_vector_create(life->context, &scalars, &vector, &error), NULL))
        return;
    const uint8_t *held = steps[1].input;
    for (size_t i = 1; i < 3; i++) {
        wmsm_ntt_request request = request_of(&steps[i].c);
        request.input_vector = request.output_vector = vector;
        wmsm_report report = WMSM_INIT(wmsm_report);
        if (!went_well(life, wmsm_ntt(life->context, &request, &report, &error), &report)) break;
        held = steps[i].answer;
    }
    if (bases) try_to_sum(life, bases, vector, held);

    uint8_t values[BYTES] = {0};
    const uint8_t untouched[BYTES] = {0};
    wmsm_status status = wmsm_vector_read(vector, 0, VALUES, NULL, values, &error);
    if (!went_well(life, status, NULL)) {
        expect_values(values, untouched);
        plan.fault = FAULT_NONE;
        status = wmsm_vector_read(vector, 0, VALUES, NULL, values, &error);
    }
    if (status == WMSM_OK) {
        expect_values(values, held);
    } else {
        assert_mentions(error.message, "lost with the GPU");
        assert_ptr_not_equal(held, steps[1].input); /* which the host still has */
        life->losses++;
    }
    wmsm_vector_destroy(vector);
}

struct trial {
    enum fault fault;
    bool after_self_test; /* which would meet the same kinds of chance again, many times over */
    bool loses_the_device;
};

/* False if the life had no such chance. */
static bool live(const struct trial *trial, wmsm_device device, unsigned chance,
                 unsigned *noticed) {
    double_reset((struct double_plan){.cpu_ms = SLOW_CPU_MS});
    struct life life = {.context = context_with((wmsm_options){.device = device, .threads = 1})};
    if (trial->after_self_test)
        assert_ok(wmsm_ntt_prepare(life.context, WMSM_BN254, &error), &error);
    double_arm(trial->fault, chance);
    try_on_the_host(&life, &steps[0]);
    const bool may_fail = device == WMSM_DEVICE_GPU || trial->fault == FAULT_MALLOC;
    if (life.errors && !may_fail) fail_test("at chance %u, the CPU did not take over", chance);
    try_on_a_vector(&life, NULL);

    const bool struck = tally.strikes > 0;
    plan.fault = FAULT_NONE;
    *noticed += life.errors + life.fallbacks > 0;
    if (!struck) assert_true(life.errors + life.fallbacks == 0 && tally.dispatches > 0);
    if (life.losses && !trial->loses_the_device)
        fail_test("at chance %u, a vector was lost", chance);

    life.errors = 0;
    try_on_the_host(&life, &steps[1]);
    try_on_a_vector(&life, NULL);
    if (life.errors)
        fail_test("at chance %u, the context did not recover: %s", chance, error.message);
    wmsm_context_destroy(life.context);
    double_assert_clean();
    return struck;
}

/* AUTO differs only in what follows a failure, so unless asked it takes every other chance. */
static void fail_in_turn(void **state) {
    const struct trial *trial = *state;
    unsigned chance = 0, noticed = 0, noticed_by_auto = 0;
    for (; live(trial, WMSM_DEVICE_GPU, chance, &noticed); chance++)
        if (test_full() || chance % 2 == 0) live(trial, WMSM_DEVICE_AUTO, chance, &noticed_by_auto);
    print_message("%u chances; %u showed as an error or a fallback\n", chance, noticed);
    assert_true(noticed > 0 && noticed_by_auto > 0);
}

/* The CPU has to fetch the scalars from the GPU on which the MSM failed. */
static void the_cpu_takes_over_an_msm_of_a_vector(void **state) {
    (void)state;
    double_reset((struct double_plan){.cpu_ms = SLOW_CPU_MS});
    const wmsm_tuning tuning = {.size = sizeof tuning, .threads = 128};
    struct life life = {.context = context_with((wmsm_options){.tuning = &tuning})};
    wmsm_bases *bases = load(&problem, life.context);
    try_on_a_vector(&life, bases);
    assert_int_equal(life.errors + life.fallbacks, 0);

    double_arm(FAULT_KILL, 2); /* after one dispatch for each transform */
    try_on_a_vector(&life, bases);
    assert_true(life.errors == 0 && life.fallbacks == 1);
    wmsm_bases_destroy(bases);
    wmsm_context_destroy(life.context);
    double_assert_clean();
}

/* Each is wrong on one path alone, and runs to its end, so only a known answer can show it. */
static void planted_miscompiles_fail_the_self_test(void **state) {
    (void)state;
    static const char *const changes[][2] = {
        {"thread.group * params.group_lines", "min(thread.group, 1) * params.group_lines"},
        {"level >= SKIPPING_LEVELS {",
         "level >= SKIPPING_LEVELS { if level == 7 { pair.y = Fp(); }"},
        {"places * lines + frequency", "places * lines"},
        {"(line + params.line_offset)", "line"},
        {"line - stored + opposite", "line"},
        {"exponent & powers.low_mask", "0"},
        {"if wanted == line {", "if wanted == line && params.levels > 0 {"},
        {"thread.index >= params.middles", "thread.group > 0"},
    };
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        double_reset((struct double_plan){.right = changes[i][0], .wrong = changes[i][1]});
        wmsm_context *context = context_with((wmsm_options){.device = WMSM_DEVICE_GPU});
        wmsm_job *job;
        assert_ok(wmsm_ntt_selftest_start(context, WMSM_BN254, NULL, &job, &error), &error);
        if (finish(job, NULL, &error) != WMSM_ERROR_DEVICE)
            fail_test("\"%s\" passed", changes[i][1]);
        assert_mentions(error.message, "came out wrong");
        wmsm_context_destroy(context);
        double_assert_clean();
    }
}

static void narrow_takes_over_and_then_the_cpu(void **state) {
    (void)state;
    /* Only `wide` has 64-bit integers. */
    for (int all = 0; all < 2; all++) {
        double_reset((struct double_plan){.cpu_ms = SLOW_CPU_MS,
                                          .marker = all ? NULL : "u64",
                                          .right = "line - stored + opposite",
                                          .wrong = "line"});
        wmsm_context *context = context_with((wmsm_options){0});
        const wmsm_report report = run_case(context, WMSM_BN254, 10, 0, 1);
        assert_true(report.fell_back && report.field == (all ? 0 : WMSM_FIELD_NARROW));
        assert_int_equal(report.device, all ? WMSM_DEVICE_CPU : WMSM_DEVICE_GPU);
        assert_mentions(report.note, "with transforms on bn254-r failed the self-test");
        wmsm_context_destroy(context);
        double_assert_clean();
    }
}

#define IN_TURN(fault, ...)                                                                        \
    {                                                                                              \
#fault, fail_in_turn, NULL, NULL, &(struct trial) { fault, __VA_ARGS__ }                   \
    }

int main(void) {
    struct random random = random_seeded(1);
    problem = problem_create(WMSM_BN254, VALUES);
    for (unsigned i = 0; i < COUNT_OF(steps); i++) {
        steps[i].c = case_draw(&random, WMSM_BN254, LOG_COUNT, COSET | i, BATCH);
        steps[i].input = i < 2 ? values_draw(&random, WMSM_BN254, VALUES) : steps[1].answer;
        steps[i].answer = case_answer(&steps[i].c, steps[i].input);
    }
    const struct CMUnitTest tests[] = {
        IN_TURN(FAULT_OPEN, false, false),
        IN_TURN(FAULT_COMPILE, false, false),
        IN_TURN(FAULT_BUFFER, true, false),
        IN_TURN(FAULT_BUFFER_LATE, true, false),
        IN_TURN(FAULT_WRITE, true, false),
        IN_TURN(FAULT_SUBMIT, false, false),
        IN_TURN(FAULT_MAP, false, true),
        IN_TURN(FAULT_LOSS, true, true),
        IN_TURN(FAULT_DROP_DISPATCH, true, false),
        IN_TURN(FAULT_DROP_READBACK, true, false),
        IN_TURN(FAULT_DROP_SUBMISSION, true, false),
        IN_TURN(FAULT_KILL, true, false),
        IN_TURN(FAULT_ZEROS, true, false),
        IN_TURN(FAULT_JUNK, true, false),
        IN_TURN(FAULT_MALLOC, false, false),
        cmocka_unit_test(the_cpu_takes_over_an_msm_of_a_vector),
        cmocka_unit_test(planted_miscompiles_fail_the_self_test),
        cmocka_unit_test(narrow_takes_over_and_then_the_cpu),
    };
    const int failures = cmocka_run_group_tests(tests, NULL, double_tear_down);
    problem_destroy(&problem);
    for (unsigned i = 0; i < COUNT_OF(steps); i++) {
        if (i < 2) free(steps[i].input);
        free(steps[i].answer);
    }
    return failures;
}
