/* An MSM with an answer from the oracle, and the calls that the API's tests make with it.
 * Point i is (first + i * step) G, so any size costs the oracle one multiplication. */
#ifndef WMSM_TESTS_API_PROBLEM_H
#define WMSM_TESTS_API_PROBLEM_H

#include "support/testing.h"

#include <string.h>

#include <wmsm/wmsm.h>

#include "support/oracle.h"

enum scalar_shape { UNIFORM, BITS, EQUAL, SPARSE, SCALAR_SHAPES };

struct problem {
    wmsm_curve curve;
    const struct oracle *oracle;
    size_t count;
    uint64_t first, step;
    uint8_t *points, *scalars; /* in the encoding "le" */
};

struct problem problem_create(wmsm_curve curve, size_t count);
void problem_destroy(struct problem *problem);
void problem_set_scalars(struct problem *problem, enum scalar_shape shape, uint64_t seed);

wmsm_points problem_points(const struct problem *problem);

/* One MSM with its request and room for all that comes back. It must not move. */
struct call {
    const struct problem *problem;
    wmsm_msm msm;
    wmsm_request request;
    wmsm_report report;
    wmsm_error error;
    uint8_t result[WMSM_MAX_POINT_BYTES];
};

/* Over terms offset .. offset + count - 1 of the problem. */
void call_init(struct call *call, const struct problem *problem, wmsm_bases *bases, size_t offset,
               size_t count);
bool call_is_right(const struct call *call);
bool call_is_untouched(const struct call *call);

/* Fails the test unless the call gives the right sum, or an error with a message and no result. */
wmsm_status call_run(struct call *call, wmsm_context *context);
/* The same for the whole problem, and only the right sum will do. `tuning` may be NULL. */
wmsm_report solve(const struct problem *problem, wmsm_context *context, wmsm_bases *bases,
                  const wmsm_tuning *tuning);

/* These fail the test on an error. The options need no size. */
wmsm_context *context_with(wmsm_options options);
wmsm_bases *load(const struct problem *problem, wmsm_context *context);
/* Waits for a job and destroys it. `report` may be NULL. */
wmsm_status finish(wmsm_job *job, wmsm_report *report, wmsm_error *error);

#define assert_mentions(text, part)                                                                \
    do {                                                                                           \
        if (!strstr(text, part)) fail_test("\"%s\" does not mention \"%s\"", text, part);          \
    } while (0)

#endif
