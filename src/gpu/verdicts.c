#include "gpu/verdicts.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

static bool same_set(const struct kernel_set *a, const struct kernel_set *b) {
    return a->subject == b->subject && a->layout == b->layout &&
           memcmp(a->options, b->options, sizeof a->options) == 0 &&
           strcmp(a->operation, b->operation) == 0;
}

struct verdict *verdicts_find(struct verdict *verdicts, const struct kernel_set *set) {
    while (verdicts && !same_set(&verdicts->set, set)) verdicts = verdicts->next;
    return verdicts;
}

const char *verdicts_refusal(struct verdict *verdicts, const struct kernel_set *set) {
    const struct verdict *verdict = verdicts_find(verdicts, set);
    return verdict && verdict->failure.status != WMSM_OK ? verdict->failure.message : NULL;
}

void verdicts_forget(struct verdict **verdicts, const struct kernel_set *set) {
    while (*verdicts) {
        struct verdict *verdict = *verdicts;
        if (set && !same_set(&verdict->set, set)) {
            verdicts = &verdict->next;
        } else {
            *verdicts = verdict->next;
            free(verdict);
        }
    }
}
