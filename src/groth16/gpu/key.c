#include "groth16/gpu/key.h"

#include <stdlib.h>

#include "base/integer.h"
#include "gpu/limits.h"
#include "groth16/forecast.h"
#include "groth16/gpu/multiples.h"
#include "groth16/gpu/selftest.h"

static void evict(struct resident *resident) {
    struct gpu_key *key = (struct gpu_key *)resident;
    gpu_detach(resident);
    gpu_matrix_release(&key->matrix);
    for (size_t i = 0; i < PROOF_GROUPS; i++) base_set_evict(&key->bases[i]);
}

/* The points are taken to be in the subgroup, as cpu_sum explains. */
wmsm_status gpu_key_create(wmsm_context *context, const struct proving_key *key,
                           struct gpu_key **made, wmsm_error *error) {
    const size_t adapters = context_most_adapters(context);
    struct gpu_key *self =
        calloc(1, sizeof *self + PROOF_GROUPS * adapters * sizeof(struct placement));
    if (!self) return fail_memory(error);
    self->resident.evict = evict;
    self->key = key;
    for (size_t i = 0; i < PROOF_GROUPS; i++)
        self->bases[i] = (struct base_set){
            .context = context,
            .group = i == IN_G1 ? key->g1 : key->g2,
            .count = i == IN_G1 ? query_start(key, QUERY_END) : key->signal_count,
            .in_subgroup = true,
            .copies = 1,
            .host_points = i == IN_G1 ? key->g1_points : key->b2_points,
            .placements = self->placements + i * adapters,
        };
    *made = self;
    return WMSM_OK;
}

void gpu_key_destroy(struct gpu_key *key) {
    if (!key) return;
    evict(&key->resident);
    free(key);
}

/* Of the quotient's kernels. */
static wmsm_status choose_layout(const struct gpu_key *key, const struct adapter *adapter,
                                 const wmsm_tuning *tuning, wmsm_field *layout, wmsm_error *error) {
    TRY(layout_choose(&adapter->info, tuning->field, layout, error));
    if (!tuning->field && adapter->gpu && quotient_refusal(adapter->gpu, key->key->field, *layout))
        *layout = WMSM_FIELD_NARROW;
    return WMSM_OK;
}

/* The quotient's kernels compile in about a tenth of the time of an MSM's. */
wmsm_status gpu_key_forecast(const struct gpu_key *key, struct adapter *adapter,
                             const wmsm_tuning *tuning, const struct query_densities *densities,
                             struct prospect *prospect, wmsm_error *error) {
    const struct msm_sizes sizes[PROOF_GROUPS] = {proof_g1_sizes(key->key, densities),
                                                  proof_g2_sizes(key->key, densities)};
    for (size_t i = 0; i < PROOF_GROUPS; i++)
        TRY(base_set_forecast(&key->bases[i], adapter, tuning, &sizes[i], prospect, error));
    wmsm_field layout;
    TRY(choose_layout(key, adapter, tuning, &layout, error));
    const enum compile_state state =
        adapter->open ? quotient_compile_state(adapter->gpu, key->key->field, layout)
                      : COMPILES_MISSING;
    if (state != COMPILES_ENDED)
        prospect->compiling_ms += router_compiling_ms(adapter->family, 1) / 10;
    prospect->compiling |= state == COMPILES_RUNNING;
    prospect->warm_ms += quotient_gpu_ms(adapter->family, key->key);
    if (!key->matrix.blocks)
        prospect->upload_ms += router_upload_ms((double)matrix_bytes(&key->key->matrix));
    return WMSM_OK;
}

/* G2's kernels take longest, so they start first. */
void gpu_key_precompile(const struct gpu_key *key, struct adapter *adapter,
                        const wmsm_tuning *tuning) {
    base_set_precompile(&key->bases[IN_G2], adapter, tuning);
    base_set_precompile(&key->bases[IN_G1], adapter, tuning);
    wmsm_field layout;
    if (choose_layout(key, adapter, tuning, &layout, NULL) == WMSM_OK)
        quotient_precompile(adapter->gpu, key->key->field, layout);
}

static wmsm_status test_quotient(const struct gpu_key *key, struct adapter *adapter,
                                 const wmsm_tuning *tuning, struct key_readiness *readiness,
                                 wmsm_error *error) {
    const struct field *field = key->key->field;
    wmsm_field first_choice;
    TRY(layout_choose(&adapter->info, tuning->field, &first_choice, error));
    wmsm_status status = WMSM_OK;
    for (wmsm_field failed = WMSM_FIELD_AUTO;; failed = readiness->layout) {
        TRY(choose_layout(key, adapter, tuning, &readiness->layout, error));
        if (readiness->layout == failed) return status;
        readiness->refusal = quotient_refusal(adapter->gpu, field, first_choice);
        status = quotient_require(adapter->gpu, field, readiness->layout, &readiness->task, error);
        if (status != WMSM_ERROR_DEVICE) return status;
    }
}

static wmsm_status upload_matrix(struct gpu_key *key, struct gpu *gpu, struct task **task,
                                 wmsm_error *error) {
    if (key->matrix.blocks) return WMSM_OK;
    if (!*task)
        TRY(gpu_matrix_start(gpu, &key->key->matrix,
                             vector_segment_items(gpu_limits(gpu), SCALAR_BYTES), &key->matrix,
                             task, error));
    TRY(task_advance(task, error));
    gpu_attach(gpu, &key->resident);
    return WMSM_OK;
}

static void take_next_copies(struct gpu_key *key) {
    for (size_t i = 0; i < PROOF_GROUPS; i++) {
        base_set_evict(&key->bases[i]);
        key->bases[i].copies = key->next_copies;
    }
    key->next_copies = 0;
}

wmsm_status gpu_key_make_ready(struct gpu_key *key, struct adapter *adapter,
                               const wmsm_tuning *tuning, struct key_readiness *readiness,
                               wmsm_error *error) {
    struct gpu *gpu = adapter->gpu;
    if (readiness->stage == KEY_COLD) {
        if (!key->matrix.blocks) gpu_key_precompile(key, adapter, tuning);
        if (key->next_copies) take_next_copies(key);
        readiness->stage = KEY_TESTING;
    }
    if (readiness->stage == KEY_TESTING) {
        TRY(test_quotient(key, adapter, tuning, readiness, error));
        if (key->plan.layout != readiness->layout)
            TRY(quotient_plan_make(gpu, key->key, readiness->layout, &key->plan, error));
        readiness->stage = KEY_UPLOADING;
    }
    if (readiness->stage == KEY_UPLOADING) {
        TRY(upload_matrix(key, gpu, &readiness->task, error));
        TRY(proof_vectors_create(gpu, key->key, key->matrix.segment_items, &readiness->vectors,
                                 error));
        readiness->stage = KEY_PLACING;
    }
    for (size_t i = 0; i < PROOF_GROUPS; i++) {
        /* A proof has only one time, so only one group at a time can try a variant. */
        if (readiness->is_timed && !readiness->bases[IN_G1].measurement.is_trial)
            readiness->bases[i].measurement.shape =
                (struct job_shape){key->bases[i].count, i == IN_G1 ? QUERY_END : 1};
        TRY(base_set_make_ready(&key->bases[i], adapter, tuning, NULL, &readiness->bases[i],
                                error));
    }
    return WMSM_OK;
}

/* Every key has a copy on the host, so one that is idle can make room. The oldest goes first.
 * False if there is no other. */
static bool evict_another_key(const struct gpu_key *key, struct gpu *gpu) {
    struct resident *oldest = NULL;
    for (struct resident *at = gpu->residents; at; at = at->next)
        if (at->evict == evict && at != &key->resident) oldest = at;
    if (oldest) evict(oldest);
    return oldest != NULL;
}

bool key_readiness_retry(const struct gpu_key *key, struct gpu *gpu,
                         struct key_readiness *readiness, wmsm_status status) {
    const bool lacks_room = status == WMSM_ERROR_MEMORY ||
                            (status == WMSM_ERROR_LIMIT && gpu->memory.budget != UINT64_MAX);
    if (!readiness_retry(&readiness->bases[IN_G1], status) &&
        !readiness_retry(&readiness->bases[IN_G2], status) &&
        !(lacks_room && evict_another_key(key, gpu)))
        return false;
    key_readiness_stop(readiness);
    *readiness = (struct key_readiness){0};
    return true;
}

void key_readiness_stop(struct key_readiness *readiness) {
    task_drop(&readiness->task);
    for (size_t i = 0; i < PROOF_GROUPS; i++) task_drop(&readiness->bases[i].placing.task);
    proof_vectors_return(&readiness->vectors);
}

void gpu_key_report(const struct gpu_key *key, const struct key_readiness *readiness,
                    wmsm_job *job) {
    for (size_t i = 0; i < PROOF_GROUPS; i++) selection_report(&readiness->bases[i].selection, job);
    if (readiness->refusal && !job->report.fell_back) {
        job->report.fell_back = 1;
        job_note(job, "narrow took over: %s", readiness->refusal);
    }
    /* Roughly how much of a proof's time on the GPU the MSMs of each group take. */
    static const double shares_of_time[PROOF_GROUPS] = {0.55, 0.35};
    for (size_t i = readiness->bases[IN_G2].measurement.is_trial ? IN_G2 : IN_G1; i < PROOF_GROUPS;
         i++)
        autotune_observe(&readiness->bases[i].measurement, readiness->sums_ms, shares_of_time[i],
                         job);
    const bool g1_is_resident = key->bases[IN_G1].placements->bases.points;
    base_set_report(&key->bases[g1_is_resident ? IN_G2 : IN_G1], job);
}

void gpu_key_count_proof(struct gpu_key *key, struct gpu *gpu,
                         const struct key_readiness *readiness) {
    if (key->copies_are_settled) return;
    const uint32_t copies = key_copies_that_pay(key->key, gpu, ++key->proofs);
    /* A trial's layout may not be that of the next proof, whose kernel must be ready. */
    if (copies == 1 || readiness->bases[IN_G1].measurement.is_trial ||
        readiness->bases[IN_G2].measurement.is_trial)
        return;
    wmsm_status worst = WMSM_OK;
    for (size_t i = 0; i < PROOF_GROUPS; i++) {
        const wmsm_status status = kernels_compile(gpu, &readiness->bases[i].selection.variant,
                                                   1U << KERNEL_MULTIPLES, NULL, NULL);
        worst = MAX(worst, status);
    }
    key->copies_are_settled = worst != WMSM_PENDING;
    if (worst == WMSM_OK) key->next_copies = copies;
}
