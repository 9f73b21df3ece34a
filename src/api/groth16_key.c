/* Loading and describing proving keys. */
#include <inttypes.h>
#include <string.h>

#include "api/arguments.h"
#include "api/groth16.h"
#include "api/job.h"
#include "curve/registry.h"
#include "groth16/jobs/key.h"
#include "runtime/tuning.h"

static wmsm_status check_matrix(const wmsm_groth16_matrix *matrix, wmsm_error *error) {
    TRY(within_limit("terms of a matrix", matrix->term_count, INT32_MAX, error));
    if (matrix->term_count == 0) return WMSM_OK;
    REQUIRE(matrix->rows, error);
    REQUIRE(matrix->signals, error);
    REQUIRE(matrix->coefficients, error);
    return WMSM_OK;
}

static wmsm_status check_arrays(const wmsm_groth16_parts *parts, uint64_t public_count,
                                wmsm_error *error) {
    if (parts->domain_size == 0 || parts->domain_size & (parts->domain_size - 1))
        return fail(error, WMSM_ERROR_ARGUMENT, "domain_size, %" PRIu64 ", is not a power of two",
                    parts->domain_size);
    if (public_count >= parts->signal_count)
        return fail(error, WMSM_ERROR_ARGUMENT,
                    "%" PRIu64 " signals cannot hold the constant 1 and %" PRIu64 " public ones",
                    parts->signal_count, public_count);
    REQUIRE(parts->root, error);
    REQUIRE(parts->beta1, error);
    REQUIRE(parts->delta1, error);
    REQUIRE(parts->a, error);
    REQUIRE(parts->b1, error);
    REQUIRE(parts->b2, error);
    if (parts->signal_count > public_count + 1) REQUIRE(parts->c, error);
    if (parts->domain_size > 1 || parts->shift) REQUIRE(parts->h, error);
    TRY(check_matrix(&parts->matrix_a, error));
    return check_matrix(&parts->matrix_b, error);
}

static wmsm_status parts_read(struct key_parts *parts, const wmsm_groth16_parts *given,
                              wmsm_error *error) {
    const wmsm_groth16_parts *whole = &parts->given;
    TRY(SIZED_READ(wmsm_groth16_parts, &parts->given, given, error));
    TRY(at_most("reserved", whole->reserved, 0, error));
    TRY(verifying_key_read(&parts->verifying, whole->verifying_key, true, error));
    const struct group *g1 = parts->verifying.g1;
    TRY(check_arrays(whole, parts->verifying.public_count, error));
    TRY(key_check_sizes(g1, whole->signal_count, whole->domain_size, error));
    memcpy(parts->root, whole->root, SCALAR_BYTES);
    if (whole->shift) memcpy(parts->shift, whole->shift, SCALAR_BYTES);
    TRY(encoding_resolve(group_find(pairing_find(g1->id)->g2), whole->g2_encoding,
                         &parts->b2_layout, NULL, error));
    return encoding_resolve(g1, whole->scalar_encoding, NULL, &parts->coefficient_layout, error);
}

static wmsm_status request_read(struct key_request *request, wmsm_tuning *tuning,
                                const wmsm_groth16_key_request *given, wmsm_error *error) {
    wmsm_groth16_key_request whole;
    TRY(sized_check("wmsm_groth16_key_request", given, error));
    TRY(SIZED_READ(wmsm_groth16_key_request, &whole, given, error));
    TRY(at_most("check", whole.check, WMSM_CHECK_NONE, error));
    TRY(tuning_read(tuning, whole.tuning, error));
    if (!whole.zkey == !whole.parts)
        return fail(error, WMSM_ERROR_ARGUMENT, "give exactly one of zkey and parts");
    *request = (struct key_request){
        .has_parts = whole.parts, .parts.check = whole.check, .check = whole.check};
    if (whole.parts) return parts_read(&request->parts, whole.parts, error);
    return SIZED_READ(wmsm_source, &request->zkey, whole.zkey, error);
}

static wmsm_status create(wmsm_context *context, const wmsm_groth16_key_request *given,
                          wmsm_groth16_key **key, wmsm_job **job, wmsm_error *error) {
    REQUIRE(context, error);
    struct key_request request;
    wmsm_tuning tuning;
    TRY(request_read(&request, &tuning, given, error));
    tuning = tuning_over(&tuning, &context->tuning);
    wmsm_groth16_key *made = groth16_key_create(context, &tuning, NULL);
    if (!made) return fail_memory(error);
    const wmsm_status status = key_job_create(made, &request, job, error);
    if (status == WMSM_OK)
        *key = made;
    else
        wmsm_groth16_key_destroy(made);
    return status;
}

wmsm_status wmsm_groth16_key_load(wmsm_context *context, const wmsm_groth16_key_request *request,
                                  wmsm_groth16_key **key, wmsm_error *error) {
    REQUIRE(key, error);
    *key = NULL;
    wmsm_groth16_key *made;
    wmsm_job *job;
    TRY(create(context, request, &made, &job, error));
    const wmsm_status status = job_complete(job, NULL, error);
    if (status == WMSM_OK)
        *key = made;
    else
        wmsm_groth16_key_destroy(made);
    return status;
}

wmsm_status wmsm_groth16_key_load_start(wmsm_context *context,
                                        const wmsm_groth16_key_request *request,
                                        wmsm_groth16_key **key, wmsm_job **job, wmsm_error *error) {
    if (key) *key = NULL;
    if (job) *job = NULL;
    REQUIRE(key, error);
    REQUIRE(job, error);
    return job_launch(create(context, request, key, job, error), job);
}

wmsm_status wmsm_groth16_key_describe(const wmsm_groth16_key *key, wmsm_groth16_key_info *info,
                                      wmsm_error *error) {
    const struct proving_key *host;
    TRY(loaded_key(key, &host, error));
    const wmsm_groth16_key_info whole = {.curve = host->g1->id,
                                         .signal_count = host->signal_count,
                                         .public_count = host->public_count,
                                         .domain_size = host->domain,
                                         .term_count = host->matrix.term_count,
                                         .host_bytes = key_host_bytes(host),
                                         .unsafe = host->is_unsafe};
    return SIZED_WRITE(wmsm_groth16_key_info, info, &whole, error);
}

void wmsm_groth16_key_destroy(wmsm_groth16_key *key) {
    if (key) resource_destroy(&key->resource);
}
