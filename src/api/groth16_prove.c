/* Making proofs. */
#include "api/arguments.h"
#include "api/job.h"
#include "groth16/jobs/prepare.h"
#include "groth16/jobs/prove.h"
#include "runtime/tuning.h"

static wmsm_status witness_read(struct witness *witness, const wmsm_groth16_prove_request *request,
                                wmsm_error *error) {
    if (!request->witness == !request->wtns)
        return fail(error, WMSM_ERROR_ARGUMENT, "give exactly one of witness and wtns");
    if (request->wtns) {
        wmsm_source source;
        TRY(SIZED_READ(wmsm_source, &source, request->wtns, error));
        return reader_init(&witness->reader, &source, error);
    }
    wmsm_encoding encoding;
    struct scalar_layout layout;
    TRY(SIZED_READ(wmsm_encoding, &encoding, request->scalar_encoding, error));
    TRY(scalar_layout_resolve(&encoding, &layout, error));
    witness_of_scalars(witness, request->witness, request->witness_count, &layout);
    return WMSM_OK;
}

static wmsm_status create(wmsm_context *context, const wmsm_groth16_prove_request *given,
                          wmsm_job **job, wmsm_error *error) {
    REQUIRE(context, error);
    wmsm_groth16_prove_request whole;
    TRY(sized_check("wmsm_groth16_prove_request", given, error));
    TRY(SIZED_READ(wmsm_groth16_prove_request, &whole, given, error));
    TRY(at_most("skip_verification", whole.skip_verification, 1, error));
    REQUIRE(whole.key, error);
    if (!whole.a || !whole.b || !whole.c)
        return fail(error, WMSM_ERROR_ARGUMENT, "a, b or c is NULL");

    struct prove_request request = {.key = whole.key,
                                    .verifies = !whole.skip_verification,
                                    .a = whole.a,
                                    .b = whole.b,
                                    .c = whole.c,
                                    .public_signals = whole.public_signals};
    TRY(SIZED_READ(wmsm_encoding, &request.point_encoding, whole.point_encoding, error));
    TRY(tuning_read(&request.tuning, whole.tuning, error));
    request.tuning = tuning_over(&request.tuning, &whole.key->tuning);
    TRY(witness_read(&request.witness, &whole, error));
    return prove_job_create(context, &request, job, error);
}

wmsm_status wmsm_groth16_prove(wmsm_context *context, const wmsm_groth16_prove_request *request,
                               wmsm_report *report, wmsm_error *error) {
    wmsm_job *job;
    TRY(create(context, request, &job, error));
    return job_complete(job, report, error);
}

wmsm_status wmsm_groth16_prove_start(wmsm_context *context,
                                     const wmsm_groth16_prove_request *request, wmsm_job **job,
                                     wmsm_error *error) {
    REQUIRE(job, error);
    *job = NULL;
    return job_launch(create(context, request, job, error), job);
}

static wmsm_status create_preparation(wmsm_context *context, wmsm_groth16_key *key, wmsm_job **job,
                                      wmsm_error *error) {
    REQUIRE(job, error);
    *job = NULL;
    REQUIRE(context, error);
    REQUIRE(key, error);
    return key_prepare_job_create(context, key, job, error);
}

wmsm_status wmsm_groth16_prepare(wmsm_context *context, wmsm_groth16_key *key, wmsm_error *error) {
    wmsm_job *job;
    TRY(create_preparation(context, key, &job, error));
    return job_complete(job, NULL, error);
}

wmsm_status wmsm_groth16_prepare_start(wmsm_context *context, wmsm_groth16_key *key, wmsm_job **job,
                                       wmsm_error *error) {
    return job_launch(create_preparation(context, key, job, error), job);
}
