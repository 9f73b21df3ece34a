/* Chooses the windows, the passes and the chunks: the cheapest shape that fits. */
#include "plan/plan.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/error.h"
#include "base/integer.h"
#include "plan/bases.h"
#include "plan/shapes.h"

enum {
    MAX_ENTRIES = 1 << 27,
    MAX_KEYS = 1 << 27,
    SMALLEST_CHUNK = 1 << 16, /* that is worth a submission, if limits allow it */
    LARGEST_CHUNK = 1 << 21,
    FIRST_CHUNK_SHARE = 8,
    SMALLEST_ROOM = 1 << 14, /* for digits: less would save nothing */
    COMPACT_KEYS = 4, /* for each thread: with more, empty buckets cost more than extra rows */
    ENTRY_BYTES = 8,
};

/* Which of a plan's three free sizes a buffer grows with. */
enum dimension { FIXED, BY_PASS, BY_CHUNK, BY_THREADS, DIMENSIONS };

static enum dimension dimension_of(enum buffer buffer) {
    if (buffer <= BUFFER_TALLY) return FIXED;
    if (buffer >= BUFFER_HEAD_KEYS && buffer <= BUFFER_WALKERS) return BY_THREADS;
    return buffer <= BUFFER_ENTRIES_1 && buffer != BUFFER_PIECES ? BY_CHUNK : BY_PASS;
}

static uint64_t keys_of(const struct plan *plan) {
    return plan_rows(plan) << plan->windows.row_bits;
}

static uint64_t entries_of(const struct plan *plan) {
    return stream_room(plan, plan->max_chunk, plan->pass_windows);
}

static uint64_t heads_in_all_levels(uint64_t slices, uint32_t fan_in) {
    uint64_t total = slices;
    while (slices > 1) {
        slices = divide_up(slices, fan_in);
        total += slices;
    }
    return total;
}

static void size_buffers(struct plan *plan) {
    const struct plan_input *input = &plan->input;
    const struct element_bytes point = element_bytes(plan);
    const struct reduction reduction = reduction_of(plan);
    const uint64_t keys = keys_of(plan);
    const uint64_t slices = slicing_of(plan, entries_of(plan)).slices;
    const uint64_t heads = heads_in_all_levels(slices, merge_fan_in(plan));
    const bool streams = input->streamed_point_bytes != 0;

    uint64_t *bytes = plan->bytes;
    memset(bytes, 0, sizeof plan->bytes);
    bytes[BUFFER_PARAMS] = sizeof(uint32_t) * MAX_STEPS * STEP_PARAMS_WORDS;
    bytes[BUFFER_TALLY] = sizeof(struct tally);
    bytes[BUFFER_INPUT] =
        (uint64_t)plan->max_chunk * MAX(SCALAR_BYTES, input->streamed_point_bytes);
    for (unsigned i = 0; i < plan->uploads; i++) bytes[BUFFER_UPLOAD_0 + i] = bytes[BUFFER_INPUT];
    bytes[BUFFER_PIECES] = plan->pass_msms * sizeof(struct piece);
    if (streams) bytes[BUFFER_BASES] = (uint64_t)plan->max_chunk * base_bytes(input->variant.group);
    bytes[BUFFER_ENTRIES_0] = bytes[BUFFER_ENTRIES_1] = entries_of(plan) * ENTRY_BYTES;
    bytes[BUFFER_COUNTS] = bytes[BUFFER_CURSORS] = keys * sizeof(uint32_t);
    bytes[BUFFER_HEAD_KEYS] = heads * sizeof(uint32_t);
    if (input->variant.stream_s) bytes[BUFFER_WALKERS] = slices * 3 * point.vectors;
    if (input->variant.accumulator != WMSM_ACCUMULATOR_XYZZ)
        bytes[BUFFER_RUN_SUMS] = keys * point.affine;
    bytes[BUFFER_BUCKETS] = (keys + heads) * point.projective;
    bytes[BUFFER_SUMS] = 2 * (keys >> reduction.length_bits) * point.projective;
    bytes[BUFFER_EXPORTED] = plan_rows(plan) * reduction.results * point.exported;
    bytes[BUFFER_RESULTS] = sizeof(struct tally) + bytes[BUFFER_EXPORTED];
    for (unsigned i = 0; i < BUFFERS; i++) bytes[i] = round_up(bytes[i], 16);
}

static uint32_t halved(uint32_t size) { return size - size / 2; }

/* False if it is at its least. */
static bool shrink(struct plan *plan, enum dimension dimension) {
    uint32_t *size = &plan->threads;
    if (dimension == BY_CHUNK) size = &plan->max_chunk;
    if (dimension == BY_PASS) size = plan->pass_msms > 1 ? &plan->pass_msms : &plan->pass_windows;
    if (dimension == FIXED || *size == 1) return false;
    *size = halved(*size);
    return true;
}

/* Shrinks the plan until each buffer fits a binding, each submission its time, and all the budget.
 */
static bool fit(struct plan *plan) {
    const struct plan_input *input = &plan->input;
    const uint64_t widest_row = (uint64_t)input->limits.max_workgroups_per_dimension *
                                kernel_workgroup_size(KERNEL_COMBINE, &input->limits);
    for (;;) {
        size_buffers(plan);
        enum dimension too_large = DIMENSIONS;
        uint64_t shares[DIMENSIONS] = {0};
        for (enum buffer buffer = 0; buffer < BUFFERS; buffer++) {
            shares[dimension_of(buffer)] += plan->bytes[buffer];
            if (plan->bytes[buffer] > binding_limit(&input->limits))
                too_large = dimension_of(buffer);
        }
        const uint64_t keys = keys_of(plan);
        const uint64_t buckets = keys * element_bytes(plan).projective;
        const uint64_t heads = plan->bytes[BUFFER_BUCKETS] - buckets;
        shares[BY_PASS] -= heads;
        shares[BY_THREADS] += heads;
        if (heads > buckets && buckets + heads > binding_limit(&input->limits))
            too_large = BY_THREADS;
        if ((uint64_t)plan->max_chunk * input->copies * plan->pass_windows > MAX_ENTRIES)
            too_large = BY_CHUNK;
        if (keys > MAX_KEYS || keys >> reduction_of(plan).length_bits > widest_row ||
            4 * plan_rows(plan) > widest_row)
            too_large = BY_PASS;
        if (too_large != DIMENSIONS) {
            if (!shrink(plan, too_large)) return false;
            continue;
        }

        /* Time is a wish where the caller has set the window: a pass cannot be less than one. */
        if (3 * (double)keys > input->additions && shrink(plan, BY_PASS)) continue;
        if ((double)entries_of(plan) > input->additions && shrink(plan, BY_CHUNK)) continue;

        if (shares[FIXED] + shares[BY_PASS] + shares[BY_CHUNK] + shares[BY_THREADS] <=
            input->budget)
            return true;
        for (bool shrunk = false; !shrunk;) {
            enum dimension largest = BY_PASS;
            for (enum dimension d = BY_CHUNK; d < DIMENSIONS; d++)
                if (shares[d] > shares[largest]) largest = d;
            if (!shares[largest]) return false;
            shrunk = shrink(plan, largest);
            shares[largest] = 0;
        }
    }
}

/* The plan's time, in mixed additions on a busy device. A step that waits on the one before it
 * costs as much as one addition in every thread. */
static double cost_of(const struct plan *plan, uint64_t terms) {
    const struct plan_input *input = &plan->input;
    const struct reduction reduction = reduction_of(plan);
    const double keys = (double)keys_of(plan);
    const double step = 0.5 * plan->threads;
    const double window_passes = (double)divide_up(plan->windows.count, plan->pass_windows);
    const double passes = window_passes * (double)divide_up(input->msm_count, plan->pass_msms);
    const double chunks = MAX(window_passes * (double)terms / plan->max_chunk, passes);
    const double entries = (double)terms * input->copies * plan->windows.count;

    const double slices = slicing_of(plan, entries_of(plan)).slices;
    const double sort_and_add = entries * (0.05 + input->density);
    const double upload = 4 * window_passes * (double)terms;
    const double merge_steps = 2 * log2_up((uint64_t)(1 + 2 * slices / keys));
    const double host_additions = (double)plan_rows(plan) * reduction.results / plan->pass_msms;
    const double host_steps = host_additions / (input->lone_thread ? 10 : 50);
    const double each_chunk = step * (8 + merge_steps) + 0.1 * keys;
    const double each_pass = 4.2 * keys + step * (reduction.segment_bits + 4 + host_steps);
    return sort_and_add + upload + chunks * each_chunk + passes * each_pass;
}

/* Twice what the sampled scalars suggest, and a margin for what the sample missed. */
static uint64_t most_digits(const struct plan_input *input, unsigned windows, uint64_t terms) {
    if (!is_sparse(input)) return UINT64_MAX;
    const double share = 2 * input->density + 0.125;
    return MAX(terms * (1 + (uint64_t)ceil(share * windows * input->copies)), SMALLEST_ROOM);
}

static struct plan largest_plan(const struct plan_input *input, unsigned bits, unsigned windows,
                                uint64_t terms) {
    struct plan plan = {
        .input = *input,
        .windows = windows_cut(bits, windows, false),
        .pass_msms = MAX(input->msm_count, 1),
        .pass_windows = windows,
        .threads = input->variant.threads,
        .most_digits = most_digits(input, windows, terms),
        .fetches = input->kernels_read_uploads && !input->streamed_point_bytes &&
                   !is_sparse(input) && input->variant.accumulator == WMSM_ACCUMULATOR_XYZZ,
    };
    /* A buffer is free again when the submission that reads it has ended, and the host stages one
     * upload ahead. Streamed points take a turn of their own. */
    plan.uploads = input->streamed_point_bytes ? 3 : 2;
    if (keys_of(&plan) > COMPACT_KEYS * (uint64_t)plan.threads)
        plan.windows = windows_cut(bits, windows, true);

    /* Few large chunks touch the buckets least; halves keep the sort's buffers moderate. A slow
     * host leaves the GPU less to do at the end with quarters. */
    uint64_t chunk = MAX(divide_up(terms, 2), 4 * SMALLEST_CHUNK);
    if (input->lone_thread) chunk /= 2;
    if (is_sparse(input)) chunk = terms;
    chunk = MIN(chunk, LARGEST_CHUNK);
    if (!input->streamed_point_bytes)
        chunk = MIN(chunk, segment_points(input->variant.group, &input->limits, input->copies));
    if (input->variant.chunk) chunk = input->variant.chunk;
    plan.max_chunk = (uint32_t)MAX(MIN(chunk, terms), 1);
    return plan;
}

static wmsm_status check_workgroups(const struct plan_input *input, wmsm_error *error) {
    const struct variant *variant = &input->variant;
    const uint32_t coordinate_bytes = 4 * input->limbs->count * variant->group->degree;
    if (variant->coop_g > kernel_workgroup_size(KERNEL_COOP, &input->limits))
        return fail(error, WMSM_ERROR_LIMIT, "G = %u exceeds the device's workgroup size",
                    variant->coop_g);
    if (kernel_workgroup_size(KERNEL_MERGE, &input->limits) < 2)
        return fail(error, WMSM_ERROR_LIMIT, "the device's workgroups have only one thread");
    for (enum kernel kernel = 0; kernel < KERNELS; kernel++) {
        const uint32_t bytes =
            kernel_workgroup_memory(kernel, kernel_workgroup_size(kernel, &input->limits),
                                    coordinate_bytes, variant->coop_g);
        if (bytes > input->limits.max_workgroup_storage_size)
            return fail(error, WMSM_ERROR_LIMIT,
                        "%s needs %u bytes of workgroup memory, and the device has %u",
                        kernel_infos[kernel].name, bytes, input->limits.max_workgroup_storage_size);
    }
    return WMSM_OK;
}

wmsm_status plan_make(const struct plan_input *input, struct plan *plan, wmsm_error *error) {
    const struct variant *variant = &input->variant;
    TRY(check_workgroups(input, error));
    uint64_t terms = 0;
    for (uint32_t i = 0; i < input->msm_count; i++) terms += input->msms[i].count;

    /* No window pays that has many more buckets than an MSM has terms. */
    const unsigned bits = bits_per_copy(variant->group, input->in_subgroup, input->copies);
    const unsigned useful = log2_up(terms * input->copies / MAX(input->msm_count, 1)) + 1;
    const unsigned widest =
        variant->window ? variant->window : MIN(MAX(useful, 4), WMSM_MAX_WINDOW);
    const unsigned narrowest = variant->window ? variant->window : WMSM_MIN_WINDOW;
    double best = INFINITY;
    for (unsigned window = widest; window >= narrowest; window--) {
        const unsigned count = (unsigned)divide_up(bits, window);
        if ((double)terms * input->copies * count * input->density > best) break;
        struct plan candidate = largest_plan(input, bits, count, terms);
        if (!fit(&candidate) || cost_of(&candidate, terms) >= best) continue;
        best = cost_of(&candidate, terms);
        *plan = candidate;
    }
    if (best == INFINITY && input->budget < binding_limit(&input->limits))
        return fail(error, WMSM_ERROR_LIMIT,
                    "a window of %u bits does not fit the %" PRIu64
                    " bytes that the memory budget leaves",
                    narrowest, input->budget);
    if (best == INFINITY)
        return fail(
            error, WMSM_ERROR_LIMIT,
            "the buckets of a window of %u bits fit neither the memory budget nor a binding "
            "of %" PRIu64 " bytes",
            narrowest, binding_limit(&input->limits));

    /* A small first chunk sets the GPU to work while the host stages the next. Sparse scalars
     * leave too little work to hide anything behind. */
    const bool ramps = !variant->chunk && !is_sparse(input) && !input->lone_thread;
    const uint64_t first = MIN(MAX(terms / FIRST_CHUNK_SHARE, SMALLEST_CHUNK), 4 * SMALLEST_CHUNK);
    plan->first_chunk = ramps ? (uint32_t)MIN(first, plan->max_chunk) : plan->max_chunk;
    plan->segment_points = segment_points(variant->group, &input->limits, input->copies);
    if (input->streamed_point_bytes) plan->segment_points = plan->first_chunk = plan->max_chunk;
    return WMSM_OK;
}

unsigned plan_window(const struct plan *plan) {
    return plan->input.variant.window ? plan->input.variant.window : windows_widest(&plan->windows);
}
