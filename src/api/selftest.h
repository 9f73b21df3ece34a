/* The known-answer test that a variant must pass before its sums are believed. */
#ifndef WMSM_API_SELFTEST_H
#define WMSM_API_SELFTEST_H

#include "api/lane.h"
#include "msm/known_answer.h"

/* Whether two variants differ only in sizes, and so share one verdict. */
bool same_kernels(const struct variant *a, const struct variant *b);

/* WMSM_OK if the variant's kernels, and those of `loaders`, have passed on this lane's device; they
 * are tested if they have not been. WMSM_ERROR_DEVICE if the device is lost, or if any kernel of
 * the variant has ever failed or not compiled. */
wmsm_status selftest_require(struct lane *lane, const struct variant *variant, loader_set loaders,
                             wmsm_error *error);

/* Why the variant failed, or NULL if it has not. It lasts until the verdict is forgotten. */
const char *selftest_refusal(const struct lane *lane, const struct variant *variant);
bool selftest_has_passed(const struct lane *lane, const struct group *group);

/* Forgets the verdict on one variant, or with NULL on all. */
void selftest_forget(struct lane *lane, const struct variant *variant);
/* Frees a test that is under way, once the lane has no task. */
void selftest_abandon(struct lane *lane);

#endif
