/* A double at the device seam. It passes all work on to the real device, but compiles the chosen
 * kernels with their mutants inside, and switches one on. The linker puts it in place. */
#ifndef WMSM_TESTS_MUTANTS_DOUBLE_H
#define WMSM_TESTS_MUTANTS_DOUBLE_H

#include "mutants/mutate.h"

struct suspect {
    char label[96];
    struct mutated module;
    struct device_kernel *kernel;
    unsigned dispatches;
};

enum { MOST_SUSPECTS = 32 };

extern struct seam_double {
    /* The names of the kernels to mutate, which spaces separate. Set it before any is compiled. */
    const char *kernels;
    bool poses_as_h200;  /* the adapter then gets NVIDIA's formulas and workgroups */
    uint32_t bins, tile; /* if not 0, the caps of every plan but those of the self-test */
    struct suspect suspects[MOST_SUSPECTS];
    size_t suspect_count;

    const struct suspect *culprit; /* NULL while all are honest */
    struct mutant mutant;
} seam;

#endif
