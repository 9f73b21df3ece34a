/* Summing: a caller's request, checked and copied. */
#include <inttypes.h>
#include <stdlib.h>

#include "api/arguments.h"
#include "api/job.h"
#include "api/request.h"
#include "runtime/tuning.h"
#include "runtime/vector.h"

static const char *vector_mistake(const wmsm_msm *msm, const struct group *group) {
    if (msm->scalars || msm->read) return "vector is set together with scalars or read";
    if (msm->vector->field != group->scalar_field)
        return "vector holds no scalars of the bases' curve";
    if (msm->vector_offset > msm->vector->count ||
        msm->count > msm->vector->count - msm->vector_offset)
        return "its terms reach past the end of the vector";
    return NULL;
}

static const char *msm_mistake(const wmsm_msm *msm, const struct group *group) {
    if (msm->reserved) return "reserved is not 0";
    if (!msm->result) return "result is NULL";
    if (msm->scalars && msm->read) return "both scalars and read are set";
    if (msm->vector) return vector_mistake(msm, group);
    if (msm->vector_offset) return "vector_offset is set, and vector is NULL";
    if (msm->count && !msm->scalars && !msm->read) return "scalars and read are both NULL";
    return NULL;
}

/* The array's stride is the size that the caller's compiler gave its entries. */
static wmsm_status msm_read(wmsm_msm *msm, const wmsm_request *request, uint32_t index,
                            wmsm_error *error) {
    const uint32_t stride = request->msms[0].size;
    const wmsm_msm *given = (const void *)((const char *)request->msms + (size_t)index * stride);
    if (given->size != stride)
        return fail(error, WMSM_ERROR_ARGUMENT,
                    "MSM %" PRIu32 ": size is %" PRIu32 "; start from WMSM_INIT(wmsm_msm)", index,
                    given->size);
    TRY(SIZED_READ(wmsm_msm, msm, given, error));
    const char *mistake = msm_mistake(msm, request->bases->set.group);
    if (mistake) return fail(error, WMSM_ERROR_ARGUMENT, "MSM %" PRIu32 ": %s", index, mistake);

    TRY(within_limit("scalars", msm->count, WMSM_MAX_COUNT, error));
    const uint64_t bases = request->bases->set.count;
    if (msm->offset > bases || msm->count > bases - msm->offset)
        return fail(error, WMSM_ERROR_ARGUMENT,
                    "MSM %" PRIu32 ": %" PRIu64 " terms from offset %" PRIu64
                    " reach past the %" PRIu64 " bases",
                    index, msm->count, msm->offset, bases);
    return WMSM_OK;
}

static wmsm_status msms_read(struct request *request, const wmsm_request *given,
                             wmsm_error *error) {
    if (given->msm_count == 0) return fail(error, WMSM_ERROR_ARGUMENT, "msm_count is 0");
    TRY(within_limit("MSMs in one request", given->msm_count, WMSM_MAX_BATCH, error));
    TRY(sized_check("wmsm_msm", given->msms, error));

    struct msm_terms *terms = calloc(given->msm_count, sizeof *terms);
    request->batch.msms = terms;
    request->batch.count = given->msm_count;
    request->results = (void **)calloc(given->msm_count, sizeof *request->results);
    if (!terms || !request->results) return fail_memory(error);

    for (uint32_t i = 0; i < given->msm_count; i++) {
        wmsm_msm msm;
        TRY(msm_read(&msm, given, i, error));
        terms[i] = (struct msm_terms){.first_base = msm.offset,
                                      .first_scalar = msm.vector_offset,
                                      .count = msm.count,
                                      .scalars = msm.scalars,
                                      .read = msm.read,
                                      .user = msm.user,
                                      .owner = msm.vector};
        request->results[i] = msm.result;
        request->terms += msm.count;
    }
    return within_limit("scalars in one request", request->terms, WMSM_MAX_COUNT, error);
}

wmsm_status request_read(struct request *request, const wmsm_context *context,
                         const wmsm_request *given, wmsm_error *error) {
    *request = (struct request){0};
    wmsm_request whole;
    TRY(sized_check("wmsm_request", given, error));
    TRY(SIZED_READ(wmsm_request, &whole, given, error));
    wmsm_bases *bases = whole.bases;
    REQUIRE(bases, error);
    if (bases->set.context != context)
        return fail(error, WMSM_ERROR_ARGUMENT, "the bases belong to another context");
    request->bases = bases;
    request->batch =
        (struct msm_batch){.group = bases->set.group, .in_subgroup = bases->set.in_subgroup};

    TRY(encoding_resolve(bases->set.group, whole.scalar_encoding, NULL, &request->batch.layout,
                         error));
    TRY(encoding_resolve(bases->set.group, whole.result_encoding, &request->result_layout, NULL,
                         error));
    TRY(tuning_read(&request->tuning, whole.tuning, error));
    request->tuning = tuning_over(&request->tuning, &bases->tuning);
    const wmsm_status status = msms_read(request, &whole, error);
    if (status != WMSM_OK) request_free(request);
    return status;
}

static wmsm_status create(wmsm_context *context, const wmsm_request *given, wmsm_job **job,
                          wmsm_error *error) {
    REQUIRE(job, error);
    *job = NULL;
    REQUIRE(context, error);
    struct request request;
    TRY(request_read(&request, context, given, error));
    return compute_job_create(context, &request, job, error);
}

wmsm_status wmsm_compute(wmsm_context *context, const wmsm_request *request, wmsm_report *report,
                         wmsm_error *error) {
    wmsm_job *job;
    TRY(create(context, request, &job, error));
    return job_complete(job, report, error);
}

wmsm_status wmsm_compute_start(wmsm_context *context, const wmsm_request *request, wmsm_job **job,
                               wmsm_error *error) {
    return job_launch(create(context, request, job, error), job);
}
