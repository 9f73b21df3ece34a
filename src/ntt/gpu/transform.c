#include "ntt/gpu/transform.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "ntt/kernels/kernels.h"
#include "ntt/kernels/params.h"
#include "ntt/plan.h"

enum { MOST_KEPT = 8, PRODUCTS_AN_ADDITION = 10 };
enum { TABLES, GATHERED, OWN_BUFFERS };

struct gpu_transform {
    struct resident resident; /* attached while it is closed and kept */
    struct gpu *gpu;
    struct ntt_plan plan;
    struct shader shaders[NTT_KERNELS];
    const struct pipeline *pipelines[NTT_KERNELS];
    struct buffer buffers[OWN_BUFFERS];
    bool tables_written;
};

static void discard(struct resident *resident) {
    struct gpu_transform *self = (struct gpu_transform *)resident;
    gpu_detach(resident);
    buffers_return(&self->gpu->memory, self->buffers, OWN_BUFFERS);
    free(self);
}

static struct gpu_transform *take_kept(struct gpu *gpu, const struct transform *transform,
                                       wmsm_field layout, uint64_t segment_items) {
    for (struct resident *resident = gpu->residents; resident; resident = resident->next) {
        struct gpu_transform *kept = (struct gpu_transform *)resident;
        if (resident->evict == discard && transform_equals(&kept->plan.transform, transform) &&
            kept->plan.limbs.layout == layout && kept->plan.log_segment == log2_up(segment_items)) {
            gpu_detach(resident);
            return kept;
        }
    }
    return NULL;
}

static size_t tables_bytes(const struct ntt_plan *plan) {
    return (size_t)plan->entries * entry_bytes(&plan->limbs);
}

wmsm_status gpu_transform_open(struct gpu *gpu, const struct transform *transform,
                               wmsm_field layout, uint64_t segment_items,
                               struct gpu_transform **opened, wmsm_error *error) {
    struct gpu_transform *self = take_kept(gpu, transform, layout, segment_items);
    wmsm_status status = WMSM_OK;
    if (!self) {
        self = calloc(1, sizeof *self);
        if (!self) return fail_memory(error);
        self->resident.evict = discard;
        self->gpu = gpu;
        ntt_shaders(gpu_limits(gpu), transform->field, layout, self->shaders);
        status = ntt_plan_make(transform, layout, self->shaders[NTT_PASS].workgroup_size,
                               segment_items, &self->plan, error);
        const struct buffer_need need = {"ntt tables", BUFFER_STORAGE, tables_bytes(&self->plan)};
        if (status == WMSM_OK)
            status = buffers_borrow(&gpu->memory, &need, 1, &self->buffers[TABLES], error);
    }
    if (status == WMSM_OK && ntt_plan_is_segmented(&self->plan)) {
        const struct buffer_need need = {"ntt gathered", BUFFER_STORAGE,
                                         segment_items * SCALAR_BYTES};
        status = buffers_borrow(&gpu->memory, &need, 1, &self->buffers[GATHERED], error);
    }
    if (status == WMSM_OK)
        *opened = self;
    else
        discard(&self->resident);
    return status;
}

void gpu_transform_close(struct gpu_transform **transform) {
    struct gpu_transform *self = *transform;
    if (!self) return;
    *transform = NULL;
    struct gpu *gpu = self->gpu;
    if (!self->tables_written || gpu->memory.budget != UINT64_MAX) {
        discard(&self->resident);
        return;
    }
    buffers_return(&gpu->memory, &self->buffers[GATHERED], 1);
    gpu_attach(gpu, &self->resident);

    /* Residents are listed newest first. */
    unsigned kept = 0;
    struct resident *resident = gpu->residents;
    while (resident && (resident->evict != discard || ++kept <= MOST_KEPT))
        resident = resident->next;
    if (resident) discard(resident);
}

wmsm_status gpu_transform_ready(struct gpu_transform *transform, wmsm_error *error) {
    struct gpu *gpu = transform->gpu;
    TRY(pipelines_get(&gpu->pipelines, transform->shaders, NTT_KERNELS, transform->pipelines,
                      error));
    TRY(buffers_confirm(&gpu->memory, transform->buffers, OWN_BUFFERS, error));
    if (transform->tables_written) return WMSM_OK;

    const size_t bytes = tables_bytes(&transform->plan);
    void *entries = calloc(1, bytes);
    if (!entries) return fail_memory(error);
    ntt_plan_write_tables(&transform->plan, entries, entry_bytes(&transform->plan.limbs));
    const wmsm_status status = gpu->device->ops->write(
        gpu->device, transform->buffers[TABLES].handle, 0, entries, bytes, error);
    free(entries);
    transform->tables_written = status == WMSM_OK;
    return status;
}

struct recording {
    const struct gpu_transform *transform;
    struct run *run;
    wmsm_stage stage;
    double products; /* recorded and not yet submitted */
};

/* What reverses the low `bits` bits of an index, as a multiplier before reverseBits. */
static uint32_t mirror_of(unsigned bits) { return (uint32_t)((uint64_t)1 << (32 - bits)); }

static struct powers_params powers_params_of(const struct power_table *table) {
    if (!table->exists) return (struct powers_params){0};
    return (struct powers_params){
        .parts = table->low_bits ? 2 : 1,
        .high = table->first_entry,
        .low = table->first_entry + table_high_entries(table),
        .low_bits = table->low_bits,
        .low_mask = (1U << table->low_bits) - 1,
    };
}

static struct side_params side_params_of(const struct ntt_plan *plan, const struct ntt_pass *pass,
                                         bool reversed) {
    unsigned inner_bits =
        reversed ? pass->done : plan->transform.log_count - pass->done - pass->levels;
    if (pass->across_segments) inner_bits = plan->log_segment - pass->levels;
    return (struct side_params){.inner_mask = (1U << inner_bits) - 1, .reversed = reversed};
}

/* One pass over the first `count` values of a buffer. The lines in the buffers before it hold
 * `first` values. */
static wmsm_status record_lines(struct recording *recording, const struct ntt_pass *pass,
                                bool input_reversed, const struct buffer *source,
                                const struct buffer *target, uint64_t first, uint64_t count,
                                wmsm_error *error) {
    const struct gpu_transform *self = recording->transform;
    const struct ntt_plan *plan = &self->plan;
    const unsigned line_bits = plan->transform.log_count - pass->levels;
    const uint32_t rows = 1U << pass->levels, lanes_a_line = MAX(1, rows / 2);
    const uint32_t group_lines = self->shaders[NTT_PASS].workgroup_size / lanes_a_line;
    struct pass_params params = {
        .input = side_params_of(plan, pass, input_reversed),
        .output = side_params_of(plan, pass, !plan->transform.output_reversed),
        .before = powers_params_of(&pass->tables[TABLE_BEFORE]),
        .after = powers_params_of(&pass->tables[TABLE_AFTER]),
        .line_offset = (uint32_t)(first >> pass->levels),
        .line_mask = (1U << line_bits) - 1,
        .line_mirror = mirror_of(line_bits),
        .levels = pass->levels,
        .rows = rows,
        .row_mirror = mirror_of(pass->levels),
        .group_lines = group_lines,
        .group_line_bits = log2_up(group_lines),
        .frequency_mask = (1U << pass->done) - 1,
        .twiddles = pass->tables[TABLE_TWIDDLES].first_entry,
        .in_place = source == target,
    };
    /* A buffer cannot be bound both for reading and for writing, so the tables stand in. */
    struct dispatch dispatch = {
        .pipeline = self->pipelines[NTT_PASS],
        .stage = recording->stage,
        .buffers = {&self->buffers[TABLES], source == target ? &self->buffers[TABLES] : source,
                    target},
    };

    const double allowed = PRODUCTS_AN_ADDITION * gpu_submission_additions(self->gpu);
    const double line_products = rows * pass_products(pass);
    const uint64_t lines = count >> pass->levels;
    /* Past one axis a grid is folded and rounded up, and here a spare workgroup costs as much as
     * any. */
    const uint64_t most_groups =
        (uint64_t)1 << bit_length(gpu_limits(self->gpu)->max_workgroups_per_dimension / 2);
    const uint64_t most_lines =
        group_lines * MIN(most_groups, (uint64_t)(allowed / line_products) / group_lines + 1);
    for (; params.first_line < lines; params.first_line = params.end_line) {
        const uint32_t taken = (uint32_t)MIN(most_lines, lines - params.first_line);
        if (recording->products > 0 && recording->products + taken * line_products > allowed) {
            TRY(run_submit(recording->run, error));
            recording->products = 0;
        }
        recording->products += taken * line_products;
        params.end_line = params.first_line + taken;
        dispatch.threads = (uint64_t)taken * lanes_a_line;
        memcpy(dispatch.params, &params, sizeof params);
        run_dispatch(recording->run, &dispatch);
    }
    return WMSM_OK;
}

/* A pass whose rows are the segments of one transform. Copies bring the same slice of each into one
 * buffer, and take them back. */
static wmsm_status record_across(struct recording *recording, const struct ntt_pass *pass,
                                 const struct buffer *sources, const struct buffer *targets,
                                 wmsm_error *error) {
    const struct ntt_plan *plan = &recording->transform->plan;
    const struct buffer *gathered = &recording->transform->buffers[GATHERED];
    const uint64_t segments = 1U << pass->levels, items = (uint64_t)1 << plan->log_segment;
    const uint64_t bytes = items / segments * SCALAR_BYTES;
    for (uint64_t slice = 0; slice < segments; slice++) {
        for (uint64_t i = 0; i < segments; i++)
            run_copy(recording->run, recording->stage, &sources[i], slice * bytes, gathered,
                     i * bytes, bytes);
        TRY(record_lines(recording, pass, !plan->transform.output_reversed, gathered, gathered,
                         slice * items, items, error));
        for (uint64_t i = 0; i < segments; i++)
            run_copy(recording->run, recording->stage, gathered, i * bytes, &targets[i],
                     slice * bytes, bytes);
    }
    /* The values may be secret, and their owner knows nothing of this buffer. */
    run_clear(recording->run, recording->stage, gathered, 0, segments * bytes);
    return WMSM_OK;
}

static void record_reversal(struct recording *recording, const struct buffer *sources,
                            const struct buffer *targets) {
    const struct ntt_plan *plan = &recording->transform->plan;
    const unsigned bits = plan->transform.log_count - plan->log_segment;
    const unsigned middle_bits = plan->log_segment - bits;
    for (uint32_t from = 0; from < 1U << bits; from++) {
        for (uint32_t to = 0; to < 1U << bits; to++) {
            const struct reverse_params params = {1U << middle_bits, mirror_of(middle_bits),
                                                  1U << bits, reverse_bits(to, bits),
                                                  reverse_bits(from, bits)};
            struct dispatch dispatch = {.pipeline = recording->transform->pipelines[NTT_REVERSE],
                                        .stage = recording->stage,
                                        .threads = params.middles,
                                        .buffers = {&sources[from], &targets[to]}};
            memcpy(dispatch.params, &params, sizeof params);
            run_dispatch(recording->run, &dispatch);
        }
    }
}

/* One transform that spans segments, or the transforms in one segment. */
static wmsm_status record_passes(struct recording *recording, const struct buffer *sources,
                                 const struct buffer *targets, uint64_t count, wmsm_error *error) {
    const struct ntt_plan *plan = &recording->transform->plan;
    const uint64_t items = (uint64_t)1 << plan->log_segment;
    const bool stored_reversed = !plan->transform.output_reversed;
    bool reversed = plan->transform.input_reversed;
    if (ntt_plan_is_segmented(plan) && reversed != stored_reversed) {
        record_reversal(recording, sources, targets);
        sources = targets;
        reversed = stored_reversed;
    }
    for (const struct ntt_pass *pass = plan->passes; pass < plan->passes + plan->pass_count;
         pass++) {
        if (pass->across_segments) TRY(record_across(recording, pass, sources, targets, error));
        for (uint64_t first = 0; first < count && !pass->across_segments; first += items)
            TRY(record_lines(recording, pass, reversed, &sources[first / items],
                             &targets[first / items], first, MIN(count, items), error));
        sources = targets;
        reversed = stored_reversed;
    }
    return WMSM_OK;
}

wmsm_status gpu_transform_record(struct gpu_transform *transform, struct run *run, wmsm_stage stage,
                                 const struct gpu_vector *source, const struct gpu_vector *target,
                                 uint64_t batch, wmsm_error *error) {
    const struct ntt_plan *plan = &transform->plan;
    const uint64_t total = batch << plan->transform.log_count;
    const uint64_t step = (uint64_t)1 << MAX(plan->transform.log_count, plan->log_segment);
    struct recording recording = {transform, run, stage, 0};
    for (uint64_t first = 0; first < total; first += step) {
        const size_t segment = (size_t)(first >> plan->log_segment);
        TRY(record_passes(&recording, &source->segments[segment], &target->segments[segment],
                          MIN(step, total - first), error));
    }
    return WMSM_OK;
}
