/* The self-test's sums. Each takes a millisecond or two, and together they take every kernel
 * down every path, in the upper lanes of a later workgroup too. tests/mutants holds them to that.
 */
#ifndef WMSM_MSM_GPU_KNOWN_ANSWER_H
#define WMSM_MSM_GPU_KNOWN_ANSWER_H

#include "msm/gpu/sum.h"

enum { KNOWN_TERMS = 9600, KNOWN_MSMS = 3, KNOWN_KINDS = 212 }; /* the most in a run */
enum { FIRST_BINS_RUN = 7, KNOWN_RUNS = 10 }; /* the last runs test the sort by bins */

/* Whether the run is for the kernels of a loader_set, which not all jobs need. */
bool known_run_tests_loaders(unsigned index);

/* One run. It points into itself, so it must not move. */
struct known_answer {
    /* The caller runs `load` first, and sets msm.resident. Otherwise the bases are streamed. */
    bool resident;
    struct gpu_load load;
    struct gpu_msm msm;
    group_point sums[KNOWN_MSMS]; /* for the GPU to fill */

    uint8_t kinds[KNOWN_TERMS];                         /* of each base */
    uint64_t kind_points[KNOWN_KINDS][MAX_POINT_WORDS]; /* as host points */
    struct msm_terms terms[KNOWN_MSMS];
    group_point expected[KNOWN_MSMS];
    uint8_t points[KNOWN_TERMS * WMSM_MAX_POINT_BYTES];
    uint8_t scalars[KNOWN_TERMS][SCALAR_BYTES];
};

wmsm_status known_answer_init(struct known_answer *answer, const struct variant *variant,
                              loader_set loaders, unsigned index, wmsm_error *error);
bool known_answer_matches(const struct known_answer *answer);

#endif
