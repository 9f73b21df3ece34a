/* Sums of every shape. */
#include <string.h>

#include "curve/registry.h"
#include "msm/batch.h"
#include "mutants/double.h"
#include "mutants/jobs.h"
#include "support/oracle.h"
#include "support/random.h"
#include "support/testing.h"

enum { TERMS = 4096, LONG_TERMS = 12000, MOST_MSMS = 7, SCALAR = ORACLE_SCALAR_BYTES };

enum scalars { UNIFORM, WITNESS, EQUAL, MISLEADING, ONE_BIN, SCALAR_SHAPES };

struct sum_job {
    const char *name;
    enum scalars scalars;
    bool repeated_bases, in_subgroup;
    uint32_t terms, msms;
    uint32_t window, chunk, threads;
};

static const struct sum_job jobs[] = {
    {"a sparse sum", WITNESS, false, true, TERMS, 1, 0, 0, 0},
    {"a sparse batch on repeated bases", WITNESS, true, false, 900, MOST_MSMS, 9, 1500, 1024},
    {"a sum in chunks", UNIFORM, false, true, 1500, 1, 9, 600, 320},
    {"a sum on repeated bases", UNIFORM, true, false, 800, 1, 7, 0, 256},
    {"equal scalars on repeated bases", EQUAL, true, true, 700, 1, 0, 0, 2048},
    {"long windows, in several passes", UNIFORM, false, true, 600, 1, 13, 0, 0},
    {"scalars that only look sparse", MISLEADING, false, true, TERMS, 1, 8, 0, 0},
};

/* Users get the sort by bins only for far more terms, so the double asks for it. */
static const struct binned_job {
    struct sum_job sum;
    uint32_t bins, tile, copies;
} binned_jobs[] = {
    {{"several tiles", WITNESS, false, true, LONG_TERMS, 1, 9, 0, 1024}, 256, 0, 0},
    {{"short tiles", WITNESS, true, false, LONG_TERMS, 1, 12, 0, 1024}, 8, 32, 0},
    {{"most digits in one bin", ONE_BIN, false, true, LONG_TERMS, 1, 12, 0, 1024}, 8, 32, 0},
    {{"a batch in chunks", UNIFORM, true, true, 900, 3, 9, 1000, 1024}, 16, 256, 0},
    {{"long windows, in several passes", UNIFORM, false, false, 600, 1, 13, 0, 1024}, 64, 64, 0},
    {{"multiples", UNIFORM, true, false, 300, 2, 7, 0, 1024}, 8, 256, 4},
};

static struct {
    wmsm_curve curve;
    size_t point_bytes;
    uint8_t *points[2]; /* by `repeated_bases` */
    uint8_t scalars[SCALAR_SHAPES][LONG_TERMS][SCALAR];
} inputs;

/* Small multiples of the generator, and the identity. */
static uint8_t *repeated_points(const struct oracle *oracle, struct random *random) {
    enum { KINDS = 7 };
    struct oracle_point kinds[KINDS] = {oracle->identity};
    for (size_t i = 1; i < KINDS; i++)
        kinds[i] = i <= KINDS / 2 ? oracle_add(oracle, kinds[i - 1], oracle->generator)
                                  : oracle_negate(oracle, kinds[i - KINDS / 2]);
    uint8_t *bytes = allocate(LONG_TERMS, oracle->point_bytes);
    for (size_t i = 0; i < LONG_TERMS; i++)
        oracle_write(oracle, &kinds[random_below(random, KINDS)], 1,
                     bytes + i * oracle->point_bytes);
    return bytes;
}

static void make_scalars(struct random *random) {
    for (size_t i = 0; i < LONG_TERMS; i++) {
        inputs.scalars[ONE_BIN][i][0] = (uint8_t)i;
        inputs.scalars[ONE_BIN][i][1] = i % 23 ? 2 : 0;
        (i % 4 ? random_bytes : random_runs)(random, inputs.scalars[UNIFORM][i], SCALAR);
        memcpy(inputs.scalars[EQUAL][i], inputs.scalars[UNIFORM][1], SCALAR);
        random_bytes(random, inputs.scalars[MISLEADING][i], 6);

        const uint64_t kind = random_below(random, 40);
        inputs.scalars[WITNESS][i][0] = kind % 2;
        if (kind < 12) random_bytes(random, inputs.scalars[WITNESS][i], kind ? 2 : SCALAR);
    }
}

static void zero_when_read(void *scalars, uint64_t first, size_t count, void *out) {
    memset((uint8_t *)scalars + first * SCALAR, 0, count * SCALAR);
    memset(out, 0, count * SCALAR);
}

/* Zeroes the very scalars from which the library judges how sparse they are. */
static void mislead_the_sample(wmsm_curve curve) {
    const struct msm_terms terms = {
        .count = TERMS, .read = zero_when_read, .user = inputs.scalars[MISLEADING]};
    struct msm_batch batch = {.group = group_find(curve), .msms = &terms, .count = 1};
    wmsm_error error;
    assert_ok(scalar_layout_resolve(&WMSM_INIT(wmsm_encoding), &batch.layout, &error), &error);
    assert_true(scalars_sample(&batch).density == 0);
}

static size_t set_up(wmsm_curve curve) {
    const struct oracle *oracle = oracle_of(curve);
    struct random random = random_seeded(1);
    wmsm_error error;
    inputs.curve = curve;
    inputs.point_bytes = oracle->point_bytes;
    inputs.points[0] = allocate(LONG_TERMS, oracle->point_bytes);
    assert_ok(wmsm_known_points(curve, 7, 0, LONG_TERMS, NULL, inputs.points[0], &error), &error);
    inputs.points[1] = repeated_points(oracle, &random);
    make_scalars(&random);
    mislead_the_sample(curve);
    return COUNT_OF(jobs);
}

static const char *job_name(size_t job) { return jobs[job].name; }

static wmsm_status run_sum(wmsm_context *context, const struct sum_job *job, uint32_t copies,
                           void *output, wmsm_error *error) {
    const wmsm_points points = {.size = sizeof points,
                                .curve = inputs.curve,
                                .count = job->terms + 100 * (job->msms - 1),
                                .in_subgroup = job->in_subgroup,
                                .precompute = copies,
                                .bytes = inputs.points[job->repeated_bases]};
    wmsm_msm msms[MOST_MSMS];
    for (size_t i = 0; i < job->msms; i++)
        msms[i] = (wmsm_msm){.size = sizeof *msms,
                             .offset = 100 * i,
                             .count = job->terms - 130 * i,
                             .scalars = inputs.scalars[job->scalars][i],
                             .result = (uint8_t *)output + i * inputs.point_bytes};
    const wmsm_tuning tuning = {
        .size = sizeof tuning, .window = job->window, .chunk = job->chunk, .threads = job->threads};
    wmsm_request request = {
        .size = sizeof request, .msm_count = job->msms, .msms = msms, .tuning = &tuning};
    wmsm_status status = wmsm_bases_load(context, &points, &request.bases, error);
    if (status == WMSM_OK) status = wmsm_compute(context, &request, NULL, error);
    wmsm_bases_destroy(request.bases);
    return status;
}

static wmsm_status run(wmsm_context *context, size_t index, void *output, wmsm_error *error) {
    return run_sum(context, &jobs[index], 0, output, error);
}

static size_t set_up_binned(wmsm_curve curve) {
    set_up(curve);
    return COUNT_OF(binned_jobs);
}

static const char *binned_job_name(size_t job) { return binned_jobs[job].sum.name; }

static wmsm_status run_binned(wmsm_context *context, size_t index, void *output,
                              wmsm_error *error) {
    const struct binned_job *job = &binned_jobs[index];
    seam.bins = job->bins;
    seam.tile = job->tile;
    return run_sum(context, &job->sum, job->copies, output, error);
}

static void tear_down(void) {
    free(inputs.points[0]);
    free(inputs.points[1]);
}

const struct suite sums_suite = {
    .name = "sums",
    .operation = "msm",
    .kernels = "clear digits count scan scatter accumulate_xyzz accumulate_stream accumulate_coop "
               "fold merge segment_sums combine export",
    .max_memory = 12 << 20, /* too little for the buckets of all the long windows */
    .output_bytes = (size_t)MOST_MSMS * WMSM_MAX_POINT_BYTES,
    .set_up = set_up,
    .job_name = job_name,
    .run = run,
    .tear_down = tear_down,
};

const struct suite bins_suite = {
    .name = "bins",
    .operation = "msm",
    .kernels = "partition gather",
    .max_memory = 20 << 20,
    .output_bytes = (size_t)MOST_MSMS * WMSM_MAX_POINT_BYTES,
    .set_up = set_up_binned,
    .job_name = binned_job_name,
    .run = run_binned,
    .tear_down = tear_down,
};
