/* Loads in every preset encoding, of good points and of bad ones. A sum shows what was loaded. */
#include <string.h>

#include "mutants/jobs.h"
#include "support/oracle.h"
#include "support/random.h"
#include "support/testing.h"

enum { POINTS = 250, BAD_POINT = 180, MOST_JOBS = 128 };

static struct load_job {
    char name[96];
    wmsm_encoding encoding;
    wmsm_points points;
    uint8_t bytes[POINTS * WMSM_MAX_POINT_BYTES];
} * jobs;

static size_t job_count;
static uint8_t scalars[POINTS][ORACLE_SCALAR_BYTES];
static wmsm_error error;

static struct load_job *add_job(const wmsm_points *plain, const char *preset, const char *what) {
    assert_true(job_count < MOST_JOBS);
    struct load_job *job = &jobs[job_count];
    job->encoding = WMSM_INIT(wmsm_encoding);
    if (wmsm_encoding_preset(preset, plain->curve, &job->encoding, NULL) != WMSM_OK) return NULL;
    job->encoding.point_stride = 0;
    assert_ok(wmsm_points_convert(plain->curve, NULL, plain->bytes, POINTS, WMSM_CHECK_NONE,
                                  &job->encoding, job->bytes, &error),
              &error);
    (void)snprintf(job->name, sizeof job->name, "%s, in %s", what, preset);
    job->points = *plain;
    job->points.bytes = job->bytes;
    job->points.encoding = &job->encoding;
    job_count++;
    return job;
}

/* Flags, padding and the top of a coordinate lie at the ends of a point. The CPU says what they
 * become: a refusal, or another point. */
static void add_preset(const wmsm_points *plain, const char *preset, struct random *random) {
    const struct load_job *good = add_job(plain, preset, "good points");
    if (!good) return;
    size_t size;
    assert_ok(wmsm_encoding_sizes(plain->curve, &good->encoding, &size, NULL, &error), &error);
    const bool big_endian = good->encoding.byte_order == WMSM_BIG_ENDIAN;
    add_job(plain, preset, "a point with high bits set")
        ->bytes[BAD_POINT * size + (big_endian ? 0 : size - 1)] |= 0xF0;
    add_job(plain, preset, "a point with a flipped bit")
        ->bytes[BAD_POINT * size + random_below(random, size)] ^= 0x40;
}

static void add_unreduced(const wmsm_points *plain, const struct oracle *oracle) {
    uint8_t *x =
        add_job(plain, "le", "a coordinate above p")->bytes + BAD_POINT * oracle->point_bytes;
    mpz_t value;
    mpz_init(value);
    mpz_import(value, oracle->element_bytes, -1, 1, 0, 0, x);
    mpz_add(value, value, oracle->field.p);
    mpz_export(x, NULL, -1, 1, 0, 0, value);
    mpz_clear(value);
}

static void add_subgroup_checks(wmsm_points plain, const struct oracle *oracle,
                                struct random *random) {
    plain.check = WMSM_CHECK_SUBGROUP;
    add_job(&plain, "le", "points of the subgroup");
    plain.precompute = 2;
    const struct oracle_point outsider = oracle_random_outsider(oracle, random);
    oracle_write(oracle, &outsider, 1,
                 add_job(&plain, "le", "a point outside the subgroup")->bytes +
                     BAD_POINT * oracle->point_bytes);
}

static size_t set_up(wmsm_curve curve) {
    const struct oracle *oracle = oracle_of(curve);
    struct random random = random_seeded(2);
    uint8_t *bytes = allocate(POINTS, oracle->point_bytes);
    assert_ok(wmsm_known_points(curve, 7, 0, POINTS, NULL, bytes, &error), &error);
    for (size_t i = 0; i < POINTS; i++) {
        if (i % 7 == 0) oracle_write(oracle, &oracle->identity, 1, bytes + i * oracle->point_bytes);
        random_bytes(&random, scalars[i], i % 5 ? 1 : sizeof scalars[i]);
    }

    jobs = allocate(MOST_JOBS, sizeof *jobs);
    wmsm_points plain = {.size = sizeof plain, .curve = curve, .count = POINTS, .bytes = bytes};
    for (uint32_t i = 0; wmsm_encoding_name(i); i++)
        add_preset(&plain, wmsm_encoding_name(i), &random);
    add_unreduced(&plain, oracle);
    if (!oracle->prime_order) add_subgroup_checks(plain, oracle, &random);
    plain.precompute = 4;
    add_job(&plain, "le", "precomputed multiples");
    plain.in_subgroup = 1;
    add_job(&plain, "le", "precomputed multiples in the subgroup");
    free(bytes);
    return job_count;
}

static const char *job_name(size_t job) { return jobs[job].name; }

static wmsm_status run(wmsm_context *context, size_t job, void *output, wmsm_error *failure) {
    const wmsm_msm msm = {
        .size = sizeof msm, .count = POINTS, .scalars = scalars, .result = output};
    wmsm_request request = {.size = sizeof request, .msm_count = 1, .msms = &msm};
    wmsm_status status = wmsm_bases_load(context, &jobs[job].points, &request.bases, failure);
    if (status != WMSM_OK) return status;
    status = wmsm_compute(context, &request, NULL, failure);
    wmsm_bases_destroy(request.bases);
    return status;
}

static void tear_down(void) { free(jobs); }

const struct suite loads_suite = {
    .name = "loads",
    .operation = "msm",
    .kernels = "decode decompress subgroup multiples digits",
    .output_bytes = WMSM_MAX_POINT_BYTES,
    .set_up = set_up,
    .job_name = job_name,
    .run = run,
    .tear_down = tear_down,
};
