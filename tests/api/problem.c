#include "api/problem.h"

enum { UNTOUCHED = 0xA5 };

/* mpz_set_ui takes a long, which has 32 bits on Windows. */
static void set_64_bits(mpz_t integer, uint64_t value) {
    mpz_import(integer, 1, -1, sizeof value, 0, 0, &value);
}

static struct oracle_point multiple(const struct oracle *oracle, uint64_t k) {
    mpz_t integer;
    mpz_init(integer);
    set_64_bits(integer, k);
    const struct oracle_point point = oracle_multiply(oracle, oracle->generator, integer);
    mpz_clear(integer);
    return point;
}

struct problem problem_create(wmsm_curve curve, size_t count) {
    const struct oracle *oracle = oracle_of(curve);
    struct random random = random_seeded(count);
    struct problem problem = {.curve = curve, .oracle = oracle, .count = count};
    problem.first = random_u64(&random) >> 2;
    problem.step = random_u64(&random) >> 32;
    problem.points = allocate(count + 1, oracle->point_bytes);
    problem.scalars = allocate(count + 1, ORACLE_SCALAR_BYTES);

    const struct oracle_point step = multiple(oracle, problem.step);
    struct oracle_point point = multiple(oracle, problem.first);
    for (size_t i = 0; i < count; i++, point = oracle_add(oracle, point, step))
        oracle_write(oracle, &point, 1, problem.points + i * oracle->point_bytes);
    problem_set_scalars(&problem, UNIFORM, 0);
    return problem;
}

void problem_destroy(struct problem *problem) {
    free(problem->points);
    free(problem->scalars);
}

void problem_set_scalars(struct problem *problem, enum scalar_shape shape, uint64_t seed) {
    struct random random = random_seeded(seed);
    memset(problem->scalars, 0, problem->count * ORACLE_SCALAR_BYTES);
    for (size_t i = 0; i < problem->count; i++) {
        uint8_t *scalar = problem->scalars + i * ORACLE_SCALAR_BYTES;
        if (shape == EQUAL && i > 0)
            memcpy(scalar, problem->scalars, ORACLE_SCALAR_BYTES);
        else if (shape == BITS || (shape == SPARSE && random_below(&random, 20)))
            scalar[0] = (uint8_t)random_below(&random, 2);
        else
            random_bytes(&random, scalar, ORACLE_SCALAR_BYTES);
    }
}

wmsm_points problem_points(const struct problem *problem) {
    return (wmsm_points){.size = sizeof(wmsm_points),
                         .curve = problem->curve,
                         .count = problem->count,
                         .bytes = problem->points};
}

void call_init(struct call *call, const struct problem *problem, wmsm_bases *bases, size_t offset,
               size_t count) {
    *call = (struct call){
        .problem = problem,
        .msm = {.size = sizeof(wmsm_msm),
                .offset = offset,
                .count = count,
                .scalars = problem->scalars + offset * ORACLE_SCALAR_BYTES,
                .result = call->result},
        .request = {.size = sizeof(wmsm_request),
                    .msm_count = 1,
                    .msms = &call->msm,
                    .bases = bases},
        .report = WMSM_INIT(wmsm_report),
    };
    memset(call->result, UNTOUCHED, sizeof call->result);
}

bool call_is_right(const struct call *call) {
    const struct problem *problem = call->problem;
    const struct oracle *oracle = problem->oracle;
    mpz_t sum, scalar, logarithm;
    mpz_inits(sum, scalar, logarithm, NULL);
    for (uint64_t i = call->msm.offset; i < call->msm.offset + call->msm.count; i++) {
        mpz_import(scalar, ORACLE_SCALAR_BYTES, -1, 1, 0, 0,
                   problem->scalars + i * ORACLE_SCALAR_BYTES);
        set_64_bits(logarithm, problem->first + i * problem->step);
        mpz_addmul(sum, scalar, logarithm);
    }
    mpz_mod(sum, sum, oracle->r);
    const struct oracle_point point = oracle_multiply(oracle, oracle->generator, sum);
    mpz_clears(sum, scalar, logarithm, NULL);

    uint8_t expected[WMSM_MAX_POINT_BYTES];
    memset(expected, UNTOUCHED, sizeof expected);
    oracle_write(oracle, &point, 1, expected);
    return memcmp(call->result, expected, sizeof expected) == 0;
}

bool call_is_untouched(const struct call *call) {
    for (size_t i = 0; i < sizeof call->result; i++)
        if (call->result[i] != UNTOUCHED) return false;
    return true;
}

wmsm_status call_run(struct call *call, wmsm_context *context) {
    const wmsm_status status = wmsm_compute(context, &call->request, &call->report, &call->error);
    if (status == WMSM_OK) {
        if (!call_is_right(call)) fail_test("a wrong sum was given as right");
    } else {
        assert_true(status != WMSM_PENDING && status == call->error.status);
        assert_true(call->error.message[0] && call_is_untouched(call));
    }
    return status;
}

wmsm_report solve(const struct problem *problem, wmsm_context *context, wmsm_bases *bases,
                  const wmsm_tuning *tuning) {
    struct call call;
    call_init(&call, problem, bases, 0, problem->count);
    call.request.tuning = tuning;
    assert_ok(call_run(&call, context), &call.error);
    return call.report;
}

wmsm_context *context_with(wmsm_options options) {
    options.size = sizeof options;
    wmsm_context *context;
    wmsm_error error;
    assert_ok(wmsm_context_create(&options, &context, &error), &error);
    return context;
}

wmsm_bases *load(const struct problem *problem, wmsm_context *context) {
    const wmsm_points points = problem_points(problem);
    wmsm_bases *bases;
    wmsm_error error;
    assert_ok(wmsm_bases_load(context, &points, &bases, &error), &error);
    return bases;
}

wmsm_status finish(wmsm_job *job, wmsm_report *report, wmsm_error *error) {
    wmsm_status status = wmsm_job_wait(job, WMSM_FOREVER, error);
    if (status == WMSM_OK && report) {
        *report = WMSM_INIT(wmsm_report);
        status = wmsm_job_report(job, report, error);
    }
    wmsm_job_destroy(job);
    return status;
}
