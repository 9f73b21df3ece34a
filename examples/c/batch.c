/* Three commitments over one set of BLS12-381 bases, in one job that runs in the background. The
 * bases are blst_p1_affine structs, read as they lie in memory.
 *
 *     cc batch.c $(pkg-config --cflags --libs wmsm) -o batch */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <wmsm/wmsm.h>

enum { COUNT = 1024, BATCH = 3, POINT_BYTES = 96, SCALAR_BYTES = 32, SEED = 1 };

static uint8_t points[COUNT][POINT_BYTES];
static uint8_t scalars[BATCH][COUNT][SCALAR_BYTES];
static wmsm_error error;

static void check(wmsm_status status) {
    if (status == WMSM_OK) return;
    fprintf(stderr, "batch: %s\n", error.message);
    exit(1);
}

int main(void) {
    wmsm_encoding blst = WMSM_INIT(wmsm_encoding);
    check(wmsm_encoding_preset("blst", WMSM_BLS12_381, &blst, &error));
    check(wmsm_known_points(WMSM_BLS12_381, SEED, 0, COUNT, &blst, points, &error));

    wmsm_context *context;
    check(wmsm_context_create(NULL, &context, &error));

    wmsm_points source = WMSM_INIT(wmsm_points);
    source.curve = WMSM_BLS12_381;
    source.encoding = &blst;
    source.bytes = points;
    source.count = COUNT;
    source.check = WMSM_CHECK_SUBGROUP; /* which also lets the library take shortcuts */
    wmsm_bases *bases;
    check(wmsm_bases_load(context, &source, &bases, &error));

    /* Each MSM of a batch has its own range of the bases. */
    uint8_t sums[BATCH][POINT_BYTES];
    wmsm_msm msms[BATCH];
    for (size_t k = 0; k < BATCH; k++) {
        for (size_t i = 0; i < COUNT; i++) memset(scalars[k][i], (int)(i + k), SCALAR_BYTES - 1);
        msms[k] = WMSM_INIT(wmsm_msm);
        msms[k].offset = 100 * k;
        msms[k].count = COUNT >> k;
        msms[k].scalars = scalars[k];
        msms[k].result = sums[k];
    }
    wmsm_request request = WMSM_INIT(wmsm_request);
    request.bases = bases;
    request.msms = msms;
    request.msm_count = BATCH;
    request.scalar_encoding = request.result_encoding = &blst;

    wmsm_job *job;
    check(wmsm_compute_start(context, &request, &job, &error));
    wmsm_status status;
    while ((status = wmsm_job_wait(job, 100, &error)) == WMSM_PENDING)
        printf("%3.0f%%\n", 100 * wmsm_job_progress(job));
    check(status);

    wmsm_job_destroy(job);
    wmsm_bases_destroy(bases);
    wmsm_context_destroy(context);

    for (size_t k = 0; k < BATCH; k++) {
        uint8_t expected[POINT_BYTES];
        check(wmsm_known_sum(WMSM_BLS12_381, SEED, msms[k].offset, (size_t)msms[k].count, &blst,
                             scalars[k], expected, &error));
        if (memcmp(sums[k], expected, sizeof expected) != 0) {
            fprintf(stderr, "batch: sum %zu is wrong\n", k);
            return 1;
        }
    }
    printf("verified: a batch of %d\n", BATCH);
    return 0;
}
