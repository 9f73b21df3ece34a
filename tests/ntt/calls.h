/* The cases of transforms.h, through the public interface. */
#ifndef WMSM_TESTS_NTT_CALLS_H
#define WMSM_TESTS_NTT_CALLS_H

#include <wmsm/ntt.h>

#include "api/problem.h"
#include "ntt/transforms.h"

/* It points into the case, and has neither input nor output yet. */
wmsm_ntt_request request_of(const struct ntt_case *);

/* These fail the test on an error. `values` may be NULL; the caller frees what is read. */
wmsm_vector *vector_of(wmsm_context *, wmsm_curve, const uint8_t *values, size_t count);
uint8_t *vector_values(wmsm_vector *);

/* Draws a case and its input, runs it from and to the host, and checks the output. */
wmsm_report run_case(wmsm_context *, wmsm_curve, unsigned log_count, unsigned form, size_t batch);

#endif
