#include "groth16/jobs/prove.h"

#include "base/clock.h"
#include "base/first_failure.h"
#include "base/wipe.h"
#include "groth16/cpu.h"
#include "groth16/forecast.h"
#include "groth16/gpu/sums.h"

struct prove_job {
    wmsm_job job;
    struct prove_request request;

    /* Set by `begin`. */
    const struct proving_key *key;
    struct proof_layouts layouts;
    uint64_t *public_signals;
    struct query_densities densities; /* only under WMSM_DEVICE_AUTO */

    struct key_readiness readiness;
    struct task *task;
    bool is_blinded, is_summed, is_proven;
    struct proof proof;

    /* Secret, like the request's witness. */
    struct finish finish;
    struct proof_sums sums;
};

/* Adds the time since `*since` to a stage of the report, and starts the next. */
static void end_stage(wmsm_job *job, wmsm_stage stage, double *since) {
    const double now = clock_ms();
    if (job->context->options.time_stages) job->report.stage_ms[stage] += now - *since;
    *since = now;
}

static wmsm_status begin(wmsm_job *job, struct demand *demand, wmsm_error *error) {
    struct prove_job *self = (struct prove_job *)job;
    struct prove_request *request = &self->request;
    TRY(groth16_key_use(request->key, error));
    const struct proving_key *key = self->key = request->key->host;
    if (request->verifies && !key->can_verify)
        return fail(error, WMSM_ERROR_ARGUMENT,
                    "the key has no gamma and no IC, so its proofs need skip_verification");
    TRY(proof_layouts_resolve(key->g1, &request->point_encoding, &self->layouts, error));
    TRY(witness_open(&request->witness, key, job_control(job), error));
    self->public_signals = calloc((size_t)key->public_count + 1, SCALAR_BYTES);
    if (!self->public_signals) return fail_memory(error);
    TRY(signals_read(&request->witness.source, 1, key->public_count, self->public_signals, error));
    demand->one_adapter = self->readiness.is_timed = true;
    if (job->context->options.device != WMSM_DEVICE_AUTO) return WMSM_OK;
    self->densities = witness_densities(key, &request->witness.source);
    demand->work = proof_work(key, &self->densities, pool_size(job->context->pool));
    return WMSM_OK;
}

/* All that does not depend on the sums. */
static wmsm_status prepare(struct prove_job *self, wmsm_error *error) {
    if (self->is_blinded) return WMSM_OK;
    double since = clock_ms();
    TRY(finish_prepare(&self->finish, self->key, self->job.context->pool, self->public_signals,
                       self->request.verifies, error));
    end_stage(&self->job, WMSM_STAGE_BLINDING, &since);
    self->is_blinded = true;
    return WMSM_OK;
}

/* From the sums to a proof that has been checked. */
static wmsm_status assemble(struct prove_job *self, wmsm_error *error) {
    const struct proving_key *key = self->key;
    struct pool *pool = self->job.context->pool;
    double since = clock_ms();
    finish_assemble(&self->finish, key, pool, &self->sums, &self->proof);
    end_stage(&self->job, WMSM_STAGE_ASSEMBLY, &since);
    TRY(finish_check(&self->finish, key, pool, &self->proof, error));
    end_stage(&self->job, WMSM_STAGE_VERIFY, &since);
    self->is_proven = true;
    return WMSM_OK;
}

static wmsm_status write_results(const struct prove_job *self) {
    const struct prove_request *request = &self->request;
    const struct proving_key *key = self->key;
    points_encode(key->g1, &self->layouts.g1, self->proof.a, 1, request->a);
    points_encode(key->g2, &self->layouts.g2, self->proof.b, 1, request->b);
    points_encode(key->g1, &self->layouts.g1, self->proof.c, 1, request->c);
    if (request->public_signals)
        memcpy(request->public_signals, self->public_signals,
               (size_t)key->public_count * SCALAR_BYTES);
    return WMSM_OK;
}

/* `signals` has room for them, and then for three vectors of the domain. */
static wmsm_status sum_on_cpu(struct prove_job *self, uint64_t *signals, wmsm_error *error) {
    /* For progress: each stage's share of the time that is left, with a dense witness. */
    static const double quotient_share = 0.1, sum_shares[SUM_COUNT] = {0.15, 0.18, 0.55, 1};
    wmsm_job *job = &self->job;
    const struct proving_key *key = self->key;
    struct pool *pool = job->context->pool;
    const size_t words = (size_t)key->domain * SCALAR_WORDS;
    uint64_t *vectors = signals + (size_t)key->signal_count * SCALAR_WORDS;
    double since = clock_ms();

    TRY(signals_read(&self->request.witness.source, 0, key->signal_count, signals, error));
    end_stage(job, WMSM_STAGE_STAGING, &since);
    cpu_rows(pool, key, signals, 0, key->domain, vectors, vectors + words, vectors + 2 * words);
    end_stage(job, WMSM_STAGE_ROWS, &since);
    job_share_progress(job, quotient_share);
    TRY(cpu_quotient(pool, key, vectors, job_control(job), error));
    end_stage(job, WMSM_STAGE_QUOTIENT, &since);
    for (enum proof_sum which = 0; which < SUM_COUNT; which++) {
        job_share_progress(job, sum_shares[which]);
        TRY(cpu_sum(pool, key, signals, which, &self->sums, job_control(job), error));
    }
    end_stage(job, WMSM_STAGE_SUMS, &since);
    return WMSM_OK;
}

static wmsm_status prove_on_cpu(struct prove_job *self, wmsm_error *error) {
    TRY(prepare(self, error));
    const uint64_t bytes =
        (self->key->signal_count + 3 * (uint64_t)self->key->domain) * SCALAR_BYTES;
    uint64_t *signals = bytes == (size_t)bytes ? malloc((size_t)bytes) : NULL;
    if (!signals) return fail_memory(error);
    const wmsm_status status = sum_on_cpu(self, signals, error);
    wipe_and_free(signals, (size_t)bytes);
    return status == WMSM_OK ? assemble(self, error) : status;
}

static wmsm_status cpu_step(wmsm_job *job, wmsm_error *error) {
    struct prove_job *self = (struct prove_job *)job;
    if (!self->is_proven) TRY(prove_on_cpu(self, error));
    return write_results(self);
}

static wmsm_status gpu_forecast(wmsm_job *job, struct adapter *adapter, struct prospect *prospect,
                                wmsm_error *error) {
    const struct prove_job *self = (struct prove_job *)job;
    return gpu_key_forecast(self->request.key->gpu, adapter, &self->request.tuning,
                            &self->densities, prospect, error);
}

static void gpu_precompile(wmsm_job *job, struct adapter *adapter) {
    const struct prove_request *request = &((struct prove_job *)job)->request;
    gpu_key_precompile(request->key->gpu, adapter, &request->tuning);
}

static wmsm_status sum_on_gpu(struct prove_job *self, struct adapter *adapter, double *progress,
                              wmsm_error *error) {
    struct prove_request *request = &self->request;
    if (!self->task) {
        TRY(gpu_key_make_ready(request->key->gpu, adapter, &request->tuning, &self->readiness,
                               error));
        TRY(gpu_take_times(adapter->gpu, NULL, error)); /* those of self-tests and uploads */
        TRY(gpu_sums_start(request->key->gpu, adapter, &self->readiness, &request->witness.source,
                           &self->sums, &self->job.report.window, &self->task, error));
    }
    const wmsm_status status = task_advance(&self->task, error);
    if (status != WMSM_PENDING) return status;
    *progress = self->task->progress;
    if (self->task->submitted) TRY(prepare(self, error)); /* while the GPU works */
    return status;
}

static wmsm_status gpu_step(wmsm_job *job, struct adapter *adapter, double *progress,
                            wmsm_error *error) {
    struct prove_job *self = (struct prove_job *)job;
    while (!self->is_summed) {
        const wmsm_status status = sum_on_gpu(self, adapter, progress, error);
        if (status > WMSM_PENDING) task_drop(&self->task);
        if (key_readiness_retry(self->request.key->gpu, adapter->gpu, &self->readiness, status))
            continue;
        TRY(status);
        self->is_summed = true;
    }
    if (!job->context->options.time_stages) return WMSM_OK;
    double ms[WMSM_STAGE_SLOTS];
    TRY(gpu_take_times(adapter->gpu, ms, error));
    for (size_t stage = 0; stage < WMSM_STAGE_SLOTS; stage++)
        job->report.stage_ms[stage] += ms[stage];
    return WMSM_OK;
}

/* If the GPU's proof does not verify, the CPU's shows if the GPU or the witness is at fault. */
static wmsm_status gpu_finish(wmsm_job *job, wmsm_error *error) {
    struct prove_job *self = (struct prove_job *)job;
    TRY(prepare(self, error));
    if (assemble(self, error) != WMSM_OK) {
        if (self->request.key->caller_diagnoses)
            return fail(error, WMSM_ERROR_PROOF, "the GPU's proof did not verify");
        TRY(prove_on_cpu(self, error));
        return fail(error, WMSM_ERROR_DEVICE, "the GPU's proof did not verify, and the CPU's did");
    }
    gpu_key_report(self->request.key->gpu, &self->readiness, job);
    gpu_key_count_proof(self->request.key->gpu, job->context->adapters->gpu, &self->readiness);
    return write_results(self);
}

static void gpu_stop(wmsm_job *job) {
    struct prove_job *self = (struct prove_job *)job;
    task_drop(&self->task);
    key_readiness_stop(&self->readiness);
}

static void end(wmsm_job *job, wmsm_status status) {
    struct prove_job *self = (struct prove_job *)job;
    (void)status;
    witness_release(&self->request.witness);
    wipe(&self->finish, sizeof self->finish);
    wipe(&self->sums, sizeof self->sums);
    wipe(&self->proof, sizeof self->proof); /* an invalid one is not zero-knowledge */
    wipe(&self->densities, sizeof self->densities);
    free(self->public_signals);
}

static const struct operation proving = {
    .begin = begin,
    .gpu_forecast = gpu_forecast,
    .gpu_precompile = gpu_precompile,
    .gpu_step = gpu_step,
    .gpu_finish = gpu_finish,
    .gpu_stop = gpu_stop,
    .cpu_step = cpu_step,
    .end = end,
};

wmsm_status prove_job_create(wmsm_context *context, const struct prove_request *request,
                             wmsm_job **job, wmsm_error *error) {
    struct prove_job *self = job_create(context, &proving, sizeof *self);
    if (!self) return fail_memory(error);
    self->request = *request;
    return job_hand_out(&self->job, job_hold(&self->job, &request->key->resource, "key", error),
                        job);
}
