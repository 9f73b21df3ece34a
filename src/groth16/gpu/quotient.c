#include "groth16/gpu/quotient.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "gpu/upload.h"
#include "groth16/gpu/kernels.h"
#include "groth16/gpu/params.h"
#include "groth16/witness.h"
#include "ntt/gpu/transform.h"

/* The GPU copies one upload buffer while the host fills the other. */
enum { MOST_UPLOAD_BYTES = 8 << 20 };

enum quotient_phase { OPENING, UPLOADING, READING, WIPING };

struct quotient_task {
    struct task task;
    struct gpu *gpu;
    struct quotient_work work;
    const struct pipeline *pipelines[PROVER_KERNELS];
    struct gpu_transform *transforms[3];
    struct run run;
    enum quotient_phase phase;
    uint64_t uploaded;
    unsigned uploads_wiped;
};

static field_element plain_power_of_two(const struct field *field, int exponent) {
    return field_power_of_two(field,
                              exponent - SCALAR_BITS); /* its Montgomery form is that power */
}

/* With R = 2^radix the kernels' radix, a coefficient v is stored as v 2^512. So a row's value comes
 * out times 2^(512 - radix). C w is made to match, and the extension takes that factor away. */
wmsm_status quotient_plan_make(struct gpu *gpu, const struct proving_key *key, wmsm_field layout,
                               struct quotient_plan *plan, wmsm_error *error) {
    const struct field *field = key->field;
    const struct limbs *limbs = NULL;
    TRY(pipelines_limbs(&gpu->pipelines, field, layout, 1, &limbs, error));
    const int radix = (int)limbs_radix_bits(limbs), surplus = 2 * SCALAR_BITS - radix;
    *plan = (struct quotient_plan){.key = key,
                                   .layout = layout,
                                   .transform_count = 2,
                                   .row_scale = plain_power_of_two(field, 2 * radix - surplus),
                                   .plain_scale = plain_power_of_two(field, 2 * radix)};
    transforms_of_extension(field, key->log_domain, key->root, key->shift, plan->transforms);
    plan->transforms[0].factor =
        field_product(field, plan->transforms[0].factor, field_power_of_two(field, -surplus));
    if (key->h_is_monomial)
        plan->transforms[plan->transform_count++] = key_coefficient_transform(key);
    return WMSM_OK;
}

static wmsm_status create_vectors(struct memory *memory, const struct proving_key *key,
                                  uint64_t segment_items, struct proof_vectors *vectors,
                                  wmsm_error *error) {
    TRY(vector_create(memory, "signals", key->signal_count, SCALAR_BYTES, segment_items,
                      &vectors->signals, error));
    TRY(vector_create(memory, "quotient", key->domain, SCALAR_BYTES, segment_items,
                      &vectors->quotient, error));
    return vector_create(memory, "row_values", 3 * (uint64_t)key->domain, SCALAR_BYTES,
                         segment_items, &vectors->values, error);
}

wmsm_status proof_vectors_create(struct gpu *gpu, const struct proving_key *key,
                                 uint64_t segment_items, struct proof_vectors *vectors,
                                 wmsm_error *error) {
    const wmsm_status status = create_vectors(&gpu->memory, key, segment_items, vectors, error);
    if (status != WMSM_OK) proof_vectors_return(vectors);
    return status;
}

void proof_vectors_return(struct proof_vectors *vectors) {
    vector_return(&vectors->signals);
    vector_return(&vectors->quotient);
    vector_return(&vectors->values);
}

/* out = scale a b, or scale a b - c if `subtracts`, where a, b and c are the thirds of `values`. */
static void record_products(struct quotient_task *self, const field_element *scale, bool subtracts,
                            const struct gpu_vector *out, uint64_t out_first) {
    const struct gpu_vector *values = self->work.vectors->values;
    const uint64_t domain = self->work.plan->key->domain;
    for (uint64_t done = 0; done < domain; done += values->segment_items) {
        const struct vector_range target = vector_range_at(out, out_first + done, domain - done);
        struct products_params params = {.firsts[3] = (uint32_t)target.first,
                                         .count = (uint32_t)target.count};
        struct dispatch dispatch = {.pipeline = self->pipelines[PROVER_PRODUCTS],
                                    .stage = subtracts ? WMSM_STAGE_QUOTIENT : WMSM_STAGE_ROWS,
                                    .threads = target.count,
                                    .buffers[3] = target.segment};
        for (uint64_t i = 0; i < 3; i++) {
            const struct vector_range operand = vector_range_at(values, i * domain + done, 1);
            const bool in_out = operand.segment == target.segment;
            params.firsts[i] = (uint32_t)operand.first;
            params.places[i] = in_out ? OPERAND_IN_OUT : OPERAND_APART;
            /* A binding that is not read still needs some buffer. */
            dispatch.buffers[i] = in_out ? self->work.vectors->signals->segments : operand.segment;
        }
        if (!subtracts) params.places[2] = OPERAND_ABSENT;
        memcpy(params.scale_low, scale->words, sizeof params.scale_low);
        memcpy(params.scale_high, scale->words + 2, sizeof params.scale_high);
        memcpy(dispatch.params, &params, sizeof params);
        run_dispatch(&self->run, &dispatch);
    }
}

static wmsm_status record(struct quotient_task *self, wmsm_error *error) {
    const struct quotient_plan *plan = self->work.plan;
    const struct proof_vectors *vectors = self->work.vectors;
    struct run *run = &self->run;
    TRY(gpu_matrix_record(self->work.matrix, run, self->pipelines[PROVER_ROWS], vectors->signals,
                          vectors->values, error));
    record_products(self, &plan->row_scale, false, vectors->values,
                    2 * (uint64_t)plan->key->domain);
    /* A transform keeps its own submissions short, but knows nothing of what came before it. */
    const bool is_long =
        (double)plan->key->domain * plan->key->log_domain > gpu_submission_additions(self->gpu);
    for (unsigned i = 0; i < plan->transform_count; i++) {
        const bool extends = i < 2;
        if (!extends) record_products(self, &plan->plain_scale, true, vectors->values, 0);
        if (is_long) TRY(run_submit(run, error));
        TRY(gpu_transform_record(self->transforms[i], run, WMSM_STAGE_QUOTIENT, vectors->values,
                                 extends ? vectors->values : vectors->quotient, extends ? 3 : 1,
                                 error));
    }
    if (plan->transform_count == 2)
        record_products(self, &plan->plain_scale, true, vectors->quotient, 0);

    if (!self->work.host_copy) return run_finish(run, WMSM_STAGE_QUOTIENT, NULL, 0, error);
    run_copy_items(run, WMSM_STAGE_QUOTIENT, vectors->quotient, 0, plan->key->domain,
                   run_scratch(run, 0), 0);
    return run_finish(run, WMSM_STAGE_QUOTIENT, run_scratch(run, 0),
                      (size_t)plan->key->domain * SCALAR_BYTES, error);
}

static wmsm_status write_signals(const void *argument, uint64_t first, size_t count, void *out,
                                 wmsm_error *error) {
    return signals_read(argument, first, count, out, error);
}

static wmsm_status borrow(struct quotient_task *self, wmsm_error *error) {
    const struct quotient_plan *plan = self->work.plan;
    for (unsigned i = 0; i < plan->transform_count; i++)
        TRY(gpu_transform_open(self->gpu, &plan->transforms[i], plan->layout,
                               self->work.matrix->segment_items, &self->transforms[i], error));

    const uint64_t bytes = (uint64_t)plan->key->signal_count * SCALAR_BYTES;
    const uint64_t room = MIN(MOST_UPLOAD_BYTES, memory_available(&self->gpu->memory) / 4);
    const uint64_t copied = self->work.host_copy ? (uint64_t)plan->key->domain * SCALAR_BYTES : 0;
    struct run_needs needs = {
        .scratch = &(struct buffer_need){"exported", BUFFER_STORAGE, copied},
        .scratch_count = 1,
        .uploads = bytes > room ? 2 : 1,
        .upload_bytes = round_up(MAX(MIN(bytes, room), 1), SCALAR_BYTES),
        .result_bytes = copied,
    };
    needs.marks = bytes / needs.upload_bytes + self->work.vectors->signals->segment_count;
    return run_open(&self->run, self->gpu, &needs, error);
}

static wmsm_status confirm(struct quotient_task *self, wmsm_error *error) {
    const struct quotient_plan *plan = self->work.plan;
    struct shader shaders[PROVER_KERNELS];
    prover_shaders(gpu_limits(self->gpu), plan->key->field, plan->layout, shaders);
    TRY(pipelines_get(&self->gpu->pipelines, shaders, PROVER_KERNELS, self->pipelines, error));
    for (unsigned i = 0; i < plan->transform_count; i++)
        TRY(gpu_transform_ready(self->transforms[i], error));
    TRY(vector_confirm(self->work.vectors->signals, error));
    TRY(vector_confirm(self->work.vectors->quotient, error));
    TRY(vector_confirm(self->work.vectors->values, error));
    return run_confirm(&self->run, error);
}

static void close_transforms(struct quotient_task *self) {
    for (size_t i = 0; i < COUNT_OF(self->transforms); i++)
        gpu_transform_close(&self->transforms[i]);
}

static wmsm_status step(struct task *task, wmsm_error *error) {
    struct quotient_task *self = (struct quotient_task *)task;
    struct proof_vectors *vectors = self->work.vectors;
    if (self->phase == OPENING) {
        TRY(confirm(self, error));
        TRY(run_begin(&self->run, NULL, error));
        self->phase = UPLOADING;
    }
    if (self->phase == UPLOADING) {
        const struct item_source source = {write_signals, self->work.witness, SCALAR_BYTES};
        TRY(upload_vector(&self->run, &source, vectors->signals, &self->uploaded,
                          vectors->signals->count, error));
        TRY(record(self, error));
        close_transforms(self);
        vector_return(&vectors->values);
        task->submitted = true;
        self->phase = READING;
    }
    if (self->phase == READING) {
        const void *quotient = NULL;
        TRY(run_read(&self->run, NULL, &quotient, error));
        if (self->work.host_copy) memcpy(self->work.host_copy, quotient, self->run.result_bytes);
        run_done_reading(&self->run);
        self->phase = WIPING;
    }
    return upload_wipe(&self->run, &self->uploads_wiped, error);
}

static void destroy(struct task *task) {
    struct quotient_task *self = (struct quotient_task *)task;
    if (self->phase != OPENING) upload_wipe_now(&self->run, self->uploads_wiped);
    run_close(&self->run);
    close_transforms(self);
    free(self);
}

wmsm_status quotient_start(struct gpu *gpu, const struct quotient_work *work, struct task **task,
                           wmsm_error *error) {
    struct quotient_task *self = calloc(1, sizeof *self);
    if (!self) return fail_memory(error);
    self->task = (struct task){.step = step, .destroy = destroy};
    self->gpu = gpu;
    self->work = *work;
    const wmsm_status status = borrow(self, error);
    if (status == WMSM_OK)
        *task = &self->task;
    else
        destroy(&self->task);
    return status;
}
