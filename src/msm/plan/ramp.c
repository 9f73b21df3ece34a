#include "msm/plan/ramp.h"

#include <math.h>

#include "base/integer.h"
#include "gpu/run.h"
#include "msm/plan/bases.h"
#include "msm/plan/bins.h"
#include "msm/plan/shapes.h"

enum {
    SMALLEST_CHUNK = 1 << 16, /* smaller ones do not repay a submission */
    LONG_CHUNK = 1 << 20,     /* a longer one hides a browser's wait for an upload buffer */
    LARGEST_CHUNK = 1 << 21,
    FIRST_CHUNK_SHARE = 8,
    USUAL_WINDOWS = 16, /* fixed, so that the choice of window does not change the chunks */
};

/* Of the best GPUs, on BN254 in core WGSL. */
static const double LEAST_GPU_MS_A_TERM = 6e-6;

/* A browser's submissions take its thread a quarter as long as its staging. */
static const double HOST_OVER_STAGING = 1.25;

struct ramp {
    uint64_t first, steady, largest;
    double growth;
    uint32_t uploads;
};

/* What the segments of resident bases, and the sort, allow. */
static uint64_t longest_chunk(const struct plan *plan) {
    const struct plan_input *input = &plan->input;
    const uint64_t sorted = plan->sorts_by_bins ? binning_most_scalars(plan) : UINT64_MAX;
    if (input->streamed_point_bytes) return sorted;
    return MIN(sorted, segment_points(input->variant.group, &input->limits, input->copies));
}

/* The longest that plan_next_chunk cuts, if the last may pass the steady size by a quarter. */
static uint64_t largest_of(const struct ramp *ramp, uint64_t terms) {
    uint64_t size = ramp->first, largest = 0;
    while (terms > MIN(2 * size, ramp->steady + ramp->steady / 4)) {
        terms -= largest = size;
        size = MIN((uint64_t)ceil(ramp->growth * (double)size), ramp->steady);
    }
    return MAX(largest, terms);
}

/* Whether the bases of some MSM lie in more than one segment. */
static bool spans_segments(const struct plan_input *input) {
    const uint64_t points = segment_points(input->variant.group, &input->limits, input->copies);
    for (const struct msm_terms *msm = input->msms; msm < input->msms + input->msm_count; msm++)
        if (msm->first_base % points + msm->count > points) return true;
    return false;
}

/* A fetched chunk is staged during the sum of the chunk two before it. So the square of the growth
 * must not pass the GPU's time for a term over the host's: on the best GPUs about 3 for BN254, and
 * 4 or more for BLS12. The series sums to the job, since the GPU would wait for a longer last
 * chunk. */
static struct ramp long_fetching_ramp(const struct plan *plan, uint64_t terms) {
    const bool is_costly = variant_addition_cost(&plan->input.variant) > 1.5;
    const double growth = is_costly ? 1.9 : 1.7;
    const double longest = (double)MAX(MIN(2 * LARGEST_CHUNK, longest_chunk(plan)), 1);
    const double first = fmin((is_costly ? 3 : 5) * SMALLEST_CHUNK, longest);
    double last = first, sum = first;
    while (sum < (double)terms && last < longest) {
        last = fmin(last * growth, longest);
        sum += last;
    }
    sum += last * ceil(fmax((double)terms - sum, 0) / last);
    /* The ends of segments cut the series anyway, and chunks.c then evens it out. */
    const double scale = spans_segments(&plan->input) ? 1 : (double)terms / sum;
    const uint64_t steady = (uint64_t)ceil(last * scale);
    return (struct ramp){(uint64_t)ceil(first * scale), steady, steady, growth, is_costly ? 3 : 2};
}

/* Chunks of 1, 3 and 9 shares make the job. Where the last would be too long, the shares grow to
 * take the excess. */
static struct ramp tripling_ramp(const struct plan *plan, uint64_t terms) {
    const uint64_t excess = terms - MIN(terms, longest_chunk(plan));
    const uint64_t share = MAX(divide_up(terms, 1 + 3 + 9), divide_up(excess, 1 + 3));
    struct ramp ramp = {.first = MIN(MAX(share, SMALLEST_CHUNK), 5 * SMALLEST_CHUNK),
                        .steady = LARGEST_CHUNK,
                        .growth = 3,
                        .uploads = 2};
    ramp.largest = largest_of(&ramp, terms);
    return ramp;
}

/* Several threads stage scalars about three times as fast as a GPU adds them. Large chunks touch
 * each bucket least often. A buffer is free again when the submission that reads it has ended, and
 * the host stages one upload ahead. */
static struct ramp ramp_of_threads(const struct plan *plan, uint64_t terms) {
    /* Streamed points make all chunks equal, and two of them overlap. */
    const uint64_t half = MIN(MAX(divide_up(terms, 2), 4 * SMALLEST_CHUNK), LARGEST_CHUNK);
    if (plan->input.streamed_point_bytes) return (struct ramp){half, half, half, 1, 2};

    const bool is_long = plan->fetches && terms > LONG_CHUNK;
    return is_long ? long_fetching_ramp(plan, terms) : tripling_ramp(plan, terms);
}

/* The GPU's time for a term over a browser's, from 1.4 to 4. The GPU may be twice as fast as its
 * estimate, but not faster than the best. */
static double gpu_over_browser(const struct plan *plan) {
    const struct plan_input *input = &plan->input;
    const double estimate = SUBMISSION_MS / input->additions * USUAL_WINDOWS;
    const double gpu_ms =
        fmax(estimate / 2, LEAST_GPU_MS_A_TERM * variant_addition_cost(&input->variant));
    const double host_ms = HOST_OVER_STAGING * input->staging_ms_a_mib * SCALAR_BYTES / (1 << 20);
    return fmin(fmax(gpu_ms / host_ms, 1.4), 4);
}

/* A series that sums to the job. A browser copies each chunk twice, one copy after the other, so
 * the growth is well below that ratio. Where the host hardly keeps ahead, the series levels off, at
 * a seventh of the job or more: after any stall the GPU still has the whole last chunk to do. A
 * browser learns milliseconds late that a buffer is free, and maps it at the size of its last use,
 * so each short chunk gets a buffer of its own. */
static struct ramp ramp_of_browser(const struct plan *plan, uint64_t terms) {
    const double ratio = gpu_over_browser(plan), growth = fmin((1 + ratio) / 2, 2);
    /* Growth makes up for a smaller share, but a slower GPU needs more terms to repay a merge. */
    const double least = ratio < 2 ? SMALLEST_CHUNK / 2 : SMALLEST_CHUNK;
    const double wanted = fmax((double)terms / FIRST_CHUNK_SHARE / fmin(ratio, 2), least);
    /* From here on sizes count in first chunks. At the least ratio, `steady` is 14% of the job. */
    const double whole = (double)terms / wanted, steady = fmax(whole * ratio * ratio / 14, 1);
    double last = 1, sum = 1;
    uint32_t chunks = 1;
    for (; chunks < RUN_MAX_UPLOADS && sum + fmin(last * growth, steady) / 2 < whole; chunks++) {
        last = fmin(last * growth, steady);
        sum += last;
    }
    const double first = ceil((double)terms / sum);
    const uint64_t largest = MIN((uint64_t)ceil(first * last), LARGEST_CHUNK);
    const uint32_t uploads = largest > LONG_CHUNK ? MIN(chunks, 3) : chunks;
    return (struct ramp){(uint64_t)first, largest, largest, growth, MAX(uploads, 2)};
}

void ramp_choose(struct plan *plan, uint64_t terms) {
    const struct plan_input *input = &plan->input;
    const bool stages = plan->vectors < input->msm_count;
    struct ramp ramp =
        input->lone_thread ? ramp_of_browser(plan, terms) : ramp_of_threads(plan, terms);

    /* Sparse scalars leave too little work to hide an upload behind. */
    if (is_sparse(input) || !stages)
        ramp = (struct ramp){terms, LARGEST_CHUNK, LARGEST_CHUNK, 1, stages ? 2 : 0};
    if (input->streamed_point_bytes) {
        ramp.first = ramp.steady = ramp.largest;
        ramp.uploads = MAX(ramp.uploads, 3); /* the points need one too */
    }
    ramp.largest = MIN(ramp.largest, longest_chunk(plan));
    if (input->variant.chunk) ramp.first = ramp.steady = ramp.largest = input->variant.chunk;
    if (plan->sorts_by_bins) ramp.largest = MIN(ramp.largest, binning_most_scalars(plan));

    plan->max_chunk = (uint32_t)MAX(MIN(ramp.largest, terms), 1);
    plan->first_chunk = (uint32_t)MAX(MIN(ramp.first, plan->max_chunk), 1);
    plan->steady_chunk = (uint32_t)MIN(ramp.steady, plan->max_chunk);
    plan->growth = ramp.growth;
    plan->uploads = ramp.uploads;
}
