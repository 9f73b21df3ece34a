#include "groth16/gpu/matrix.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "gpu/limits.h"
#include "gpu/upload.h"
#include "groth16/gpu/kernels.h"
#include "groth16/gpu/params.h"

enum {
    BLOCK_TERMS = 1 << 22, /* about 100 ms on a phone */
    UPLOAD_BYTES = 4 << 20,
    ITEMS_ALIGN = 96, /* bytes that hold a whole number of coefficients, rows and terms */
};

/* A lane sums at most 16 terms, except in the last class, whose team is a whole workgroup. */
static const struct row_class {
    uint32_t most_terms, team;
} classes[ROW_CLASSES] = {{8, 1}, {128, 8}, {UINT32_MAX, UINT32_MAX}};

/* A vector to fill, and its bytes on the host. */
struct matrix_part {
    const struct gpu_vector *vector;
    const void *bytes;
};

struct matrix_task {
    struct task task;
    struct gpu *gpu;
    const struct matrix *host;
    struct gpu_matrix made, *result;
    struct gpu_row *rows; /* of all blocks */
    struct run run;
    bool begun;
    size_t parts_done;
    uint64_t items_done;
};

static uint32_t terms_before(const struct matrix *host, uint32_t constraint) {
    return host->starts[2 * (size_t)constraint];
}

/* At least one constraint, however long. */
static uint32_t block_end(const struct matrix_task *self, uint32_t first) {
    const uint64_t items = MIN(self->made.segment_items, self->made.domain);
    const uint32_t segment_end = (uint32_t)round_up(first + 1, items);
    uint32_t end = first + 1;
    while (end < segment_end &&
           terms_before(self->host, end + 1) - terms_before(self->host, first) <= BLOCK_TERMS)
        end++;
    return end;
}

static unsigned run_of(const struct matrix *host, uint32_t row) {
    const uint32_t length = host->starts[row + 1] - host->starts[row];
    unsigned fitting = 0;
    while (length > classes[fitting].most_terms) fitting++;
    return 2 * fitting + row % 2;
}

/* A counting sort of the block's rows into their runs. */
static void sort_rows(struct matrix_task *self, struct matrix_block *block) {
    const struct matrix *host = self->host;
    const uint32_t first = 2 * block->first_constraint, end = first + 2 * block->constraint_count;
    for (uint32_t row = first; row < end; row++) block->run_starts[run_of(host, row) + 1]++;
    for (unsigned run = 0; run < ROW_RUNS; run++)
        block->run_starts[run + 1] += block->run_starts[run];

    uint32_t next[ROW_RUNS];
    memcpy(next, block->run_starts, sizeof next);
    for (uint32_t row = first; row < end; row++) {
        const uint64_t place = (uint64_t)(row % 2) * self->made.domain + row / 2;
        self->rows[first + next[run_of(host, row)]++] = (struct gpu_row){
            (uint32_t)(place % self->made.segment_items), host->starts[row] - host->starts[first],
            host->starts[row + 1] - host->starts[first]};
    }
}

/* One binding, which is never empty. */
static wmsm_status create_array(struct matrix_task *self, const char *name, uint64_t count,
                                uint32_t item_bytes, struct gpu_vector **array, wmsm_error *error) {
    const uint64_t limit = binding_limit(gpu_limits(self->gpu));
    if (count * item_bytes > limit)
        return fail(error, WMSM_ERROR_LIMIT,
                    "the key's %s take %" PRIu64 " bytes, and a binding holds %" PRIu64, name,
                    count * item_bytes, limit);
    TRY(vector_create(&self->gpu->memory, name, MAX(count, 1), item_bytes, MAX(count, 1), array,
                      error));
    (*array)->count = count;
    return WMSM_OK;
}

static wmsm_status allocate(struct matrix_task *self, wmsm_error *error) {
    const struct matrix *host = self->host;
    struct gpu_matrix *made = &self->made;
    size_t blocks = 0;
    for (uint32_t first = 0; first < made->domain; first = block_end(self, first)) blocks++;
    made->blocks = calloc(MAX(blocks, 1), sizeof *made->blocks);
    self->rows = calloc(host->row_count, sizeof *self->rows);
    if (!made->blocks || !self->rows) return fail_memory(error);

    TRY(create_array(self, "coefficients", host->coefficient_count, SCALAR_BYTES,
                     &made->coefficients, error));
    uint64_t largest = (uint64_t)host->coefficient_count * SCALAR_BYTES;
    for (uint32_t first = 0, end; first < made->domain; first = end) {
        end = block_end(self, first);
        struct matrix_block *block = &made->blocks[made->block_count++];
        block->first_constraint = first;
        block->constraint_count = end - first;
        sort_rows(self, block);
        TRY(create_array(self, "rows", 2 * (uint64_t)(end - first), sizeof(struct gpu_row),
                         &block->rows, error));
        TRY(create_array(self, "terms", terms_before(host, end) - terms_before(host, first),
                         sizeof(struct matrix_term), &block->terms, error));
        largest = MAX(largest, MAX(block->rows->segments->bytes, block->terms->segments->bytes));
    }
    const uint64_t room = MIN(UPLOAD_BYTES, memory_available(&self->gpu->memory) / 4);
    struct run_needs needs = {.uploads = 2,
                              .upload_bytes = round_up(MAX(MIN(largest, room), 1), ITEMS_ALIGN)};
    const uint64_t bytes = matrix_bytes(host) + (uint64_t)host->row_count * sizeof(struct gpu_row);
    needs.marks = bytes / needs.upload_bytes + 1 + 2 * blocks;
    return run_open(&self->run, self->gpu, &needs, error);
}

/* The coefficients, and then each block's rows and terms. */
static struct matrix_part part_at(const struct matrix_task *self, size_t index) {
    if (index == 0) return (struct matrix_part){self->made.coefficients, self->host->coefficients};
    const struct matrix_block *block = &self->made.blocks[(index - 1) / 2];
    if (index % 2)
        return (struct matrix_part){block->rows, self->rows + 2 * (size_t)block->first_constraint};
    const uint32_t skipped = terms_before(self->host, block->first_constraint);
    return (struct matrix_part){block->terms,
                                block->terms->count ? self->host->terms + skipped : NULL};
}

static wmsm_status write_part(const void *argument, uint64_t first, size_t count, void *out,
                              wmsm_error *error) {
    (void)error;
    const struct matrix_part *part = argument;
    const size_t bytes = part->vector->item_bytes;
    memcpy(out, (const uint8_t *)part->bytes + first * bytes, count * bytes);
    return WMSM_OK;
}

static wmsm_status step(struct task *task, wmsm_error *error) {
    struct matrix_task *self = (struct matrix_task *)task;
    const size_t parts = 1 + 2 * self->made.block_count;
    if (!self->begun) {
        for (size_t i = 0; i < parts; i++)
            TRY(vector_confirm((struct gpu_vector *)part_at(self, i).vector, error));
        TRY(run_confirm(&self->run, error));
        TRY(run_begin(&self->run, NULL, error));
        self->begun = true;
    }
    for (; self->parts_done < parts; self->parts_done++, self->items_done = 0) {
        const struct matrix_part part = part_at(self, self->parts_done);
        const struct item_source source = {write_part, &part, part.vector->item_bytes};
        TRY(upload_vector(&self->run, &source, part.vector, &self->items_done, part.vector->count,
                          error));
    }
    if (!task->submitted) TRY(run_finish(&self->run, WMSM_STAGE_UPLOAD, NULL, 0, error));
    task->submitted = true;
    TRY(run_read(&self->run, NULL, NULL, error));
    run_done_reading(&self->run);
    *self->result = self->made;
    self->made = (struct gpu_matrix){0};
    return WMSM_OK;
}

static void destroy(struct task *task) {
    struct matrix_task *self = (struct matrix_task *)task;
    run_close(&self->run);
    gpu_matrix_release(&self->made);
    free(self->rows);
    free(self);
}

wmsm_status gpu_matrix_start(struct gpu *gpu, const struct matrix *matrix, uint64_t segment_items,
                             struct gpu_matrix *resident, struct task **task, wmsm_error *error) {
    struct matrix_task *self = calloc(1, sizeof *self);
    if (!self) return fail_memory(error);
    self->task = (struct task){.step = step, .destroy = destroy};
    self->gpu = gpu;
    self->host = matrix;
    self->made =
        (struct gpu_matrix){.domain = matrix->row_count / 2, .segment_items = segment_items};
    self->result = resident;
    const wmsm_status status = allocate(self, error);
    if (status == WMSM_OK)
        *task = &self->task;
    else
        destroy(&self->task);
    return status;
}

void gpu_matrix_release(struct gpu_matrix *matrix) {
    for (size_t i = 0; i < matrix->block_count; i++) {
        vector_release(&matrix->blocks[i].rows);
        vector_release(&matrix->blocks[i].terms);
    }
    vector_release(&matrix->coefficients);
    free(matrix->blocks);
    *matrix = (struct gpu_matrix){0};
}

/* Over one segment of the signals. Where A's and B's values share a buffer, so does a dispatch. */
static void record_block(const struct gpu_matrix *matrix, const struct matrix_block *block,
                         struct run *run, const struct pipeline *kernel, uint64_t first_signal,
                         struct vector_range signals, const struct gpu_vector *values) {
    const struct buffer *targets[2];
    for (uint64_t side = 0; side < 2; side++)
        targets[side] =
            vector_range_at(values, side * matrix->domain + block->first_constraint, 1).segment;
    const unsigned together = targets[0] == targets[1] ? 2 : 1;

    for (unsigned i = 0; i < ROW_RUNS; i += together) {
        const uint32_t first = block->run_starts[i],
                       count = block->run_starts[i + together] - first;
        const uint32_t team = MIN(classes[i / 2].team, kernel->shader.workgroup_size);
        if (count == 0) continue;
        const struct rows_params params = {.first_row = first,
                                           .row_count = count,
                                           .team = team,
                                           .team_bits = log2_up(team),
                                           .first_signal = (uint32_t)first_signal,
                                           .signal_count = (uint32_t)signals.count};
        struct dispatch dispatch = {
            .pipeline = kernel,
            .stage = WMSM_STAGE_ROWS,
            .threads = (uint64_t)count * team,
            .buffers = {block->rows->segments, block->terms->segments,
                        matrix->coefficients->segments, signals.segment, targets[i % 2]},
        };
        memcpy(dispatch.params, &params, sizeof params);
        run_dispatch(run, &dispatch);
    }
}

wmsm_status gpu_matrix_record(const struct gpu_matrix *matrix, struct run *run,
                              const struct pipeline *rows_kernel, const struct gpu_vector *signals,
                              const struct gpu_vector *values, wmsm_error *error) {
    for (size_t i = 0; i < matrix->block_count; i++) {
        if (i > 0) TRY(run_submit(run, error));
        for (uint64_t first = 0; first < signals->count; first += signals->segment_items)
            record_block(matrix, &matrix->blocks[i], run, rows_kernel, first,
                         vector_range_at(signals, first, signals->count - first), values);
    }
    return WMSM_OK;
}
