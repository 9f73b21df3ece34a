/* Rewrites a WGSL module so that it holds all of its mutants, and a uniform picks one. So a kernel
 * compiles once, however many it has. Each statement of a .wgsl file that `main` reaches is broken
 * in every way that applies to it:
 *
 *     an assignment, a call, `break` or `continue`    is skipped
 *     `return x`, or arithmetic in a `let` or `var`   gives zero
 *     the condition of an `if` or a `select`          is always true, and always false
 *     a loop                                          ends after one turn
 *     an atomic, or a parameter of the dispatch       reads as zero
 *
 * A loop that a mutant makes endless is stopped, and fails its job as a watchdog would.
 *
 * A mutant that skips the first write of a workgroup variable reads what an earlier workgroup left
 * there. That can be the right value throughout a self-test, so its fate varies with the adapter.
 */
#ifndef WMSM_TESTS_MUTANTS_MUTATE_H
#define WMSM_TESTS_MUTANTS_MUTATE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* One way to break one place. */
struct site {
    char description[200]; /* "claim: `atomicLoad(&claimed)` reads zero" */
    bool steers_barrier;   /* so all lanes of a workgroup must agree on it */
};

/* A mutant may be confined to some threads, as drivers' faults often are. */
enum { IN_UPPER_LANES = 1, IN_LATER_WORKGROUPS = 2 };

/* What the two unused words of a dispatch's Launch must hold. Zeros leave the module honest. */
struct mutant {
    uint32_t site; /* counted from 1 */
    uint32_t scope;
};

enum { MUTANT_OFFSET = 8 }; /* in bytes */

struct mutated {
    char *wgsl;
    struct site *sites;
    size_t site_count;
};

struct mutated mutate(const char *wgsl);
void mutated_free(struct mutated *mutated);

#endif
