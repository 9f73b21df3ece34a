#include "gpu/selftest.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/integer.h"

/* Twice what a test takes on the largest group, under `narrow` and the longest `stream`. */
enum { AMPLE_ROOM = 256 << 20 };

/* `outcome` is how the test ended, and `error` says why if it failed. */
static wmsm_status record(struct gpu *gpu, const struct selftest *test, wmsm_status outcome,
                          wmsm_error *error) {
    struct verdict *verdict = verdicts_find(gpu->verdicts, &test->set);
    if (!verdict) {
        verdict = calloc(1, sizeof *verdict);
        if (!verdict) return fail_memory(error);
        verdict->set = test->set;
        verdict->room = AMPLE_ROOM;
        verdict->next = gpu->verdicts;
        gpu->verdicts = verdict;
    }
    verdict->extras |= test->extras;
    verdict->room = MIN(verdict->room, memory_available(&gpu->memory));
    if (outcome == WMSM_OK) return WMSM_OK;
    if (!test->subject_name)
        error_describe(&verdict->failure, outcome, "%s failed the self-test: %s", test->method,
                       error->message);
    else
        error_describe(&verdict->failure, outcome, "%s with %s on %s failed the self-test: %s",
                       wmsm_field_name(test->set.layout), test->method, test->subject_name,
                       error->message);
    return WMSM_OK;
}

static bool is_settled(const struct verdict *verdict, unsigned extras) {
    return verdict && (verdict->failure.status != WMSM_OK || !(extras & ~verdict->extras));
}

/* A test shrinks to fit the budget, as jobs do, and then reaches fewer paths. Such a pass does not
 * vouch for jobs that have twice the room. */
static void forget_cramped_pass(struct gpu *gpu, const struct kernel_set *set) {
    const struct verdict *verdict = verdicts_find(gpu->verdicts, set);
    if (verdict && verdict->failure.status == WMSM_OK && verdict->room < AMPLE_ROOM &&
        memory_available(&gpu->memory) > 2 * verdict->room)
        verdicts_forget(&gpu->verdicts, set);
}

wmsm_status selftest_require(struct gpu *gpu, const struct selftest *test, struct task **running,
                             wmsm_error *error) {
    if (!*running) forget_cramped_pass(gpu, &test->set);
    if (*running || !is_settled(verdicts_find(gpu->verdicts, &test->set), test->extras)) {
        wmsm_status status = *running ? WMSM_OK : test->start(gpu, test, running, error);
        if (status == WMSM_OK) status = task_advance(running, error);
        /* Want of memory, or the loss of the device, says nothing about the kernels. */
        if (status != WMSM_OK && (status != WMSM_ERROR_DEVICE || gpu_is_lost(gpu))) return status;
        TRY(record(gpu, test, status, error));
    }
    const wmsm_error *failure = &verdicts_find(gpu->verdicts, &test->set)->failure;
    if (failure->status != WMSM_OK) *error = *failure;
    return failure->status;
}
