/* What the prover and the verifier share. */
#ifndef WMSM_RAPIDSNARK_SHARED_H
#define WMSM_RAPIDSNARK_SHARED_H

#include "base/failure.h"

#include <wmsm/wmsm.h>

#pragma GCC visibility push(default)
#include "include/prover.h"
#include "include/verifier.h"
#pragma GCC visibility pop

/* The one context of the process, or NULL. It is never destroyed, so that calls which each bring
 * their own key still share an open GPU and its compiled kernels. */
wmsm_context *shared_context(struct failure *failure);

/* Copies the message of a failure, if there is one, to the caller's buffer. */
void copy_message(const struct failure *failure, char *buffer, unsigned long long size);

#define GIVEN(pointer, failure) ((pointer) || fail_input(failure, "%s is NULL", #pointer))

#endif
