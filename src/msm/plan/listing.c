#include "msm/plan/listing.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/integer.h"
#include "msm/plan/bases.h"
#include "msm/plan/planner.h"

enum { MOST_DISPATCHES = 1 << 17 };

struct lister {
    struct steps steps;
    wmsm_plan *out;
    const struct variant *variant;
    const wmsm_limits *limits;
    wmsm_status status; /* the first failure */
    wmsm_error *error;
};

static wmsm_status list_launch(struct lister *lister, const struct launch *launch) {
    wmsm_plan *out = lister->out;
    if (out->summary.dispatch_count == MOST_DISPATCHES)
        return fail(lister->error, WMSM_ERROR_LIMIT,
                    "the job can run, but its plan has over %d dispatches, too many to list",
                    MOST_DISPATCHES);
    if (out->summary.dispatch_count == out->capacity) {
        const size_t capacity = 2 * out->capacity + RUN_MAX_COMMANDS;
        wmsm_plan_dispatch *grown = realloc(out->dispatches, capacity * sizeof *grown);
        if (!grown) return fail_memory(lister->error);
        out->dispatches = grown;
        out->capacity = capacity;
    }
    const struct kernel *kernel = &kernel_infos[launch->kernel].kernel;
    wmsm_plan_dispatch *dispatch = &out->dispatches[out->summary.dispatch_count++];
    *dispatch = (wmsm_plan_dispatch){
        .size = sizeof *dispatch,
        .workgroup_size =
            variant_shader(lister->variant, launch->kernel, lister->limits).workgroup_size,
        .submission = out->summary.submissions,
        .kernel = kernel->name,
    };
    return dispatch_grid(lister->limits, kernel, dispatch->workgroup_size, launch->threads,
                         launch->rows, &dispatch->workgroups, lister->error);
}

static void add_launch(struct steps *steps, const struct launch *launch) {
    struct lister *lister = (struct lister *)steps;
    if (lister->status == WMSM_OK) lister->status = list_launch(lister, launch);
}

static wmsm_status end_submission(struct lister *lister) {
    lister->out->summary.submissions++;
    return lister->status;
}

static wmsm_status record_steps(wmsm_plan *out, const struct plan *plan, struct piece *pieces,
                                wmsm_error *error) {
    const struct plan_input *input = &plan->input;
    const struct load_plan stream = {
        input->variant,  input->limbs, point_layout_of_host(input->variant.group),
        WMSM_CHECK_NONE, false,        1};
    struct lister lister = {{.add = add_launch}, out,     &input->variant,
                            &input->limits,      WMSM_OK, error};
    for (struct pass pass = {0}; plan_next_pass(plan, &pass);) {
        uint64_t loaded = UINT64_MAX;
        for (struct chunk chunk = {0}; plan_next_chunk(plan, &pass, &chunk, pieces);) {
            if (input->streamed_point_bytes && chunk.segment != loaded) {
                const uint64_t left = pass.end_base - chunk.segment * plan->segment_points;
                load_steps(&stream, (uint32_t)MIN(left, plan->segment_points), 0, 0, &lister.steps);
                TRY(end_submission(&lister));
                loaded = chunk.segment;
            }
            plan_chunk_steps(plan, &pass, &chunk, pieces, BUFFER_UPLOAD_0, &lister.steps);
            TRY(end_submission(&lister));
        }
        plan_reduce_steps(plan, &pass, 0, &lister.steps);
        TRY(end_submission(&lister));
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
    summary->window = windows_widest(&plan->windows);
    summary->windows = plan->windows.count;
    summary->resident = !input->streamed_point_bytes;
    summary->total_bytes = out->resident_bytes;
    for (enum buffer_role buffer = 0; buffer < BUFFERS; buffer++) {
        const uint64_t bytes = plan->bytes[buffer];
        const bool upload = buffer >= BUFFER_UPLOAD_0 && buffer < BUFFER_INPUT;
        const bool mapped = buffer == BUFFER_RESULTS || (upload && !plan->fetches);
        const uint64_t bound = buffer == BUFFER_PARAMS ? DEVICE_PARAMS_BYTES : bytes;
        if (bytes)
            out->buffers[out->job_buffer_count++] = (wmsm_plan_buffer){
                sizeof(wmsm_plan_buffer), 0, bytes, mapped ? 0 : bound, role_infos[buffer].name};
        summary->total_bytes += bytes;
    }
    out->segment_bytes = plan->segment_points * input->copies * base_bytes(input->variant.group);
    summary->buffer_count =
        out->job_buffer_count + (uint32_t)divide_up(out->resident_bytes, out->segment_bytes);
}

/* Fills in the planner's input, except for the MSMs. */
static wmsm_status describe_input(wmsm_plan *out, const struct group *group,
                                  const wmsm_plan_query *query, struct limbs *limbs,
                                  struct plan_input *input, wmsm_error *error) {
    wmsm_adapter adapter = *query->adapter;
    const wmsm_tuning tuning = *query->tuning;
    /* An adapter known by name alone is taken to have the features that the tuning asks for. */
    const bool named_only = !adapter.limits.max_buffer_size;
    if (named_only && query->limits == WMSM_LIMITS_ADAPTER)
        return fail(error, WMSM_ERROR_ARGUMENT, "the adapter's own limits are not known");
    if (named_only && tuning.field == WMSM_FIELD_WIDE) adapter.int64 = 1;
    adapter = adapter_restrict(&adapter, query->limits);

    *input = (struct plan_input){
        .limbs = limbs, .limits = adapter.limits, .sample = uniform_sample(group)};
    TRY(variant_choose(group, &adapter, &tuning, &input->variant, error));
    TRY(group_limbs(group, input->variant.field, limbs, error));
    const struct family *family = family_find(&adapter);
    input->additions =
        SUBMISSION_MS * family->additions_per_ms / variant_addition_cost(&input->variant);
    input->in_subgroup = group->prime_order || query->in_subgroup;
    input->kernels_read_uploads =
        family->kernels_read_uploads && query->limits == WMSM_LIMITS_ADAPTER;
    input->copies = MAX(query->precompute, 1);
    if (!multiples_can_pay(&input->variant, query->count, input->copies)) input->copies = 1;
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

static wmsm_status make(wmsm_plan *out, const struct group *group, const wmsm_plan_query *query,
                        struct msm_terms *msms, struct piece *pieces, wmsm_error *error) {
    struct limbs limbs;
    struct plan_input input;
    struct plan plan;
    TRY(describe_input(out, group, query, &limbs, &input, error));
    for (uint32_t i = 0; i < query->batch; i++) msms[i].count = query->count;
    input.msms = msms;
    input.msm_count = query->batch;
    TRY(plan_make(&input, &plan, error));
    record_shape(out, &plan);
    return record_steps(out, &plan, pieces, error);
}

wmsm_status plan_list(wmsm_plan *plan, const struct group *group, const wmsm_plan_query *query,
                      wmsm_error *error) {
    struct msm_terms *msms = calloc(query->batch, sizeof *msms);
    struct piece *pieces = calloc(query->batch, sizeof *pieces);
    wmsm_status status = WMSM_OK;
    if (msms && pieces)
        status = make(plan, group, query, msms, pieces, error);
    else
        status = fail_memory(error);
    free(msms);
    free(pieces);
    return status;
}

wmsm_plan_buffer plan_listed_buffer(const wmsm_plan *plan, uint32_t index) {
    if (index < plan->job_buffer_count) return plan->buffers[index];
    const uint64_t before = (index - plan->job_buffer_count) * plan->segment_bytes;
    const uint64_t bytes = MIN(plan->segment_bytes, plan->resident_bytes - before);
    return (wmsm_plan_buffer){sizeof(wmsm_plan_buffer), 0, bytes, bytes, "bases"};
}
