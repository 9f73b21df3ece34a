#include "groth16/cpu.h"

#include "base/error.h"
#include "msm/cpu/cpu.h"
#include "ntt/cpu.h"

/* Multiplications in a task: some tens of microseconds. */
enum { TASK_WORK = 2048 };

struct row_run {
    const struct proving_key *key;
    const uint64_t *signals;
    uint32_t first, count;
    uint64_t *a, *b, *c;
};

/* Of the run's first `count` constraints: a multiplication for each term and for each product. */
static uint64_t work_of(const struct row_run *run, uint32_t count) {
    const uint32_t *starts = run->key->matrix.starts + 2 * (size_t)run->first;
    return (uint64_t)(starts[2 * (size_t)count] - starts[0]) + count;
}

/* Rows have from no term to thousands, so tasks are cut by work and not by rows. */
static uint32_t task_start(const struct row_run *run, size_t task) {
    uint32_t low = 0, high = run->count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (work_of(run, middle) < (uint64_t)task * TASK_WORK)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void rows_task(void *argument, size_t task, unsigned worker) {
    const struct row_run *run = argument;
    const struct proving_key *key = run->key;
    const uint32_t start = task_start(run, task), end = task_start(run, task + 1);
    (void)worker;
    for (uint32_t i = start; i < end; i++) {
        const uint32_t row = 2 * (run->first + i);
        const size_t at = (size_t)i * SCALAR_WORDS;
        matrix_row_value(&key->matrix, key->field, row, run->signals, run->a + at);
        matrix_row_value(&key->matrix, key->field, row + 1, run->signals, run->b + at);
    }
    const size_t at = (size_t)start * SCALAR_WORDS;
    key->field->multiply(run->c + at, run->a + at, run->b + at, end - start);
}

/* NOLINTBEGIN(readability-non-const-parameter): the tasks write the vectors. */

void cpu_rows(struct pool *pool, const struct proving_key *key, const uint64_t *signals,
              uint32_t first, uint32_t count, uint64_t *a, uint64_t *b, uint64_t *c) {
    struct row_run run = {key, signals, first, count, a, b, c};
    pool_run(pool, rows_task, &run, (size_t)divide_up(work_of(&run, count), TASK_WORK));
}

wmsm_status cpu_extend(struct pool *pool, const struct proving_key *key, uint64_t *vectors,
                       uint32_t batch, struct control *control, wmsm_error *error) {
    return ntt_cpu_extend(key->field, key->log_domain, key->root, key->shift, vectors, batch, pool,
                          control, error);
}

struct join_run {
    const struct field *field;
    uint64_t *a;
    const uint64_t *b, *c;
    size_t count;
};

enum { JOIN_ELEMENTS = TASK_WORK / 2 };

static void join_task(void *argument, size_t task, unsigned worker) {
    static const uint64_t plain_one[SCALAR_WORDS] = {1};
    const struct join_run *run = argument;
    const size_t first = task * JOIN_ELEMENTS, at = first * SCALAR_WORDS;
    const size_t count = MIN(run->count - first, JOIN_ELEMENTS);
    uint64_t *a = run->a + at;
    (void)worker;
    run->field->multiply(a, a, run->b + at, count);
    run->field->subtract(a, a, run->c + at, count);
    run->field->scale(a, a, plain_one, count);
}

void cpu_join(struct pool *pool, const struct field *field, uint64_t *a, const uint64_t *b,
              const uint64_t *c, size_t count) {
    struct join_run run = {field, a, b, c, count};
    pool_run(pool, join_task, &run, (size_t)divide_up(count, JOIN_ELEMENTS));
}

/* NOLINTEND(readability-non-const-parameter) */

wmsm_status cpu_quotient(struct pool *pool, const struct proving_key *key, uint64_t *vectors,
                         struct control *control, wmsm_error *error) {
    const size_t words = (size_t)key->domain * SCALAR_WORDS;
    TRY(cpu_extend(pool, key, vectors, 3, control, error));
    cpu_join(pool, key->field, vectors, vectors + words, vectors + 2 * words, key->domain);
    if (!key->h_is_monomial) return WMSM_OK;
    const struct transform transform = key_coefficient_transform(key);
    return transform_cpu(&transform, vectors, 1, pool, control, error);
}

/* H's points follow C's, and its scalars follow the signals, so the two are one MSM.
 *
 * The points are taken to be in the subgroup, checked or not. If they are not, the proof is wrong
 * with or without that shortcut, and its verification says so. */
wmsm_status cpu_sum(struct pool *pool, const struct proving_key *key, const uint64_t *scalars,
                    enum proof_sum which, struct proof_sums *sums, struct control *control,
                    wmsm_error *error) {
    group_point *const results[SUM_COUNT] = {&sums->a, &sums->b1, &sums->b2, &sums->c};
    struct msm_terms terms = {.count = key->signal_count, .scalars = (const uint8_t *)scalars};
    if (which == SUM_B1) terms.first_base = query_start(key, QUERY_B1);
    if (which == SUM_C) {
        terms.first_base = query_start(key, QUERY_C);
        terms.first_scalar = (uint64_t)key->public_count + 1;
        terms.count = query_start(key, QUERY_END) - terms.first_base;
    }
    const struct msm_batch batch = {.group = which == SUM_B2 ? key->g2 : key->g1,
                                    .layout = {.bytes = SCALAR_BYTES, .stride = SCALAR_BYTES},
                                    .in_subgroup = true,
                                    .is_secret = true,
                                    .msms = &terms,
                                    .count = 1};
    return cpu_msm(pool, &batch, which == SUM_B2 ? key->b2_points : key->g1_points, &(unsigned){0},
                   results[which], control, error);
}
