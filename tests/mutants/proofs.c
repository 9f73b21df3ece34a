/* Proofs that are returned unchecked. No two are equal, so a job's output is whether it verifies.
 */
#include "groth16/support.h"
#include "mutants/jobs.h"

static const struct proof_job {
    const char *name;
    uint64_t constraints;
    wmsm_witness_kind kind;
} jobs[] = {
    {"a proof of a dense witness", 700, WMSM_WITNESS_DENSE},
    {"a proof of a witness of bits", 2500, WMSM_WITNESS_BITS},
};

static struct files files[COUNT_OF(jobs)];

static size_t set_up(wmsm_curve curve) {
    wmsm_context *cpu = cpu_context(2);
    for (size_t i = 0; i < COUNT_OF(jobs); i++)
        files[i] = generate(cpu, curve, jobs[i].constraints, jobs[i].kind);
    wmsm_context_destroy(cpu);
    return COUNT_OF(jobs);
}

static const char *job_name(size_t job) { return jobs[job].name; }

static wmsm_status run(wmsm_context *context, size_t job, void *output, wmsm_error *error) {
    wmsm_groth16_key *key;
    assert_ok(try_load(context, source_of(files[job].zkey), WMSM_CHECK_NONE, &key, error), error);
    struct proven proven;
    const wmsm_source wtns = source_of(files[job].wtns);
    wmsm_groth16_prove_request request = prove_request(key, &wtns, &proven);
    request.skip_verification = 1;
    const wmsm_status status = wmsm_groth16_prove(context, &request, NULL, error);
    *(bool *)output = status == WMSM_OK && verify(context, key, &proven, NULL, error) == WMSM_OK;
    wmsm_groth16_key_destroy(key);
    return status;
}

static void tear_down(void) {
    for (size_t i = 0; i < COUNT_OF(jobs); i++) files_free(files[i]);
}

const struct suite proofs_suite = {
    .name = "proofs",
    .operation = "groth16",
    .kernels = "rows products",
    .output_bytes = sizeof(bool),
    .set_up = set_up,
    .job_name = job_name,
    .run = run,
    .tear_down = tear_down,
};
