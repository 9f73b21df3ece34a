#include "groth16/test_key/setup.h"

#include <stdlib.h>

#include "base/first_failure.h"
#include "groth16/key.h"

/* The rest of the trapdoor. Any values do, so long as tau is no root of unity of the domain. */
enum { TAU = 0x7e577a0, ALPHA = 0x7e57a1fa, BETA = 0x7e57be7a, GAMMA = 0x7e579a33 };

enum { TASK_VALUES = 256 };

static const field_element plain_one = {{1}};

/* The Lagrange polynomial of x, among all roots of unity of order n, is
 *
 *     (tau^n - 1) / n  *  x / (tau - x).
 *
 * A run writes factor x / (tau - x), plain, for x = first step^i. */
struct lagrange_run {
    const struct field *field;
    field_element tau, factor, first, step;
    uint32_t count;
    uint64_t *values;
};

/* A task's divisions share one inversion. */
static void lagrange_task(void *argument, size_t task, unsigned worker) {
    const struct lagrange_run *run = argument;
    const struct field *field = run->field;
    const size_t start = task * TASK_VALUES, count = MIN(run->count - start, TASK_VALUES);
    uint64_t *values = run->values + start * SCALAR_WORDS, gaps[TASK_VALUES][SCALAR_WORDS];
    field_element x = field_product(field, run->first, field_power(field, run->step, start));
    field_element product = field->constants()->one;
    (void)worker;
    for (size_t i = 0; i < count; i++) {
        field->subtract(gaps[i], &run->tau, &x, 1);
        field->multiply(values + i * SCALAR_WORDS, &x, &product, 1);
        field->multiply(&product, &product, gaps[i], 1);
        field->multiply(&x, &x, &run->step, 1);
    }
    field_element rest = field_product(field, field_inverse(field, product), run->factor);
    rest = field_product(field, rest, plain_one);
    for (size_t i = count; i-- > 0;) {
        field->multiply(values + i * SCALAR_WORDS, values + i * SCALAR_WORDS, &rest, 1);
        field->multiply(&rest, &rest, gaps[i], 1);
    }
}

/* Of the domain; or, if `odd`, every second one of twice the domain, over delta. */
static void lagrange_values(const struct circuit *circuit, struct pool *pool, bool odd,
                            uint64_t *values) { /* NOLINT(readability-non-const-parameter) */
    const struct field *field = circuit->g1->scalar_field;
    const field_element one = field->constants()->one;
    const unsigned log_domain = log2_up(circuit->domain);
    const uint64_t order = (uint64_t)circuit->domain << odd;
    struct lagrange_run run = {.field = field,
                               .tau = field_from_integer(field, TAU),
                               .first = odd ? snarkjs_root(field, log_domain + 1) : one,
                               .step = snarkjs_root(field, log_domain),
                               .count = circuit->domain,
                               .values = values};
    const field_element divisor = field_from_integer(field, odd ? order * TEST_KEY_DELTA : order);
    run.factor = field_power(field, run.tau, order);
    field->subtract(&run.factor, &run.factor, &one, 1);
    run.factor = field_product(field, run.factor, field_inverse(field, divisor));
    pool_run(pool, lagrange_task, &run, (size_t)divide_up(run.count, TASK_VALUES));
}

struct column_run {
    const struct circuit *circuit;
    const uint64_t *lagrange;
    uint64_t *sums[3]; /* of A, B and C, in Montgomery form */
    struct control *control;
};

static void column_task(void *argument, size_t side, unsigned worker) {
    const struct column_run *run = argument;
    const struct field *field = run->circuit->g1->scalar_field;
    const struct matrix *matrix = side < 2 ? &run->circuit->ab : &run->circuit->c;
    (void)worker;
    for (size_t i = 0; i < run->circuit->domain && !run->control->cancelled; i++) {
        const size_t row = side < 2 ? 2 * i + side : i;
        for (uint32_t t = matrix->starts[row]; t < matrix->starts[row + 1]; t++) {
            const struct matrix_term term = matrix->terms[t];
            uint64_t *sum = run->sums[side] + (size_t)term.signal * SCALAR_WORDS;
            uint64_t product[SCALAR_WORDS];
            field->multiply(product, matrix->coefficients + (size_t)term.coefficient * SCALAR_WORDS,
                            run->lagrange + i * SCALAR_WORDS, 1);
            field->add(sum, sum, product, 1);
        }
    }
}

/* From u, v and w in Montgomery form. */
static void combine_columns(struct logarithms *logarithms, const struct circuit *circuit) {
    const struct field *field = circuit->g1->scalar_field;
    const field_element alpha = field_from_integer(field, ALPHA);
    const field_element beta = field_from_integer(field, BETA);
    field_element divisors[2] = {field_from_integer(field, GAMMA),
                                 field_from_integer(field, TEST_KEY_DELTA)};
    for (unsigned i = 0; i < 2; i++)
        divisors[i] = field_product(field, field_inverse(field, divisors[i]), plain_one);
    for (size_t signal = 0; signal < circuit->signal_count; signal++) {
        uint64_t *c = logarithms->c + signal * SCALAR_WORDS, product[SCALAR_WORDS];
        field->multiply(product, logarithms->a + signal * SCALAR_WORDS, &beta, 1);
        field->add(c, c, product, 1);
        field->multiply(product, logarithms->b + signal * SCALAR_WORDS, &alpha, 1);
        field->add(c, c, product, 1);
        field->multiply(c, c, &divisors[signal > circuit->public_count], 1);
    }
    field->scale(logarithms->a, logarithms->a, &plain_one, circuit->signal_count);
    field->scale(logarithms->b, logarithms->b, &plain_one, circuit->signal_count);
}

wmsm_status logarithms_create(struct logarithms *logarithms, const struct circuit *circuit,
                              struct pool *pool, struct control *control, wmsm_error *error) {
    *logarithms = (struct logarithms){.alpha = {ALPHA},
                                      .beta = {BETA},
                                      .gamma = {GAMMA},
                                      .delta = {TEST_KEY_DELTA},
                                      .a = calloc(circuit->signal_count, SCALAR_BYTES),
                                      .b = calloc(circuit->signal_count, SCALAR_BYTES),
                                      .c = calloc(circuit->signal_count, SCALAR_BYTES),
                                      .h = calloc(circuit->domain, SCALAR_BYTES)};
    if (!logarithms->a || !logarithms->b || !logarithms->c || !logarithms->h)
        return fail_memory(error);
    /* `h` first holds the domain's own polynomials. */
    struct column_run run = {
        circuit, logarithms->h, {logarithms->a, logarithms->b, logarithms->c}, control};
    lagrange_values(circuit, pool, false, logarithms->h);
    pool_run(pool, column_task, &run, COUNT_OF(run.sums));
    TRY(check_cancelled(control, error));
    combine_columns(logarithms, circuit);
    lagrange_values(circuit, pool, true, logarithms->h);
    return WMSM_OK;
}

void logarithms_release(struct logarithms *logarithms) {
    free(logarithms->a);
    free(logarithms->b);
    free(logarithms->c);
    free(logarithms->h);
    *logarithms = (struct logarithms){0};
}
