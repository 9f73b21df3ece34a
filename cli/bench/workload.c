#include "bench/workload.h"

#include "base/curves.h"
#include "base/system.h"

#include <stdlib.h>

const char *shape_name(uint32_t shape) {
    static const char *const names[] = {"uniform", "bits", "small", "equal", "witness", NULL};
    return names[shape];
}

uint64_t random_next(uint64_t *state) {
    uint64_t z = *state += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}

/* What the threads of one call share. */
struct workload_task {
    struct span span;
    const wmsm_curve_info *curve;
    const wmsm_encoding *encoding;
    enum shape shape;
    size_t point_bytes;
    const uint8_t *scalars;
    uint8_t *out;
    wmsm_error *errors; /* one for each share */
};

static bool run(struct workload_task *task, void (*work)(void *, struct thread_share),
                uint32_t *shares, struct failure *failure) {
    task->errors = allocate(MAX_SHARES, sizeof *task->errors);
    *shares = share_out(task->span.count, work, task);
    bool done = true;
    for (uint32_t i = 0; i < *shares && done; i++)
        done = succeeded(task->errors[i].status, &task->errors[i], failure);
    free(task->errors);
    return done;
}

static void make_points(void *user, struct thread_share share) {
    const struct workload_task *task = user;
    wmsm_known_points(task->span.curve, task->span.seed, task->span.first + share.first,
                      share.count, task->encoding, task->out + share.first * task->point_bytes,
                      &task->errors[share.index]);
}

bool workload_points(struct span span, const wmsm_encoding *encoding, uint8_t *points,
                     struct failure *failure) {
    struct workload_task task = {.span = span, .encoding = encoding};
    task.out = points;
    wmsm_error error;
    uint32_t shares;
    if (!succeeded(wmsm_encoding_sizes(span.curve, encoding, &task.point_bytes, NULL, &error),
                   &error, failure))
        return false;
    if (encoding && encoding->point_stride) task.point_bytes = encoding->point_stride;
    return run(&task, make_points, &shares, failure);
}

static void sum_share(void *user, struct thread_share share) {
    const struct workload_task *task = user;
    wmsm_known_sum(task->span.curve, task->span.seed, task->span.first + share.first, share.count,
                   NULL, task->scalars + share.first * SCALAR_BYTES,
                   task->out + share.index * task->point_bytes, &task->errors[share.index]);
}

bool workload_sum(struct span points, const uint8_t *scalars, uint8_t *sum,
                  struct failure *failure) {
    uint8_t parts[MAX_SHARES * WMSM_MAX_POINT_BYTES];
    struct workload_task task = {.span = points,
                                 .point_bytes = plain_point_bytes(points.curve),
                                 .scalars = scalars,
                                 .out = parts};
    wmsm_error error;
    uint32_t shares;
    return run(&task, sum_share, &shares, failure) &&
           succeeded(wmsm_points_sum(points.curve, NULL, parts, shares, sum, &error), &error,
                     failure);
}

static void draw_bits(uint32_t bits, uint64_t *state, uint8_t *scalar) {
    for (uint32_t low = 0; low < 8 * SCALAR_BYTES; low += 64) {
        uint64_t word = low < bits ? random_next(state) : 0;
        if (low < bits && bits - low < 64) word >>= 64 - (bits - low);
        for (uint32_t bit = 0; bit < 64; bit += 8) *scalar++ = (uint8_t)(word >> bit);
    }
}

static bool below(const uint8_t *scalar, const uint8_t *bound) {
    int i = SCALAR_BYTES - 1;
    while (i > 0 && scalar[i] == bound[i]) i--;
    return scalar[i] < bound[i];
}

/* How many random bits the next scalar has. */
static uint32_t draw_width(enum shape shape, uint32_t full, uint64_t *state) {
    if (shape == SHAPE_BITS) return 1;
    if (shape == SHAPE_SMALL) return 16;
    if (shape != SHAPE_WITNESS) return full;
    uint64_t percent = random_next(state) % 100;
    if (percent < 80) return 1;
    return percent < 95 ? 16 : full;
}

/* A scalar depends on its index alone, so the number of threads changes nothing. */
static void make_scalars(void *user, struct thread_share share) {
    const struct workload_task *task = user;
    uint64_t seed = task->span.seed, key = random_next(&seed);
    for (uint64_t i = share.first; i < share.first + share.count; i++) {
        uint64_t place = key + (task->shape == SHAPE_EQUAL ? 0 : task->span.first + i);
        uint64_t state = random_next(&place);
        uint32_t bits = draw_width(task->shape, task->curve->order_bits, &state);
        uint8_t *scalar = task->out + i * SCALAR_BYTES;
        do {
            draw_bits(bits, &state, scalar);
        } while (!below(scalar, task->curve->order));
    }
}

void workload_scalars(struct span span, enum shape shape, uint8_t *scalars) {
    struct workload_task task = {.span = span, .curve = curve_info(span.curve), .shape = shape};
    task.out = scalars;
    share_out(span.count, make_scalars, &task);
}
