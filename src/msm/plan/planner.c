#include "msm/plan/planner.h"

#include <inttypes.h>
#include <math.h>

#include "base/error.h"
#include "base/integer.h"
#include "msm/plan/bases.h"
#include "msm/plan/bins.h"
#include "msm/plan/fit.h"
#include "msm/plan/ramp.h"
#include "msm/plan/shapes.h"
#include "msm/plan/sort.h"

enum {
    LEAST_BINNED_TERMS = 3 << 17, /* in each MSM, for the sort by bins */
    SMALLEST_ROOM = 1 << 14,      /* digits in a sparse stream; fewer would save nothing */
    COMPACT_KEYS = 4, /* buckets per thread past which the compact layout of rows pays */
};

/* The sort by bins is right for any scalars, but slow for crowded bins, and it gains only on long
 * sums. */
static bool may_sort_by_bins(const struct plan_input *input) {
    if (input->caps.bins) return true;
    for (uint32_t i = 0; i < input->msm_count; i++)
        if (input->msms[i].count < LEAST_BINNED_TERMS) return false;
    return input->variant.sorts_by_bins && input->sample.uniform_bits;
}

/* Of sorting one entry, in additions. The sort by bins is up to twice as fast, but pays for each
 * run. Where a variant with anchored sums may use either sort, the price of the levels is fitted to
 * the measured gap between the two. */
static double sort_cost(const struct plan *plan) {
    const struct plan_input *input = &plan->input;
    if (!plan->sorts_by_bins)
        return variant_has_anchors(&input->variant) && may_sort_by_bins(input) ? 0.14 : 0.05;
    const struct binning binning = binning_of(plan, plan->max_chunk);
    return 0.02 + 0.04 * binning.bins / binning.tile_scalars;
}

/* Multiples tempt a small sum to wide windows, but a second level of the sort costs more than those
 * save. Without multiples we have not timed this term, and leave it out. */
static double later_level_steps(const struct plan *plan) {
    if (plan->input.copies == 1 || plan->sorts_by_bins || is_sparse(&plan->input)) return 0;
    return 3.0 * (sort_levels(plan, windows_key_bits(&plan->windows)) - 1);
}

/* Of loading and storing the buckets in one chunk, in additions. Each anchored bucket past the
 * first million costs ten times as much. */
static double opening_cost(const struct plan *plan) {
    const double keys = (double)plan_keys(plan);
    const double costly = variant_has_anchors(&plan->input.variant) ? fmax(keys - 1e6, 0) : 0;
    return 0.05 * keys + 0.45 * costly;
}

/* Estimates the plan's time, in mixed additions on a busy device. Each step that depends on the one
 * before it is priced as half an addition in every thread that runs at once. */
static double cost_of(const struct plan *plan, uint64_t terms) {
    const struct plan_input *input = &plan->input;
    const struct reduction reduction = reduction_of(plan);
    const double keys = (double)plan_keys(plan);
    const uint32_t wave =
        input->variant.wave ? MIN(input->variant.wave, plan->threads) : plan->threads;
    const double step = 0.5 * wave;
    const double window_passes = (double)divide_up(plan->windows.count, plan->pass_windows);
    const double passes = window_passes * (double)divide_up(input->msm_count, plan->pass_msms);
    const double chunks = MAX(window_passes * (double)terms / plan->max_chunk, passes);
    const double entries = (double)terms * plan->copies * plan->windows.count;

    const double slices = slicing_of(plan, plan_entries(plan)).slices;
    const double sort_and_add = entries * (sort_cost(plan) + input->sample.density);
    const double upload = (plan->uploads ? 4 : 0.1) * window_passes * (double)terms;
    const double merge_steps = 2 * log2_up((uint64_t)(1 + 2 * slices / keys));
    const double host_additions = (double)plan_rows(plan) * reduction.results / plan->pass_msms;
    const double host_steps = host_additions / (input->lone_thread ? 10 : 50);
    const double each_chunk =
        step * (8 + later_level_steps(plan) + merge_steps) + opening_cost(plan);
    const double each_pass = 4.2 * keys + step * (reduction.segment_bits + 4 + host_steps);
    return sort_and_add + upload + chunks * each_chunk + passes * each_pass;
}

/* Twice what the sampled scalars suggest, and a margin for what the sample missed. */
static uint64_t most_digits(const struct plan_input *input, unsigned digits_each, uint64_t terms) {
    if (!is_sparse(input)) return UINT64_MAX;
    if (input->caps.digits) return input->caps.digits;
    const double share = 2 * input->sample.density + 0.125;
    return MAX(terms * (1 + (uint64_t)ceil(share * digits_each)), SMALLEST_ROOM);
}

/* The bits that the windows must cover when each scalar is split over `copies` copies of its
 * base. */
static unsigned bits_with(const struct plan_input *input, uint32_t copies) {
    const struct group *group = input->variant.group;
    if (copies == 1) return bits_per_copy(group, input->in_subgroup, 1);
    return input->copies / copies * bits_per_copy(group, input->in_subgroup, input->copies);
}

struct search {
    const struct plan_input *input;
    uint64_t terms;
    uint32_t vectors;
    bool may_sort_by_bins;
    double cost; /* of the best plan so far */
    struct plan *best;
};

static struct plan largest_plan(const struct search *search, uint32_t copies, unsigned windows,
                                bool sorts_by_bins) {
    const struct plan_input *input = search->input;
    const uint64_t terms = search->terms;
    const uint32_t vectors = search->vectors;
    const unsigned bits = bits_with(input, copies);
    struct plan plan = {
        .input = *input,
        .copies = copies,
        .windows = windows_cut(bits, windows, false),
        .pass_msms = MAX(input->msm_count, 1),
        .pass_windows = input->caps.pass_windows ? MIN(input->caps.pass_windows, windows) : windows,
        .threads = input->variant.threads,
        .vectors = vectors,
        .sorts_by_bins = sorts_by_bins,
        .most_digits = most_digits(input, windows * copies, terms),
        .fetches = input->kernels_read_uploads && !vectors && !input->streamed_point_bytes &&
                   !is_sparse(input) && input->variant.accumulator == WMSM_ACCUMULATOR_XYZZ,
    };
    if (plan_keys(&plan) > COMPACT_KEYS * (uint64_t)plan.threads)
        plan.windows = windows_cut(bits, windows, true);
    ramp_choose(&plan, terms);
    return plan;
}

static wmsm_status check_workgroups(const struct plan_input *input, wmsm_error *error) {
    const struct variant *variant = &input->variant;
    const uint32_t coordinate_bytes = 4 * input->limbs->count * variant->group->degree;
    if (variant->coop_g > kernel_workgroup_size(KERNEL_COOP, &input->limits))
        return fail(error, WMSM_ERROR_LIMIT, "G = %u exceeds the device's workgroup size",
                    variant->coop_g);
    if (kernel_workgroup_size(KERNEL_MERGE, &input->limits) < 2 * TEAM_THREADS)
        return fail(error, WMSM_ERROR_LIMIT, "the device's workgroups have fewer than %d threads",
                    2 * TEAM_THREADS);
    for (enum kernel_id kernel = 0; kernel < KERNELS; kernel++) {
        const struct shader shader = variant_shader(variant, kernel, &input->limits);
        const uint32_t bytes = kernel_workgroup_memory(kernel, &shader, coordinate_bytes);
        if (bytes > input->limits.max_workgroup_storage_size)
            return fail(error, WMSM_ERROR_LIMIT,
                        "%s needs %u bytes of workgroup memory, and the device has %u",
                        kernel_infos[kernel].kernel.name, bytes,
                        input->limits.max_workgroup_storage_size);
    }
    return WMSM_OK;
}

static unsigned smallest_window(const struct variant *variant) {
    return variant->window ? variant->window : WMSM_MIN_WINDOW;
}

static void try_plan(struct search *search, struct plan plan) {
    if (plan.sorts_by_bins && !binning_most_scalars(&plan)) return;
    if (!plan_fit(&plan) || cost_of(&plan, search->terms) >= search->cost) return;
    if (plan.sorts_by_bins && !plan.input.caps.bins && binning_is_crowded(&plan)) return;
    search->cost = cost_of(&plan, search->terms);
    *search->best = plan;
}

static void try_windows(struct search *search, uint32_t copies) {
    const struct plan_input *input = search->input;
    const uint64_t points = search->terms * copies;
    /* A window with many more buckets than an MSM has points never pays. */
    const unsigned useful = log2_up(points / MAX(input->msm_count, 1)) + 1;
    const unsigned widest =
        input->variant.window ? input->variant.window : MIN(MAX(useful, 4), WMSM_MAX_WINDOW);
    for (unsigned window = widest; window >= smallest_window(&input->variant); window--) {
        const unsigned count = (unsigned)divide_up(bits_with(input, copies), window);
        if ((double)points * count * input->sample.density > search->cost) break;
        if (search->may_sort_by_bins) try_plan(search, largest_plan(search, copies, count, true));
        if (!input->caps.bins) try_plan(search, largest_plan(search, copies, count, false));
    }
}

/* A copy's bits make whole windows, and with many copies those may have to be short: 32 bits are
 * two windows of 16, where 64 are three of 22. So a large sum can do better with fewer. */
static void try_copies(struct search *search) {
    const uint32_t kept = search->input->copies, fixed = search->input->caps.copies;
    for (uint32_t copies = kept; copies > 0; copies--)
        if (kept % copies == 0 && (!fixed || copies == fixed)) try_windows(search, copies);
}

wmsm_status plan_make(const struct plan_input *input, struct plan *plan, wmsm_error *error) {
    const struct variant *variant = &input->variant;
    TRY(check_workgroups(input, error));
    struct search search = {.input = input,
                            .may_sort_by_bins = may_sort_by_bins(input),
                            .cost = INFINITY,
                            .best = plan};
    for (uint32_t i = 0; i < input->msm_count; i++) {
        search.terms += input->msms[i].count;
        search.vectors += input->msms[i].vector != NULL;
    }
    try_copies(&search);
    if (search.cost == INFINITY && input->budget < binding_limit(&input->limits))
        return fail(error, WMSM_ERROR_LIMIT,
                    "a window of %u bits does not fit the %" PRIu64
                    " bytes that the memory budget leaves",
                    smallest_window(variant), input->budget);
    if (search.cost == INFINITY)
        return fail(
            error, WMSM_ERROR_LIMIT,
            "the buckets of a window of %u bits fit neither the memory budget nor a binding "
            "of %" PRIu64 " bytes",
            smallest_window(variant), binding_limit(&input->limits));

    /* The largest chunk may have shrunk. */
    plan->first_chunk = MIN(plan->first_chunk, plan->max_chunk);
    plan->steady_chunk = MIN(plan->steady_chunk, plan->max_chunk);
    plan->segment_points = segment_points(variant->group, &input->limits, input->copies);
    if (input->streamed_point_bytes) plan->segment_points = plan->max_chunk;
    return WMSM_OK;
}
