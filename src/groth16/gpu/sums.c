/* A, B1 and C are one batch, so they share their dispatches and their read-back, and H joins them
 * unless the witness is sparse. All five read the one copy of the signals on the GPU. They do not
 * share a sorted stream: each query has its own points at infinity, which the sort drops. */
#include "groth16/gpu/sums.h"

#include <stdlib.h>

#include "base/clock.h"
#include "base/wipe.h"
#include "groth16/density.h"

/* Up to here a second batch costs more in latency than sparse scalars save. */
enum { SMALL_DOMAIN = 1 << 14 };
static const double SPARSE_BELOW = 0.25;

/* The MSMs, in the order of their sums: G1's as their queries lie, and then B2. */
enum { MSM_B2 = QUERY_END, PROOF_MSMS, MOST_BATCHES = 3 };

struct proof_batch {
    unsigned first_msm, msm_count;
    struct gpu_sums sums;
};

struct sums_task {
    struct task task;
    struct gpu_key *key;
    struct adapter *adapter;
    struct key_readiness *readiness;
    const struct scalar_source *witness;
    struct proof_sums *result;
    uint32_t *window;
    double started_ms;

    struct msm_terms terms[PROOF_MSMS];
    double densities[PROOF_MSMS];
    group_point points[PROOF_MSMS];
    struct proof_batch batches[MOST_BATCHES];
    size_t batch_count;

    /* The quotient and then the batches. One that has started and is NULL has ended. */
    struct task *stages[1 + MOST_BATCHES];
    size_t started, queued; /* how many have begun, and how many have submitted all their work */
};

static void add_batch(struct sums_task *self, unsigned first_msm, unsigned end_msm) {
    self->batches[self->batch_count++] =
        (struct proof_batch){first_msm, end_msm - first_msm, {.points = self->points + first_msm}};
}

/* G2 comes last, so that the host finishes G1's sums while the GPU is still at work. */
static void plan_batches(struct sums_task *self) {
    const struct proving_key *key = self->key->key;
    const struct proof_vectors *vectors = &self->readiness->vectors;
    const struct query_densities densities = witness_densities(key, self->witness);
    for (enum query query = 0; query < QUERY_END; query++) {
        self->terms[query] = (struct msm_terms){
            .first_base = query_start(key, query),
            .first_scalar = query == QUERY_C ? key->public_count + 1 : 0,
            .count = query_start(key, query + 1) - query_start(key, query),
            .vector = query == QUERY_H ? vectors->quotient : vectors->signals,
        };
        self->densities[query] = densities.of[query];
    }
    self->terms[MSM_B2] =
        (struct msm_terms){.count = key->signal_count, .vector = vectors->signals};
    self->densities[MSM_B2] = densities.of[QUERY_B1];

    const bool apart = key->domain > SMALL_DOMAIN && densities.of[QUERY_C] < SPARSE_BELOW;
    add_batch(self, QUERY_A, apart ? QUERY_H : QUERY_END);
    if (apart) add_batch(self, QUERY_H, QUERY_END);
    add_batch(self, MSM_B2, PROOF_MSMS);
}

static wmsm_status start_batch(struct sums_task *self, struct proof_batch *batch,
                               struct task **task, wmsm_error *error) {
    const size_t in = batch->first_msm == MSM_B2 ? IN_G2 : IN_G1;
    const struct base_set *bases = &self->key->bases[in];
    const struct msm_batch msms = {.group = bases->group,
                                   .in_subgroup = true,
                                   .msms = self->terms + batch->first_msm,
                                   .count = batch->msm_count};
    double terms = 0, live_terms = 0;
    for (unsigned i = batch->first_msm; i < batch->first_msm + batch->msm_count; i++) {
        terms += (double)self->terms[i].count;
        live_terms += (double)self->terms[i].count * self->densities[i];
    }
    /* A witness may repeat its values, and only the quotient is known not to. */
    struct scalar_sample sample = {.density = terms > 0 ? live_terms / terms : 0};
    if (batch->first_msm == QUERY_H) sample = uniform_sample(bases->group);
    const struct gpu_msm msm =
        base_set_msm(bases, self->adapter, &self->readiness->bases[in], &msms, sample);
    return gpu_msm_start(self->adapter->gpu, &msm, &batch->sums, task, error);
}

static wmsm_status start_stage(struct sums_task *self, size_t stage, wmsm_error *error) {
    if (stage == 0) {
        const struct quotient_work work = {&self->key->plan, &self->key->matrix, self->witness,
                                           &self->readiness->vectors, NULL};
        return quotient_start(self->adapter->gpu, &work, self->stages, error);
    }
    if (stage == 1) plan_batches(self); /* only now, since the GPU has work already */
    return start_batch(self, &self->batches[stage - 1], &self->stages[stage], error);
}

static size_t stage_count(const struct sums_task *self) { return 1 + MAX(self->batch_count, 1); }

static void conclude(struct sums_task *self) {
    *self->result = (struct proof_sums){.a = self->points[QUERY_A],
                                        .b1 = self->points[QUERY_B1],
                                        .b2 = self->points[MSM_B2],
                                        .c = self->points[QUERY_C]};
    self->key->key->g1->add(&self->result->c, &self->points[QUERY_H]);
    *self->window = self->batches->sums.window;

    double additions = 0;
    for (size_t i = 0; i < self->batch_count; i++) additions += self->batches[i].sums.additions;
    self->readiness->sums_ms = clock_ms() - self->started_ms;
    gpu_observe(self->adapter->gpu, additions, self->readiness->sums_ms);
}

static wmsm_status advance_stage(struct sums_task *self, size_t stage, wmsm_error *error) {
    if (!self->stages[stage]) return WMSM_OK;
    const wmsm_status status = task_advance(&self->stages[stage], error);
    if (status == WMSM_PENDING && !self->stages[stage]->submitted)
        self->task.progress = ((double)stage + self->stages[stage]->progress) / (MOST_BATCHES + 1);
    return status;
}

static wmsm_status step(struct task *task, wmsm_error *error) {
    struct sums_task *self = (struct sums_task *)task;
    /* A released buffer holds its memory until its work is done. So under a budget, where one stage
     * may have to release the buffers of the last, stages do not overlap. */
    const bool overlaps = self->adapter->gpu->memory.budget == UINT64_MAX;
    for (; self->queued < stage_count(self); self->queued++) {
        if (self->started == self->queued) TRY(start_stage(self, self->started++, error));
        const wmsm_status status = advance_stage(self, self->queued, error);
        if (status != WMSM_PENDING || !overlaps || !self->stages[self->queued]->submitted)
            TRY(status);
    }
    task->submitted = true;
    /* The earliest first: the host finishes each while the GPU works on the next. */
    for (size_t stage = 0; stage < self->started; stage++) TRY(advance_stage(self, stage, error));
    conclude(self);
    return WMSM_OK;
}

static void destroy(struct task *task) {
    struct sums_task *self = (struct sums_task *)task;
    for (size_t i = 0; i < self->started; i++) task_drop(&self->stages[i]);
    proof_vectors_return(&self->readiness->vectors);
    memory_wipe(&self->adapter->gpu->memory);
    wipe_and_free(self, sizeof *self);
}

wmsm_status gpu_sums_start(struct gpu_key *key, struct adapter *adapter,
                           struct key_readiness *readiness, const struct scalar_source *witness,
                           struct proof_sums *sums, uint32_t *window, struct task **task,
                           wmsm_error *error) {
    struct sums_task *self = calloc(1, sizeof *self);
    if (!self) return fail_memory(error);
    self->task = (struct task){.step = step, .destroy = destroy};
    self->key = key;
    self->adapter = adapter;
    self->readiness = readiness;
    self->witness = witness;
    self->result = sums;
    self->window = window;
    self->started_ms = clock_ms();
    adapter->gpu->memory.holds_secrets = true;
    *task = &self->task;
    return WMSM_OK;
}
