/* What the times of past jobs say about our forecasts. */
#ifndef WMSM_RUNTIME_CORRECTIONS_H
#define WMSM_RUNTIME_CORRECTIONS_H

#include <stdbool.h>

enum processor { ON_CPU, ON_GPU, PROCESSORS };

enum work_kind { WORK_LOAD, WORK_MSM, WORK_NTT, WORK_PROOF, WORK_KINDS };
enum { COST_CLASSES = 4, SIZE_CLASSES = 16 };

/* A forecast errs alike for work of one kind and of like size, in fields of like cost. */
struct work_class {
    enum work_kind kind;
    unsigned cost, size;
};

/* For work on `items` terms or elements, whose coordinates have `degree` elements of such bytes. */
struct work_class work_class_of(enum work_kind kind, unsigned element_bytes, unsigned degree,
                                double items);

/* The observed time over the forecast, or 0 where none has been observed. */
struct corrections {
    float factors[PROCESSORS][WORK_KINDS][COST_CLASSES][SIZE_CLASSES];
};

/* `ms`, corrected by what was observed in that class or else at the nearest size. */
double corrections_apply(const struct corrections *corrections, enum processor processor,
                         struct work_class class, double ms);
bool corrections_have(const struct corrections *corrections, enum processor processor,
                      struct work_class class);
/* Work forecast at `ms`, before correction, took `observed_ms`. It ignores an `ms` of 0. */
void corrections_observe(struct corrections *corrections, enum processor processor,
                         struct work_class class, double ms, double observed_ms);

#endif
