#include "gpu/selftest.h"

#include <stdlib.h>

#include "base/error.h"

/* `outcome` is how the test ended, and `error` says why if it failed. */
static wmsm_status record(struct gpu *gpu, const struct selftest *test, wmsm_status outcome,
                          wmsm_error *error) {
    struct verdict *verdict = verdicts_find(gpu->verdicts, &test->set);
    if (!verdict) {
        verdict = calloc(1, sizeof *verdict);
        if (!verdict) return fail_memory(error);
        verdict->set = test->set;
        verdict->next = gpu->verdicts;
        gpu->verdicts = verdict;
    }
    verdict->extras |= test->extras;
    if (outcome != WMSM_OK)
        error_describe(&verdict->failure, outcome, "%s with %s on %s failed the self-test: %s",
                       wmsm_field_name(test->set.layout), test->method, test->subject_name,
                       error->message);
    return WMSM_OK;
}

static bool is_settled(const struct verdict *verdict, unsigned extras) {
    return verdict && (verdict->failure.status != WMSM_OK || !(extras & ~verdict->extras));
}

wmsm_status selftest_require(struct gpu *gpu, const struct selftest *test, struct task **running,
                             wmsm_error *error) {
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
