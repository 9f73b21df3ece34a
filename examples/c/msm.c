/* One MSM on BN254, checked against its known answer.
 *
 *     cc msm.c $(pkg-config --cflags --libs wmsm) -o msm
 *     ./msm        # on the faster device
 *     ./msm gpu    # on the GPU, or fail */
#include <stdio.h>
#include <string.h>

#include <wmsm/wmsm.h>

/* The default encoding: x and y, and each scalar, as 32 little-endian bytes. */
enum { COUNT = 4096, POINT_BYTES = 64, SCALAR_BYTES = 32, SEED = 1 };

static uint8_t points[COUNT][POINT_BYTES];
static uint8_t scalars[COUNT][SCALAR_BYTES];

/* A prover loads its bases once, and calls wmsm_compute for each proof. */
static wmsm_status sum_terms(wmsm_context *context, void *sum, wmsm_report *report,
                             wmsm_error *error) {
    wmsm_points source = WMSM_INIT(wmsm_points);
    source.curve = WMSM_BN254;
    source.bytes = points;
    source.count = COUNT;
    wmsm_bases *bases = NULL;
    wmsm_status status = wmsm_bases_load(context, &source, &bases, error);
    if (status != WMSM_OK) return status;

    wmsm_msm msm = WMSM_INIT(wmsm_msm);
    msm.scalars = scalars;
    msm.count = COUNT;
    msm.result = sum;
    wmsm_request request = WMSM_INIT(wmsm_request);
    request.bases = bases;
    request.msms = &msm;
    request.msm_count = 1;
    status = wmsm_compute(context, &request, report, error);

    wmsm_bases_destroy(bases);
    return status;
}

int main(int argc, char **argv) {
    uint32_t noise = SEED;
    for (size_t i = 0; i < COUNT; i++) {
        for (size_t j = 0; j < SCALAR_BYTES; j++) {
            noise = noise * 1664525 + 1013904223;
            scalars[i][j] = (uint8_t)(noise >> 24);
        }
    }

    wmsm_options options = WMSM_INIT(wmsm_options);
    if (argc > 1 && strcmp(argv[1], "gpu") == 0) options.device = WMSM_DEVICE_GPU;

    uint8_t sum[POINT_BYTES], expected[POINT_BYTES];
    wmsm_report report = WMSM_INIT(wmsm_report);
    wmsm_context *context = NULL;
    wmsm_error error;
    const int failed =
        wmsm_known_points(WMSM_BN254, SEED, 0, COUNT, NULL, points, &error) ||
        wmsm_known_sum(WMSM_BN254, SEED, 0, COUNT, NULL, scalars, expected, &error) ||
        wmsm_context_create(&options, &context, &error) || sum_terms(context, sum, &report, &error);
    wmsm_context_destroy(context);

    if (failed || memcmp(sum, expected, sizeof sum) != 0) {
        fprintf(stderr, "msm: %s\n", failed ? error.message : "wrong sum");
        return 1;
    }
    printf("verified: %d terms on %s (%s)\n", COUNT,
           report.device == WMSM_DEVICE_GPU ? report.adapter : "the CPU", report.note);
    return 0;
}
