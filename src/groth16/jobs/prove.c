#include "groth16/jobs/prove.h"

#include "base/clock.h"
#include "base/first_failure.h"
#include "base/wipe.h"
#include "groth16/cpu.h"

struct prove_job {
    wmsm_job job;
    struct prove_request request;

    /* Set by `begin`. */
    const struct proving_key *key;
    struct proof_layouts layouts;
    uint64_t *public_signals;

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
    const struct proving_key *key = self->key = request->key->host;
    if (!key)
        return fail(error, request->key->failure.status, "the key failed to load: %.460s",
                    request->key->failure.message);
    if (request->verifies && !key->can_verify)
        return fail(error, WMSM_ERROR_ARGUMENT,
                    "the key has no gamma and no IC, so its proofs need skip_verification");
    TRY(proof_layouts_resolve(key->g1, &request->point_encoding, &self->layouts, error));
    TRY(witness_open(&request->witness, key, job_control(job), error));
    self->public_signals = calloc((size_t)key->public_count + 1, SCALAR_BYTES);
    if (!self->public_signals) return fail_memory(error);
    TRY(signals_read(&request->witness.source, 1, key->public_count, self->public_signals, error));
    demand->device = WMSM_DEVICE_CPU;
    demand->reason = "proofs run on the CPU";
    return WMSM_OK;
}

/* All that does not depend on the sums. */
static wmsm_status prepare(struct prove_job *self, wmsm_error *error) {
    double since = clock_ms();
    TRY(finish_prepare(&self->finish, self->key, self->job.context->pool, self->public_signals,
                       self->request.verifies, error));
    end_stage(&self->job, WMSM_STAGE_BLINDING, &since);
    return WMSM_OK;
}

/* From the sums to the caller's results. */
static wmsm_status conclude(struct prove_job *self, wmsm_error *error) {
    const struct prove_request *request = &self->request;
    const struct proving_key *key = self->key;
    struct pool *pool = self->job.context->pool;
    struct proof proof;
    double since = clock_ms();
    finish_assemble(&self->finish, key, pool, &self->sums, &proof);
    end_stage(&self->job, WMSM_STAGE_ASSEMBLY, &since);
    TRY(finish_check(&self->finish, key, pool, &proof, error));
    end_stage(&self->job, WMSM_STAGE_VERIFY, &since);

    points_encode(key->g1, &self->layouts.g1, proof.a, 1, request->a);
    points_encode(key->g2, &self->layouts.g2, proof.b, 1, request->b);
    points_encode(key->g1, &self->layouts.g1, proof.c, 1, request->c);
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

static wmsm_status cpu_step(wmsm_job *job, wmsm_error *error) {
    struct prove_job *self = (struct prove_job *)job;
    TRY(prepare(self, error));
    const uint64_t bytes =
        (self->key->signal_count + 3 * (uint64_t)self->key->domain) * SCALAR_BYTES;
    uint64_t *signals = bytes == (size_t)bytes ? malloc((size_t)bytes) : NULL;
    if (!signals) return fail_memory(error);
    const wmsm_status status = sum_on_cpu(self, signals, error);
    wipe_and_free(signals, (size_t)bytes);
    return status == WMSM_OK ? conclude(self, error) : status;
}

static void end(wmsm_job *job, wmsm_status status) {
    struct prove_job *self = (struct prove_job *)job;
    (void)status;
    witness_release(&self->request.witness);
    wipe(&self->finish, sizeof self->finish);
    wipe(&self->sums, sizeof self->sums);
    free(self->public_signals);
}

static const struct operation proving = {.begin = begin, .cpu_step = cpu_step, .end = end};

wmsm_status prove_job_create(wmsm_context *context, const struct prove_request *request,
                             wmsm_job **job, wmsm_error *error) {
    struct prove_job *self = job_create(context, &proving, sizeof *self);
    if (!self) return fail_memory(error);
    self->request = *request;
    return job_hand_out(&self->job, job_hold(&self->job, &request->key->resource, "key", error),
                        job);
}
