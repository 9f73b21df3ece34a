/* Each fault at each of its chances in a context's life. The caller must get the right sum or an
 * error; nothing may leak; and the context must then work again. */
#include "faults/double.h"

#include <limits.h>

enum { TERMS = 48, CHUNK = 32 };

/* Large enough that WMSM_DEVICE_AUTO goes to the GPU. */
static const double SLOW_CPU_MS = 1e9;

static struct problem problem;

struct life {
    wmsm_context *context;
    wmsm_bases *bases;
    unsigned sums, errors, fallbacks;
};

static void note_error(struct life *life, wmsm_status status, const wmsm_error *error) {
    if (status != WMSM_ERROR_DEVICE && status != WMSM_ERROR_MEMORY)
        fail_test("at chance %u: %s: %s", plan.chance, wmsm_status_name(status), error->message);
    assert_true(error->status == status && error->message[0]);
    life->errors++;
}

static void try_to_load(struct life *life) {
    const wmsm_points points = problem_points(&problem);
    wmsm_error error = {0};
    const wmsm_status status = wmsm_bases_load(life->context, &points, &life->bases, &error);
    if (status != WMSM_OK) note_error(life, status, &error);
}

/* New scalars each time, so that what an earlier job left in a buffer is never the answer. */
static void try_to_sum(struct life *life) {
    if (!life->bases) return;
    problem_set_scalars(&problem, UNIFORM, life->sums++);
    struct call call;
    call_init(&call, &problem, life->bases, 0, TERMS);
    const wmsm_status status =
        wmsm_compute(life->context, &call.request, &call.report, &call.error);
    if (status == WMSM_OK ? !call_is_right(&call) : !call_is_untouched(&call))
        fail_test("at chance %u, sum %u was wrong", plan.chance, life->sums);
    if (status != WMSM_OK) note_error(life, status, &call.error);
    if (status == WMSM_OK && call.report.fell_back) {
        assert_mentions(call.report.note, "took over");
        life->fallbacks++;
    }
}

/* Bases may have gone with the device, and a failed self-test may have left only `narrow`. */
static void assert_recovers(struct life *life) {
    try_to_sum(life);
    wmsm_bases_destroy(life->bases);
    const unsigned errors = life->errors;
    try_to_load(life);
    try_to_sum(life);
    if (life->errors != errors) fail_test("at chance %u, the context did not recover", plan.chance);
}

struct trial {
    enum fault fault;
    bool after_self_test; /* which would meet the same kinds of chance again, many times over */
};

static const wmsm_tuning tuning = {.size = sizeof tuning, .chunk = CHUNK, .threads = 128};

static wmsm_options options_for(wmsm_device device) {
    return (wmsm_options){
        .size = sizeof(wmsm_options), .device = device, .threads = 1, .tuning = &tuning};
}

/* False if the life had no such chance. */
static bool live(const struct trial *trial, wmsm_device device, unsigned chance,
                 unsigned *noticed) {
    double_reset((struct double_plan){.cpu_ms = SLOW_CPU_MS});
    const wmsm_options options = options_for(device);
    struct life life = {0};
    wmsm_error error = {0};
    if (!trial->after_self_test) double_arm(trial->fault, chance);
    /* A lone refusal of a buffer is overcome by asking again, so every other one lasts. */
    plan.persistent =
        chance % 2 && (trial->fault == FAULT_BUFFER || trial->fault == FAULT_BUFFER_LATE);
    const wmsm_status status = wmsm_context_create(&options, &life.context, &error);
    if (status != WMSM_OK) note_error(&life, status, &error);

    if (life.context) {
        if (trial->after_self_test) {
            assert_ok(wmsm_prepare(life.context, problem.curve, &error), &error);
            double_arm(trial->fault, chance);
        }
        try_to_load(&life);
        try_to_sum(&life);
        try_to_sum(&life);
    }
    const bool struck = tally.strikes > 0;
    plan.fault = FAULT_NONE;
    *noticed += life.errors + life.fallbacks > 0;
    if (!struck) assert_true(life.errors + life.fallbacks == 0 && tally.submissions > 0);
    if (device == WMSM_DEVICE_AUTO && trial->fault != FAULT_MALLOC && life.errors)
        fail_test("at chance %u, the CPU did not take over", chance);

    if (life.context) assert_recovers(&life);
    wmsm_bases_destroy(life.bases);
    wmsm_context_destroy(life.context);
    double_assert_clean();
    return struck;
}

static unsigned chances_in_self_test(enum fault fault) {
    double_reset((struct double_plan){.fault = fault, .chance = UINT_MAX, .cpu_ms = SLOW_CPU_MS});
    wmsm_context *context = context_with(options_for(WMSM_DEVICE_GPU));
    wmsm_error error;
    assert_ok(wmsm_prepare(context, problem.curve, &error), &error);
    const unsigned chances = tally.chances;
    wmsm_context_destroy(context);
    return chances;
}

/* The self-test is a dozen jobs like those that follow it, so unless asked only every fifth of its
 * chances is taken. AUTO differs only in what follows a failure, and takes a third of the rest. */
static void fail_in_turn(void **state) {
    const struct trial *trial = *state;
    const bool takes_all = test_full() || trial->after_self_test || trial->fault == FAULT_COMPILE;
    const unsigned sampled = takes_all ? 0 : chances_in_self_test(trial->fault);
    unsigned taken = 0, noticed = 0, noticed_by_auto = 0;
    for (unsigned chance = 0; live(trial, WMSM_DEVICE_GPU, chance, &noticed); taken++) {
        if (test_full() || taken % 3 == 0) live(trial, WMSM_DEVICE_AUTO, chance, &noticed_by_auto);
        chance += chance + 5 <= sampled ? 5 : 1;
    }
    print_message("%u chances; %u showed as an error or a fallback\n", taken, noticed);
    assert_true(noticed > 0 && noticed_by_auto > 0);
}

#define IN_TURN(fault, ...)                                                                        \
    {                                                                                              \
#fault, fail_in_turn, NULL, NULL, &(struct trial) { fault, __VA_ARGS__ }                   \
    }

int main(void) {
    problem = problem_create(WMSM_BN254, TERMS);
    const struct CMUnitTest tests[] = {
        IN_TURN(FAULT_OPEN, false),
        IN_TURN(FAULT_BUFFER, false),
        IN_TURN(FAULT_BUFFER_LATE, false),
        IN_TURN(FAULT_COMPILE, false),
        IN_TURN(FAULT_WRITE, false),
        IN_TURN(FAULT_SUBMIT, false),
        IN_TURN(FAULT_MAP, false),
        IN_TURN(FAULT_LOSS, false),
        IN_TURN(FAULT_DROP_DISPATCH, true),
        IN_TURN(FAULT_DROP_READBACK, true),
        IN_TURN(FAULT_DROP_SUBMISSION, true),
        IN_TURN(FAULT_KILL, true),
        IN_TURN(FAULT_ZEROS, false),
        IN_TURN(FAULT_JUNK, false),
        IN_TURN(FAULT_MALLOC, false),
    };
    const int failures = cmocka_run_group_tests(tests, NULL, double_tear_down);
    problem_destroy(&problem);
    return failures;
}
