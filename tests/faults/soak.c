/* Many checked jobs of mixed sizes and shapes on one context's reused buffers, some cancelled.
 * A full run has 10,000 over all ten groups, and needs a real GPU. */
#include "api/problem.h"

#include <sys/resource.h>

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

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(sums_stay_right_and_memory_stays_flat)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
