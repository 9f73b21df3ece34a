/* Many checked jobs of mixed sizes and shapes on one context's reused buffers, some cancelled.
 * A full run has 10,000 MSMs over all ten groups and 2,000 proofs, and needs a real GPU. */
#include "api/problem.h"

#include <sys/resource.h>

#include <wmsm/groth16.h>

static long peak_host_kib(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
}

struct soak {
    wmsm_context *context;
    struct problem problems[ORACLE_CURVES];
    wmsm_bases *bases[ORACLE_CURVES];
    size_t groups;
    unsigned log_count;
};

/* Returns the most GPU memory that the context has held. */
static uint64_t run_job(struct soak *soak, struct random *shapes, uint64_t seed) {
    const size_t group = random_below(shapes, soak->groups);
    struct problem *problem = &soak->problems[group];
    const size_t count =
        1 + random_below(shapes, 1ULL << random_below(shapes, soak->log_count + 1));
    const size_t offset = random_below(shapes, problem->count - count + 1);
    struct problem range = *problem;
    range.scalars += offset * ORACLE_SCALAR_BYTES;
    range.count = count;
    problem_set_scalars(&range, (enum scalar_shape)random_below(shapes, SCALAR_SHAPES), seed);

    struct call call;
    call_init(&call, problem, soak->bases[group], offset, count);
    if (random_below(shapes, 10) == 0) {
        wmsm_job *job;
        assert_ok(wmsm_compute_start(soak->context, &call.request, &job, &call.error), &call.error);
        wmsm_job_wait(job, 1, NULL);
        wmsm_job_destroy(job);
        call_init(&call, problem, soak->bases[group], offset, count);
    }
    assert_ok(call_run(&call, soak->context), &call.error);
    assert_true(call.report.device == WMSM_DEVICE_GPU && !call.report.fell_back);
    return call.report.gpu_bytes;
}

/* Each round repeats the same sizes with new scalars, so memory has no reason to grow. */
static void sums_stay_right_and_memory_stays_flat(void **state) {
    (void)state;
    const bool full = test_full();
    const unsigned rounds = full ? 10 : 4, jobs = full ? 1000 : 12;
    struct soak soak = {.context = context_with((wmsm_options){.device = WMSM_DEVICE_GPU}),
                        .groups = full ? ORACLE_CURVES : 1,
                        .log_count = full ? 17 : 9};
    for (size_t i = 0; i < soak.groups; i++) {
        soak.problems[i] = problem_create((wmsm_curve)(i + 1), (size_t)1 << soak.log_count);
        soak.bases[i] = load(&soak.problems[i], soak.context);
    }

    uint64_t gpu_bytes = 0, settled_gpu_bytes = 0;
    long settled_host_kib = 0;
    for (unsigned round = 0; round < rounds; round++) {
        struct random shapes = random_seeded(7);
        for (unsigned job = 0; job < jobs; job++)
            gpu_bytes = run_job(&soak, &shapes, (uint64_t)round * jobs + job);
        print_message("%5u jobs: %llu KiB on the GPU, %ld KiB on the host\n", (round + 1) * jobs,
                      (unsigned long long)gpu_bytes / 1024, peak_host_kib());
        if (round == 1) settled_gpu_bytes = gpu_bytes, settled_host_kib = peak_host_kib();
    }
    /* A sample of the scalars steers the plan, so its buffers vary a little. */
    assert_true(gpu_bytes <= settled_gpu_bytes + settled_gpu_bytes / 4);
    if (full) assert_true(peak_host_kib() <= settled_host_kib + settled_host_kib / 20);

    for (size_t i = 0; i < soak.groups; i++) {
        wmsm_bases_destroy(soak.bases[i]);
        problem_destroy(&soak.problems[i]);
    }
    wmsm_context_destroy(soak.context);
}

struct file {
    uint8_t *bytes;
    size_t size;
};

static wmsm_status append(void *user, const void *bytes, size_t count) {
    struct file *file = user;
    uint8_t *grown = realloc(file->bytes, file->size + count);
    if (!grown) return WMSM_ERROR_MEMORY;
    memcpy(grown + file->size, bytes, count);
    *file = (struct file){grown, file->size + count};
    return WMSM_OK;
}

struct circuit {
    wmsm_groth16_key *key;
    wmsm_source wtns;
};

static struct circuit circuit_create(wmsm_context *context, wmsm_curve curve, uint64_t constraints,
                                     wmsm_witness_kind kind) {
    struct file zkey = {0}, wtns = {0};
    wmsm_error error;
    const wmsm_groth16_generate_request request = {sizeof request, curve, constraints, kind, 0,
                                                   append,         &zkey, append,      &wtns};
    assert_ok(wmsm_groth16_generate(context, &request, &error), &error);
    const wmsm_source source = {.size = sizeof source, .length = zkey.size, .bytes = zkey.bytes};
    const wmsm_groth16_key_request loading = {.size = sizeof loading, .zkey = &source};
    struct circuit circuit = {
        .wtns = {.size = sizeof source, .length = wtns.size, .bytes = wtns.bytes}};
    assert_ok(wmsm_groth16_key_load(context, &loading, &circuit.key, &error), &error);
    free(zkey.bytes);
    return circuit;
}

/* Each proof is verified by the call itself. Returns the most GPU memory held so far. */
static uint64_t run_proof(wmsm_context *context, const struct circuit *circuit, bool cancels_one) {
    uint8_t points[3][WMSM_MAX_POINT_BYTES];
    const wmsm_groth16_prove_request request = {.size = sizeof request,
                                                .key = circuit->key,
                                                .wtns = &circuit->wtns,
                                                .a = points[0],
                                                .b = points[1],
                                                .c = points[2]};
    wmsm_report report = WMSM_INIT(wmsm_report);
    wmsm_error error;
    if (cancels_one) {
        wmsm_job *job;
        assert_ok(wmsm_groth16_prove_start(context, &request, &job, &error), &error);
        wmsm_job_wait(job, 1, NULL);
        wmsm_job_destroy(job);
    }
    assert_ok(wmsm_groth16_prove(context, &request, &report, &error), &error);
    assert_true(report.device == WMSM_DEVICE_GPU && !report.fell_back);
    return report.gpu_bytes;
}

static void proofs_stay_valid_and_memory_stays_flat(void **state) {
    (void)state;
    const bool full = test_full();
    const unsigned rounds = full ? 10 : 3, proofs = full ? 200 : 4;
    const wmsm_tuning xyzz = {.size = sizeof xyzz, .accumulator = WMSM_ACCUMULATOR_XYZZ};
    wmsm_context *context =
        context_with((wmsm_options){.device = WMSM_DEVICE_GPU, .tuning = &xyzz});
    struct circuit circuits[6];
    for (unsigned i = 0; i < COUNT_OF(circuits); i++)
        circuits[i] = circuit_create(context, full && i % 3 == 0 ? WMSM_BLS12_381 : WMSM_BN254,
                                     (full ? 1500U : 5U) << i, i % 2);

    uint64_t gpu_bytes = 0, settled_gpu_bytes = 0;
    long settled_host_kib = 0;
    for (unsigned round = 0; round < rounds; round++) {
        struct random choices = random_seeded(11);
        for (unsigned proof = 0; proof < proofs; proof++)
            gpu_bytes = run_proof(context, &circuits[random_below(&choices, COUNT_OF(circuits))],
                                  proof % 4 == 3);
        if (round == 1) settled_gpu_bytes = gpu_bytes, settled_host_kib = peak_host_kib();
    }
    assert_true(gpu_bytes <= settled_gpu_bytes + settled_gpu_bytes / 4);
    if (full) assert_true(peak_host_kib() <= settled_host_kib + settled_host_kib / 20);

    for (size_t i = 0; i < COUNT_OF(circuits); i++) {
        wmsm_groth16_key_destroy(circuits[i].key);
        free((void *)circuits[i].wtns.bytes);
    }
    wmsm_context_destroy(context);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(sums_stay_right_and_memory_stays_flat),
                                       cmocka_unit_test(proofs_stay_valid_and_memory_stays_flat)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
