/* The self-test's input: a batch small enough for a few milliseconds, and made to reach the rare
 * branches. Its answer comes from the CPU. */
#ifndef WMSM_API_KNOWN_ANSWER_H
#define WMSM_API_KNOWN_ANSWER_H

#include "gpu/gpu.h"

enum { KNOWN_TERMS = 96, KNOWN_MSMS = 2 };

/* It points into itself, so it must not move. */
struct known_answer {
    struct gpu_msm msm;
    group_point sums[KNOWN_MSMS]; /* for the GPU to fill */

    struct msm_terms terms[KNOWN_MSMS];
    group_point expected[KNOWN_MSMS];
    uint64_t points[KNOWN_TERMS * MAX_POINT_WORDS];
    uint8_t scalars[KNOWN_TERMS][SCALAR_BYTES];
};

wmsm_status known_answer_init(struct known_answer *answer, const struct variant *variant,
                              wmsm_error *error);
bool known_answer_matches(const struct known_answer *answer);

#endif
