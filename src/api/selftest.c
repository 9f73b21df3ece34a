#include "api/selftest.h"

#include <stdlib.h>
#include <string.h>

#include "api/context.h"
#include "api/known_answer.h"

/* Some drivers are right in their first run and wrong in every later one. */
enum { ROUNDS = 2 };

struct verdict {
    struct verdict *next;
    struct variant variant;
    wmsm_error failure; /* its status is WMSM_OK for a pass */
};

struct selftest {
    struct verdict *verdict; /* allocated first, so that no result is ever lost */
    unsigned rounds_passed;
    struct known_answer answer;
};

bool same_kernels(const struct variant *a, const struct variant *b) {
    return a->group == b->group && a->field == b->field && a->accumulator == b->accumulator &&
           a->coop_g == b->coop_g && a->stream_s == b->stream_s && a->unrolled == b->unrolled;
}

static const struct verdict *verdict_on(const struct lane *lane, const struct variant *variant) {
    const struct verdict *verdict = lane->verdicts;
    while (verdict && !same_kernels(&verdict->variant, variant)) verdict = verdict->next;
    return verdict;
}

static wmsm_status begin(struct lane *lane, const struct variant *variant, wmsm_error *error) {
    gpu_precompile(lane->gpu, variant);
    struct selftest *test = lane->selftest = calloc(1, sizeof *test);
    if (test) test->verdict = calloc(1, sizeof *test->verdict);
    if (!test || !test->verdict) return fail_memory(error);
    test->verdict->variant = *variant;
    return known_answer_init(&test->answer, variant, error);
}

static wmsm_status run_rounds(struct lane *lane, wmsm_error *error) {
    struct selftest *test = lane->selftest;
    for (; test->rounds_passed < ROUNDS; test->rounds_passed++) {
        group_point *sums = test->answer.sums;
        TRY(lane_sum(lane, &test->answer.msm, sums, error));
        if (!known_answer_matches(&test->answer))
            return fail(error, WMSM_ERROR_DEVICE, "the sum of run %u was wrong",
                        test->rounds_passed + 1);
    }
    return WMSM_OK;
}

/* Want of memory, or the loss of the device, says nothing about the variant. */
static wmsm_status conclude(struct lane *lane, wmsm_status status, const wmsm_error *error) {
    if (status == WMSM_OK || (status == WMSM_ERROR_DEVICE && !lane_is_lost(lane))) {
        struct verdict *verdict = lane->selftest->verdict;
        const struct variant *variant = &verdict->variant;
        if (status != WMSM_OK)
            error_describe(&verdict->failure, status, "%s with %s on %s failed the self-test: %s",
                           wmsm_field_name(variant->field),
                           wmsm_accumulator_name(variant->accumulator), variant->group->name,
                           error->message);
        verdict->next = lane->verdicts;
        lane->verdicts = verdict;
        lane->selftest->verdict = NULL;
        status = WMSM_OK;
    }
    selftest_abandon(lane);
    return status;
}

wmsm_status selftest_require(struct lane *lane, const struct variant *variant, wmsm_error *error) {
    for (;;) {
        /* A pass frees the lane for other work, so it waits for any test that is under way. */
        const struct verdict *verdict = verdict_on(lane, variant);
        if (verdict && (!lane->selftest || verdict->failure.status != WMSM_OK)) {
            if (verdict->failure.status != WMSM_OK) *error = verdict->failure;
            return verdict->failure.status;
        }
        wmsm_status status = lane->selftest ? WMSM_OK : begin(lane, variant, error);
        if (status == WMSM_OK) status = run_rounds(lane, error);
        if (status == WMSM_PENDING) return status;
        TRY(conclude(lane, status, error));
    }
}

const char *selftest_refusal(const struct lane *lane, const struct variant *variant) {
    const struct verdict *verdict = verdict_on(lane, variant);
    return verdict && verdict->failure.status != WMSM_OK ? verdict->failure.message : NULL;
}

bool selftest_has_passed(const struct lane *lane, const struct group *group) {
    for (const struct verdict *verdict = lane->verdicts; verdict; verdict = verdict->next)
        if (verdict->variant.group == group && verdict->failure.status == WMSM_OK) return true;
    return false;
}

void selftest_forget(struct lane *lane, const struct variant *variant) {
    for (struct verdict **link = &lane->verdicts; *link;) {
        struct verdict *verdict = *link;
        if (variant && !same_kernels(&verdict->variant, variant)) {
            link = &verdict->next;
        } else {
            *link = verdict->next;
            free(verdict);
        }
    }
}

void selftest_abandon(struct lane *lane) {
    if (lane->selftest) free(lane->selftest->verdict);
    free(lane->selftest);
    lane->selftest = NULL;
}
