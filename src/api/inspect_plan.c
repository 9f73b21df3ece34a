/* Plans for callers to read: the same ones that a GPU would be given. */
#include <wmsm/inspect.h>

#include <inttypes.h>
#include <stdlib.h>

#include "api/sized.h"
#include "base/integer.h"
#include "curve/registry.h"
#include "msm/plan/bases.h"
#include "msm/plan/plan.h"

enum { MOST_DISPATCHES = 1 << 17 };

struct wmsm_plan {
    wmsm_plan_summary summary;
    wmsm_plan_dispatch *dispatches;
    size_t capacity;
    /* The workspace, then the segments of resident bases: all alike but for the last. */
    wmsm_plan_buffer workspace[BUFFERS];
    uint32_t workspace_count;
    uint64_t segment_bytes, resident_bytes;
};

static wmsm_status record_submission(wmsm_plan *out, const struct steps *steps, wmsm_error *error) {
    wmsm_plan_summary *summary = &out->summary;
    TRY(steps->status);
    if (summary->dispatch_count + steps->count > MOST_DISPATCHES)
        return fail(error, WMSM_ERROR_LIMIT,
                    "the job can run, but its plan has over %d dispatches, too many to list",
                    MOST_DISPATCHES);
    if (summary->dispatch_count + steps->count > out->capacity) {
        const size_t capacity = 2 * out->capacity + MAX_STEPS;
        wmsm_plan_dispatch *grown = realloc(out->dispatches, capacity * sizeof *grown);
        if (!grown) return fail_memory(error);
        out->dispatches = grown;
        out->capacity = capacity;
    }
    for (const struct step *step = steps->steps; step < steps->steps + steps->count; step++)
        out->dispatches[summary->dispatch_count++] = (wmsm_plan_dispatch){
            sizeof(wmsm_plan_dispatch), kernel_workgroup_size(step->kernel, steps->limits),
            step->grid, summary->submissions, kernel_infos[step->kernel].name};
    summary->submissions++;
    return WMSM_OK;
}

static wmsm_status record_steps(wmsm_plan *out, const struct plan *plan, struct piece *pieces,
                                wmsm_error *error) {
    const struct plan_input *input = &plan->input;
    const struct load_plan stream = {
        input->variant,  input->limbs, point_layout_of_host(input->variant.group),
        WMSM_CHECK_NONE, false,        1};
    struct steps steps;
    for (struct pass pass = {0}; plan_next_pass(plan, &pass);) {
        uint64_t loaded = UINT64_MAX;
        for (struct chunk chunk = {0}; plan_next_chunk(plan, &pass, &chunk, pieces);) {
            if (input->streamed_point_bytes && chunk.segment != loaded) {
                const uint64_t left = pass.end_base - chunk.segment * plan->segment_points;
                steps_begin(&steps, &input->limits, error);
                load_steps(&stream, (uint32_t)MIN(left, plan->segment_points), 0, 0, &steps);
                TRY(record_submission(out, &steps, error));
                loaded = chunk.segment;
            }
            steps_begin(&steps, &input->limits, error);
            plan_chunk_steps(plan, &pass, &chunk, BUFFER_UPLOAD_0, &steps);
            TRY(record_submission(out, &steps, error));
        }
        steps_begin(&steps, &input->limits, error);
        plan_reduce_steps(plan, &pass, 0, &steps);
        TRY(record_submission(out, &steps, error));
    }
    return WMSM_OK;
}

static void record_shape(wmsm_plan *out, const struct plan *plan) {
    const struct plan_input *input = &plan->input;
    wmsm_plan_summary *summary = &out->summary;
    summary->accumulator = input->variant.accumulator;
    summary->field = input->variant.field;
    summary->coop_g = input->variant.coop_g;
    summary->stream_s = input->variant.stream_s;
    summary->window = plan_window(plan);
    summary->windows = plan->windows.count;
    summary->resident = !input->streamed_point_bytes;
    summary->total_bytes = out->resident_bytes;
    for (enum buffer buffer = 0; buffer < BUFFERS; buffer++) {
        const uint64_t bytes = plan->bytes[buffer];
        const bool upload = buffer >= BUFFER_UPLOAD_0 && buffer <= BUFFER_UPLOAD_2;
        const bool mapped = buffer == BUFFER_RESULTS || (upload && !plan->fetches);
        const uint64_t bound =
            buffer == BUFFER_PARAMS ? sizeof(uint32_t) * STEP_PARAMS_WORDS : bytes;
        if (bytes)
            out->workspace[out->workspace_count++] = (wmsm_plan_buffer){
                sizeof(wmsm_plan_buffer), 0, bytes, mapped ? 0 : bound, buffer_name(buffer)};
        summary->total_bytes += bytes;
    }
    out->segment_bytes = plan->segment_points * input->copies * base_bytes(input->variant.group);
    summary->buffer_count =
        out->workspace_count + (uint32_t)divide_up(out->resident_bytes, out->segment_bytes);
}

/* All of the planner's input but the MSMs. */
static wmsm_status describe_input(wmsm_plan *out, const wmsm_plan_query *query, struct limbs *limbs,
                                  struct plan_input *input, wmsm_error *error) {
    const struct group *group = group_find(query->curve);
    if (!group) return fail(error, WMSM_ERROR_ARGUMENT, "unknown curve %d", (int)query->curve);
    wmsm_adapter adapter;
    wmsm_tuning tuning;
    TRY(limits_mode_check(query->limits, error));
    TRY(SIZED_READ(wmsm_adapter, &adapter, query->adapter, error));
    TRY(SIZED_READ(wmsm_tuning, &tuning, query->tuning, error));
    /* An adapter known by name alone is taken to have the features that the tuning asks for. */
    const bool named_only = !adapter.limits.max_buffer_size;
    if (named_only && query->limits == WMSM_LIMITS_ADAPTER)
        return fail(error, WMSM_ERROR_ARGUMENT, "the adapter's own limits are not known");
    if (named_only && tuning.field == WMSM_FIELD_WIDE) adapter.int64 = 1;
    adapter = adapter_restrict(&adapter, query->limits);

    *input = (struct plan_input){.limbs = limbs, .limits = adapter.limits, .density = 1};
    TRY(variant_choose(group, &adapter, &tuning, &input->variant, error));
    TRY(group_limbs(group, input->variant.field, limbs, error));
    const struct profile *profile = profile_find(&adapter);
    input->additions =
        SUBMISSION_MS * profile->additions_per_ms / variant_addition_cost(&input->variant);
    input->in_subgroup = group->prime_order || query->in_subgroup;
    input->kernels_read_uploads =
        profile->kernels_read_uploads && query->limits == WMSM_LIMITS_ADAPTER;
    input->copies = MAX(query->precompute, 1);
    input->budget = query->max_memory ? query->max_memory : UINT64_MAX;
    out->summary.reason = variant_reason(&input->variant, &adapter, &tuning);

    const uint64_t bases = query->count * input->copies * base_bytes(group);
    if (bases_fit(bases, input->budget)) {
        out->resident_bytes = bases;
        input->budget -= bases;
    } else {
        input->copies = 1;
        input->streamed_point_bytes = (uint32_t)group_host_point_bytes(group);
    }
    return WMSM_OK;
}

static wmsm_status make(wmsm_plan *out, const wmsm_plan_query *query, struct msm_terms *msms,
                        struct piece *pieces, wmsm_error *error) {
    struct limbs limbs;
    struct plan_input input;
    struct plan plan;
    TRY(describe_input(out, query, &limbs, &input, error));
    for (uint32_t i = 0; i < query->batch; i++) msms[i].count = query->count;
    input.msms = msms;
    input.msm_count = query->batch;
    TRY(plan_make(&input, &plan, error));
    record_shape(out, &plan);
    return record_steps(out, &plan, pieces, error);
}

wmsm_status wmsm_plan_create(const wmsm_plan_query *query, wmsm_plan **plan, wmsm_error *error) {
    REQUIRE(query, error);
    REQUIRE(plan, error);
    *plan = NULL;
    wmsm_plan_query whole;
    TRY(SIZED_READ(wmsm_plan_query, &whole, query, error));
    whole.batch = MAX(whole.batch, 1);
    if (whole.batch > WMSM_MAX_BATCH || whole.count > WMSM_MAX_COUNT / whole.batch)
        return fail(error, WMSM_ERROR_LIMIT,
                    "%u MSMs of %" PRIu64 " terms exceed the limits of %u MSMs and %" PRIu64
                    " terms",
                    whole.batch, whole.count, WMSM_MAX_BATCH, WMSM_MAX_COUNT);
    if (whole.precompute > WMSM_MAX_PRECOMPUTE)
        return fail(error, WMSM_ERROR_LIMIT, "precompute is %u; it must be at most %d",
                    whole.precompute, WMSM_MAX_PRECOMPUTE);

    wmsm_plan *made = calloc(1, sizeof *made);
    struct msm_terms *msms = calloc(whole.batch, sizeof *msms);
    struct piece *pieces = calloc(whole.batch, sizeof *pieces);
    wmsm_status status = WMSM_OK;
    if (made && msms && pieces)
        status = make(made, &whole, msms, pieces, error);
    else
        status = fail_memory(error);
    free(msms);
    free(pieces);
    if (status == WMSM_OK)
        *plan = made;
    else
        wmsm_plan_destroy(made);
    return status;
}

wmsm_status wmsm_plan_summarize(const wmsm_plan *plan, wmsm_plan_summary *summary,
                                wmsm_error *error) {
    REQUIRE(plan, error);
    return SIZED_WRITE(wmsm_plan_summary, summary, &plan->summary, error);
}

wmsm_status wmsm_plan_get_dispatch(const wmsm_plan *plan, uint32_t index,
                                   wmsm_plan_dispatch *dispatch, wmsm_error *error) {
    REQUIRE(plan, error);
    if (index >= plan->summary.dispatch_count)
        return fail(error, WMSM_ERROR_ARGUMENT, "the plan has no dispatch %u", index);
    return SIZED_WRITE(wmsm_plan_dispatch, dispatch, &plan->dispatches[index], error);
}

wmsm_status wmsm_plan_get_buffer(const wmsm_plan *plan, uint32_t index, wmsm_plan_buffer *buffer,
                                 wmsm_error *error) {
    REQUIRE(plan, error);
    if (index >= plan->summary.buffer_count)
        return fail(error, WMSM_ERROR_ARGUMENT, "the plan has no buffer %u", index);
    if (index < plan->workspace_count)
        return SIZED_WRITE(wmsm_plan_buffer, buffer, &plan->workspace[index], error);
    const uint64_t before = (index - plan->workspace_count) * plan->segment_bytes;
    const uint64_t bytes = MIN(plan->segment_bytes, plan->resident_bytes - before);
    const wmsm_plan_buffer segment = {sizeof segment, 0, bytes, bytes, buffer_name(BUFFER_BASES)};
    return SIZED_WRITE(wmsm_plan_buffer, buffer, &segment, error);
}

void wmsm_plan_destroy(wmsm_plan *plan) {
    if (plan) free(plan->dispatches);
    free(plan);
}
