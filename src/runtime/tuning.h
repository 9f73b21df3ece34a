/* A caller's tuning: checking it, and laying one over another. */
#ifndef WMSM_RUNTIME_TUNING_H
#define WMSM_RUNTIME_TUNING_H

#include <wmsm/tuning.h>

/* Refuses values that no group or adapter could honour. */
wmsm_status tuning_check(const wmsm_tuning *tuning, wmsm_error *error);
/* The same, and it names the accumulator where G or S implies one. */
wmsm_status tuning_complete(wmsm_tuning *tuning, wmsm_error *error);

/* `over`, with each field that it leaves at 0 taken from `under`. */
wmsm_tuning tuning_over(const wmsm_tuning *over, const wmsm_tuning *under);

#endif
