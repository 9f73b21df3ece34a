/* The operation that transforms a batch, on the CPU or on the context's first adapter. */
#include <stdlib.h>
#include <string.h>

#include "base/first_failure.h"
#include "ntt/cpu.h"
#include "ntt/forecast.h"
#include "ntt/gpu/task.h"
#include "ntt/jobs/jobs.h"
#include "ntt/kernels/kernels.h"
#include "ntt/selection.h"

enum {
    /* A batch from and to the host goes through the GPU in rounds of about this many values. */
    ROUND_VALUES = 1 << 22,
    DECODED_A_TASK = 1 << 12,
};

struct transform_job {
    wmsm_job job;
    struct transform_request request;
    uint64_t finished; /* transforms whose output is written; the CPU takes over from there */

    struct ntt_selection selection;
    struct task *task; /* a round, or a move of the input vector */
    uint64_t round;    /* the transforms in the running round, or 0 */
    struct gpu_vector *result;
    double stage_ms[WMSM_STAGE_SLOTS];

    uint8_t *values; /* the CPU's own memory, where it cannot work in the caller's */
};

static uint64_t values_in(const struct transform_request *request, uint64_t transforms) {
    return transforms << request->transform.log_count;
}

static wmsm_status decode(const void *argument, uint64_t first, size_t count, void *out,
                          wmsm_error *error) {
    const struct transform_request *request = argument;
    const uint64_t bad = first + residues_decode(&request->input, first, count, out);
    if (bad == first + count) return WMSM_OK;
    return scalars_fail_range(&request->input.layout, request->batch > 1 ? "transform" : NULL,
                              (uint32_t)(bad >> request->transform.log_count),
                              bad % values_in(request, 1), error);
}

static wmsm_status begin(wmsm_job *job, struct demand *demand, wmsm_error *error) {
    const struct transform_request *request = &((struct transform_job *)job)->request;
    const wmsm_vector *input = request->input_vector;
    if (input) TRY(scalar_vector_check(input, error));
    if (input && !input->host) {
        demand->device = WMSM_DEVICE_GPU;
        demand->reason = "its input is on the GPU";
    }
    demand->one_adapter = true;
    demand->work = (struct work){
        work_class_of(WORK_NTT, SCALAR_BYTES, 1, (double)values_in(request, request->batch)),
        ntt_cpu_ms(request->transform.log_count, (double)request->batch,
                   pool_size(job->context->pool))};
    return WMSM_OK;
}

/* On the GPU */

static wmsm_status likely_shaders(struct transform_job *self, const struct adapter *adapter,
                                  struct shader shaders[NTT_KERNELS], wmsm_error *error) {
    TRY(ntt_selection_prefer(&self->selection, adapter, error));
    ntt_shaders(&adapter->info.limits, self->selection.field, self->selection.layout, shaders);
    return WMSM_OK;
}

static wmsm_status gpu_forecast(wmsm_job *job, struct adapter *adapter, struct prospect *prospect,
                                wmsm_error *error) {
    /* The kernels have three call sites of a product, and an MSM's some thirty. */
    static const double COMPILE_COST = 0.1;
    struct transform_job *self = (struct transform_job *)job;
    const struct transform_request *request = &self->request;
    struct shader shaders[NTT_KERNELS];
    TRY(likely_shaders(self, adapter, shaders, error));
    const enum compile_state state =
        adapter->open ? pipelines_state(&adapter->gpu->pipelines, shaders, NTT_KERNELS)
                      : COMPILES_MISSING;
    if (state != COMPILES_ENDED)
        prospect->compiling_ms = router_compiling_ms(adapter->family, COMPILE_COST);
    prospect->compiling = state == COMPILES_RUNNING;
    const bool uploads = !request->input_vector || !request->input_vector->on_gpu;
    prospect->warm_ms =
        ntt_gpu_ms(adapter->family, request->transform.log_count, (double)request->batch,
                   (unsigned)(uploads + !request->output_vector));
    return WMSM_OK;
}

static void gpu_precompile(wmsm_job *job, struct adapter *adapter) {
    struct shader shaders[NTT_KERNELS];
    if (likely_shaders((struct transform_job *)job, adapter, shaders, NULL) == WMSM_OK)
        (void)pipelines_get(&adapter->gpu->pipelines, shaders, NTT_KERNELS, NULL, NULL);
}

static wmsm_status start_round(struct transform_job *self, struct gpu *gpu, wmsm_error *error) {
    const struct transform_request *request = &self->request;
    struct ntt_work work = {
        .transform = request->transform,
        .layout = self->selection.layout,
        .segment_items = vector_segment_items(gpu_limits(gpu), SCALAR_BYTES),
        .batch = request->batch - self->finished,
        .first = values_in(request, self->finished),
        .input = request->input_vector ? request->input_vector->on_gpu : NULL,
        .source = {decode, request, SCALAR_BYTES},
        .output = request->output_vector ? &self->result : NULL,
        .sink = residue_sink(&request->output),
    };
    if (!work.input && !work.output) {
        work.batch = MIN(work.batch, MAX(1, (uint64_t)ROUND_VALUES >> work.transform.log_count));
        /* The tables are smaller than the values of two transforms. */
        const uint64_t tables = values_in(request, 2) * MOST_ENTRY_BYTES;
        while (work.batch > 1 && ntt_work_bytes(&work) + tables > memory_available(&gpu->memory))
            work.batch /= 2;
    }
    if (self->finished == 0) TRY(gpu_take_times(gpu, NULL, error)); /* those of self-tests */
    TRY(ntt_task_start(gpu, &work, &self->task, error));
    self->round = work.batch;
    return WMSM_OK;
}

static wmsm_status gpu_step(wmsm_job *job, struct adapter *adapter, double *progress,
                            wmsm_error *error) {
    struct transform_job *self = (struct transform_job *)job;
    const struct transform_request *request = &self->request;
    TRY(ntt_selection_settle(&self->selection, adapter, error));
    if (request->input_vector)
        TRY(scalar_vector_upload(request->input_vector, adapter->gpu, &self->task, error));
    while (self->finished < request->batch) {
        if (!self->task) TRY(start_round(self, adapter->gpu, error));
        *progress = ((double)self->finished + self->task->progress * (double)self->round) /
                    (double)request->batch;
        TRY(task_advance(&self->task, error));
        self->finished += self->round;
    }
    return gpu_take_times(adapter->gpu, self->stage_ms, error);
}

static wmsm_status gpu_finish(wmsm_job *job, wmsm_error *error) {
    (void)error;
    struct transform_job *self = (struct transform_job *)job;
    if (self->result)
        scalar_vector_set_on_gpu(self->request.output_vector, job->context->adapters->gpu,
                                 &self->result);
    ntt_selection_report(&self->selection, job);
    if (job->context->options.time_stages)
        memcpy(job->report.stage_ms, self->stage_ms, sizeof self->stage_ms);
    return WMSM_OK;
}

static void gpu_stop(wmsm_job *job) {
    struct transform_job *self = (struct transform_job *)job;
    task_drop(&self->selection.test);
    task_drop(&self->task);
    vector_return(&self->result);
    if (self->request.output_vector) self->finished = 0;
}

/* On the CPU */

struct decoding {
    struct item_source source;
    uint64_t first, count;
    uint8_t *values;
    struct first_failure failure;
};

static void decode_block(void *argument, size_t task, unsigned worker) {
    (void)worker;
    struct decoding *decoding = argument;
    const uint64_t skipped = (uint64_t)task * DECODED_A_TASK;
    wmsm_error error;
    if (!failure_precedes(&decoding->failure, task) &&
        decoding->source.write(decoding->source.argument, decoding->first + skipped,
                               (size_t)MIN(DECODED_A_TASK, decoding->count - skipped),
                               decoding->values + skipped * SCALAR_BYTES, &error) != WMSM_OK)
        failure_record(&decoding->failure, task, &error);
}

static bool works_in_output(const struct transform_request *request) {
    const struct residue_target *output = &request->output;
    return !request->output_vector && output->layout.stride == SCALAR_BYTES &&
           !output->layout.big_endian && (uintptr_t)output->bytes % sizeof(uint64_t) == 0;
}

static wmsm_status cpu_step(wmsm_job *job, wmsm_error *error) {
    struct transform_job *self = (struct transform_job *)job;
    const struct transform_request *request = &self->request;
    struct pool *pool = job->context->pool;
    const uint64_t batch = request->batch - self->finished;
    if (batch == 0) return WMSM_OK;
    struct decoding decoding = {{decode, request, SCALAR_BYTES},
                                values_in(request, self->finished),
                                values_in(request, batch),
                                NULL,
                                NO_FAILURE};
    if (request->input_vector) {
        TRY(scalar_vector_fetch(request->input_vector, job, &self->task, error));
        decoding.source = scalars_source(request->input_vector->host);
    }
    if (!works_in_output(request)) TRY(scalars_allocate(decoding.count, &self->values, error));
    decoding.values =
        self->values ? self->values : request->output.bytes + decoding.first * SCALAR_BYTES;
    pool_run(pool, decode_block, &decoding, (size_t)divide_up(decoding.count, DECODED_A_TASK));
    TRY(failure_report(&decoding.failure, error));

    TRY(transform_cpu(&request->transform, decoding.values, (size_t)batch, pool, job_control(job),
                      error));

    const struct item_sink sink = residue_sink(&request->output);
    if (request->output_vector)
        scalar_vector_set_on_host(request->output_vector, &self->values);
    else if (self->values)
        sink_fill(&sink, pool, decoding.first, (size_t)decoding.count, SCALAR_BYTES, self->values);
    return WMSM_OK;
}

static void end(wmsm_job *job, wmsm_status status) {
    (void)status;
    struct transform_job *self = (struct transform_job *)job;
    task_drop(&self->task);
    free(self->values);
    if (self->request.input_vector) scalar_vector_spare_memory(self->request.input_vector);
}

static const struct operation transforming = {
    .begin = begin,
    .gpu_forecast = gpu_forecast,
    .gpu_precompile = gpu_precompile,
    .gpu_step = gpu_step,
    .gpu_finish = gpu_finish,
    .gpu_stop = gpu_stop,
    .cpu_step = cpu_step,
    .end = end,
};

wmsm_status transform_job_create(wmsm_context *context, const struct transform_request *request,
                                 wmsm_job **job, wmsm_error *error) {
    struct transform_job *self = job_create(context, &transforming, sizeof *self);
    if (!self) return fail_memory(error);
    self->request = *request;
    self->selection =
        (struct ntt_selection){.field = request->transform.field, .asked = request->layout};
    wmsm_vector *const vectors[] = {request->input_vector, request->output_vector};
    wmsm_status status = WMSM_OK;
    for (size_t i = 0; i < 2 && status == WMSM_OK; i++)
        if (vectors[i]) status = job_hold(&self->job, &vectors[i]->resource, "vectors", error);
    return job_hand_out(&self->job, status, job);
}
