#include "api/selftest.h"

#include <stdlib.h>

#include "api/context.h"

/* Some drivers are right in their first run and wrong in every later one. */
enum { ROUNDS = 2 };

struct verdict {
    struct verdict *next;
    struct variant variant;
    loader_set loaders; /* that have passed too */
    wmsm_error failure; /* its status is WMSM_OK for a pass */
};

struct selftest {
    struct verdict *verdict; /* allocated first, so that no result is ever lost */
    unsigned rounds_passed;
    bool summed; /* in this round */
    struct gpu_bases *resident;
    struct known_answer answer;
};

bool same_kernels(const struct variant *a, const struct variant *b) {
    return a->group == b->group && a->field == b->field && a->accumulator == b->accumulator &&
           a->coop_g == b->coop_g && a->stream_s == b->stream_s && a->unrolled == b->unrolled;
}

static struct verdict *verdict_on(const struct lane *lane, const struct variant *variant) {
    struct verdict *verdict = lane->verdicts;
    while (verdict && !same_kernels(&verdict->variant, variant)) verdict = verdict->next;
    return verdict;
}

static wmsm_status begin(struct lane *lane, const struct variant *variant, loader_set loaders,
                         wmsm_error *error) {
    gpu_precompile(lane->gpu, variant);
    struct selftest *test = lane->selftest = calloc(1, sizeof *test);
    if (test) test->verdict = calloc(1, sizeof *test->verdict);
    if (!test || !test->verdict) return fail_memory(error);
    test->verdict->variant = *variant;
    test->verdict->loaders = loaders;
    return known_answer_init(&test->answer, variant, loaders, error);
}

static void drop_resident(struct selftest *test) {
    if (test->resident) gpu_bases_destroy(test->resident);
    test->resident = NULL;
}

static wmsm_status check_sums(struct lane *lane, struct selftest *test, wmsm_error *error) {
    struct known_answer *answer = &test->answer;
    const bool first = test->rounds_passed == 0;
    known_answer_pose(answer, first);
    /* Only resident bases let the accumulator fetch. */
    if ((first || test->verdict->loaders) && !test->resident)
        TRY(lane_load(lane, &answer->load, &test->resident, error));
    answer->msm.resident = test->resident;
    TRY(lane_sum(lane, &answer->msm, answer->sums, error));
    drop_resident(test);
    if (known_answer_matches(answer)) return WMSM_OK;
    return fail(error, WMSM_ERROR_DEVICE, "the sum of run %u was wrong", test->rounds_passed + 1);
}

static wmsm_status check_refusal(struct lane *lane, struct selftest *test, wmsm_error *error) {
    const wmsm_status status = lane_load(lane, &test->answer.outsider, &test->resident, error);
    if (status == WMSM_OK)
        return fail(error, WMSM_ERROR_DEVICE, "a point outside the subgroup was let in");
    return status == WMSM_ERROR_POINT ? WMSM_OK : status;
}

static wmsm_status run_rounds(struct lane *lane, struct selftest *test, wmsm_error *error) {
    for (; test->rounds_passed < ROUNDS; test->rounds_passed++) {
        if (!test->summed) TRY(check_sums(lane, test, error));
        test->summed = true;
        if (test->verdict->loaders & LOADER_SUBGROUP) TRY(check_refusal(lane, test, error));
        test->summed = false;
    }
    return WMSM_OK;
}

/* `failure` is NULL for a pass. */
static void record_verdict(struct lane *lane, struct selftest *test, const char *failure) {
    const struct variant *variant = &test->verdict->variant;
    struct verdict *verdict = verdict_on(lane, variant);
    if (verdict) {
        verdict->loaders |= test->verdict->loaders;
    } else {
        verdict = test->verdict;
        verdict->next = lane->verdicts;
        lane->verdicts = verdict;
        test->verdict = NULL;
    }
    if (failure)
        error_describe(&verdict->failure, WMSM_ERROR_DEVICE,
                       "%s with %s on %s failed the self-test: %s", wmsm_field_name(variant->field),
                       wmsm_accumulator_name(variant->accumulator), variant->group->name, failure);
}

wmsm_status selftest_require(struct lane *lane, const struct variant *variant, loader_set loaders,
                             wmsm_error *error) {
    for (;;) {
        const struct verdict *verdict = verdict_on(lane, variant);
        if (verdict && verdict->failure.status != WMSM_OK) {
            *error = verdict->failure;
            return WMSM_ERROR_DEVICE;
        }
        /* A pass frees the lane for other work, so it waits for any test that is under way. */
        if (verdict && !(loaders & ~verdict->loaders) && !lane->selftest) return WMSM_OK;

        wmsm_status status = lane->selftest ? WMSM_OK : begin(lane, variant, loaders, error);
        if (status == WMSM_OK) status = run_rounds(lane, lane->selftest, error);
        if (status == WMSM_PENDING) return status;
        /* Want of memory, or the loss of the device, says nothing about the variant. */
        const bool conclusive =
            status == WMSM_OK || (status == WMSM_ERROR_DEVICE && !lane_is_lost(lane));
        if (conclusive)
            record_verdict(lane, lane->selftest, status == WMSM_OK ? NULL : error->message);
        selftest_abandon(lane);
        if (!conclusive) return status;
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
    if (!lane->selftest) return;
    drop_resident(lane->selftest);
    free(lane->selftest->verdict);
    free(lane->selftest);
    lane->selftest = NULL;
}
