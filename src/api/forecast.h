/* How long work will take on a GPU, and what past jobs say about our forecasts. Pure arithmetic. */
#ifndef WMSM_API_FORECAST_H
#define WMSM_API_FORECAST_H

#include "gpu/family.h"

enum processor { ON_CPU, ON_GPU, PROCESSORS };

/* A forecast errs alike for work of like size in fields of like cost. */
enum { COST_CLASSES = 4, SIZE_CLASSES = 16 };

struct work_class {
    unsigned cost, size;
};

struct forecast {
    float corrections[PROCESSORS][COST_CLASSES][SIZE_CLASSES]; /* observed over forecast, or 0 */
    double regret_ms; /* what jobs have lost on the CPU since the GPU was last started */
};

struct work_class forecast_class(const struct group *group, double live_terms);

/* The cost of an addition in the group, with BN254's as 1. */
double forecast_cost(const struct group *group);

/* `msms` MSMs over resident bases on a warm GPU. */
double forecast_gpu_ms(const struct profile *profile, const struct group *group, uint32_t msms,
                       double terms, double live_terms);
double forecast_upload_ms(double bytes);

/* `ms`, corrected by what was observed in that class or else in the nearest one. */
double forecast_correct(const struct forecast *forecast, enum processor processor,
                        struct work_class class, double ms);
bool forecast_was_observed(const struct forecast *forecast, enum processor processor,
                           struct work_class class);
/* Work forecast at `ms` before correction took `observed_ms`. */
void forecast_observe(struct forecast *forecast, enum processor processor, struct work_class class,
                      double ms, double observed_ms);

#endif
