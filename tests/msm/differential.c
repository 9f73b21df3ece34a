/* Seeded random jobs, on the GPU, on the CPU and by the oracle. WMSM_TEST_SEED draws others. */
#include "msm/engine.h"

enum { MAX_BATCH = 4 };

struct random_job {
    struct bases_recipe bases;
    struct terms terms[MAX_BATCH];
    size_t batch;
    wmsm_tuning tuning;
};

/* From 1 to 2^bits, each length as likely as another. */
static uint32_t any_magnitude(struct random *random, unsigned bits) {
    return 1 + (uint32_t)random_below(random, (uint64_t)2 << random_below(random, bits));
}

static bool one_in(struct random *random, uint64_t odds) { return random_below(random, odds) == 0; }

static struct random_job draw_job(struct random *random, unsigned size_bits) {
    struct random_job job = {.batch = one_in(random, 3) ? 1 + random_below(random, MAX_BATCH) : 1};
    const size_t count = job.bases.count = any_magnitude(random, size_bits);
    job.bases.shape = (enum base_shape)random_below(random, BASE_SHAPES);
    job.bases.outside = one_in(random, 3);
    job.bases.in_subgroup = !job.bases.outside && one_in(random, 2);

    if (one_in(random, 6))
        job.bases.precompute = any_magnitude(random, 3);
    else if (one_in(random, 2))
        job.tuning.window = WMSM_MIN_WINDOW + (uint32_t)random_below(random, size_bits - 1);
    if (one_in(random, 3)) job.tuning.chunk = (uint32_t)count / any_magnitude(random, 3) + 1;
    if (one_in(random, 2)) job.tuning.threads = (uint32_t)count / 16 + any_magnitude(random, 12);

    for (size_t k = 0; k < job.batch; k++) {
        job.terms[k].offset = one_in(random, 2) ? random_below(random, count) : 0;
        job.terms[k].count = count - job.terms[k].offset;
        job.terms[k].count -= random_below(random, job.terms[k].count / 2 + 1);
        job.terms[k].shape = (enum scalar_shape)random_below(random, SCALAR_SHAPES);
    }
    return job;
}

static void check_job(struct engine *engine, const struct random_job *job) {
    struct bases bases = bases_create(engine, job->bases);
    check_batch(engine, &bases, job->terms, job->batch, job->tuning);
    bases_destroy(&bases);
}

static void gpu_and_cpu_agree_with_the_oracle(void **state) {
    struct engine *gpu = *state, cpu = *gpu;
    cpu.options =
        (wmsm_options){.size = sizeof cpu.options, .device = WMSM_DEVICE_CPU, .threads = 2};
    cpu.variant = WMSM_INIT(wmsm_tuning);
    engine_open(&cpu);

    for (int rounds = gpu->thorough ? 24 : 4; rounds > 0; rounds--) {
        const struct random_job job = draw_job(&gpu->random, test_full() ? 12 : 8);
        cpu.random = gpu->random; /* so that both draw the same points and scalars */
        check_job(gpu, &job);
        check_job(&cpu, &job);
    }
    engine_close(&cpu);
}

int run_differential_tests(struct engine *engine) {
    const struct CMUnitTest differential[] = {ENGINE_TEST(gpu_and_cpu_agree_with_the_oracle)};
    return cmocka_run_group_tests(differential, NULL, NULL);
}
