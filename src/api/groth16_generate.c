/* Writing test keys. */
#include "api/arguments.h"
#include "api/groth16.h"
#include "api/job.h"
#include "groth16/jobs/generate.h"
#include "groth16/test_key/circuit.h"

static wmsm_status create(wmsm_context *context, const wmsm_groth16_generate_request *given,
                          wmsm_job **job, wmsm_error *error) {
    REQUIRE(context, error);
    wmsm_groth16_generate_request request;
    const struct group *g1;
    TRY(sized_check("wmsm_groth16_generate_request", given, error));
    TRY(SIZED_READ(wmsm_groth16_generate_request, &request, given, error));
    TRY(groth16_curve_resolve(request.curve, &g1, error));
    TRY(at_most("witness", request.witness, WMSM_WITNESS_BITS, error));
    TRY(at_most("reserved", request.reserved, 0, error));
    if (request.constraint_count < CIRCUIT_LEAST_SIZE)
        return fail(error, WMSM_ERROR_ARGUMENT, "a test key has at least %d constraints",
                    CIRCUIT_LEAST_SIZE);
    TRY(key_check_sizes(g1, request.constraint_count, request.constraint_count, error));
    return generate_job_create(context, &request, job, error);
}

wmsm_status wmsm_groth16_generate(wmsm_context *context,
                                  const wmsm_groth16_generate_request *request, wmsm_error *error) {
    wmsm_job *job;
    TRY(create(context, request, &job, error));
    return job_complete(job, NULL, error);
}

wmsm_status wmsm_groth16_generate_start(wmsm_context *context,
                                        const wmsm_groth16_generate_request *request,
                                        wmsm_job **job, wmsm_error *error) {
    REQUIRE(job, error);
    *job = NULL;
    return job_launch(create(context, request, job, error), job);
}
