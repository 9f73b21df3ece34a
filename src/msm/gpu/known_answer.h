/* The self-test's input: a batch small enough for a few milliseconds, and made to reach the rare
 * branches. Its answer comes from the CPU. */
#ifndef WMSM_MSM_GPU_KNOWN_ANSWER_H
#define WMSM_MSM_GPU_KNOWN_ANSWER_H

#include "msm/gpu/sum.h"

enum { KNOWN_TERMS = 96, KNOWN_MSMS = 2 };

/* The kernels that only some loads use. */
enum { LOADER_DECOMPRESS = 1, LOADER_SUBGROUP = 2, LOADER_MULTIPLES = 4 };
typedef unsigned loader_set;

loader_set loaders_of(const struct gpu_load *load);

/* It points into itself, so it must not move. */
struct known_answer {
    struct gpu_msm msm;       /* over streamed points */
    struct gpu_load load;     /* of the same points, by way of the loaders that were asked for */
    struct gpu_load outsider; /* under LOADER_SUBGROUP: a load that must be refused */
    group_point sums[KNOWN_MSMS]; /* for the GPU to fill */

    struct msm_terms terms[KNOWN_MSMS];
    group_point expected[KNOWN_MSMS];
    uint64_t points[KNOWN_TERMS * MAX_POINT_WORDS];
    uint8_t encoded[(KNOWN_TERMS + 1) * WMSM_MAX_POINT_BYTES];
    uint8_t scalars[KNOWN_TERMS][SCALAR_BYTES];
};

wmsm_status known_answer_init(struct known_answer *answer, const struct variant *variant,
                              loader_set loaders, wmsm_error *error);
/* Most jobs are one MSM of dense scalars, reduced mod r, in long windows. The other way takes the
 * remaining paths through the same kernels. */
void known_answer_pose(struct known_answer *answer, bool as_most_jobs);
bool known_answer_matches(const struct known_answer *answer);

#endif
