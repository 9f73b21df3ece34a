/* Runs a test's own kernel over the emitted field and curve code, on the first adapter. */
#ifndef WMSM_TESTS_WGSL_PROBE_H
#define WMSM_TESTS_WGSL_PROBE_H

#include "device/device.h"
#include "msm/kernels/kernels.h"

/* cmocka's group set-up and tear-down: the state is an open `struct device`. */
int probe_open(void **state);
int probe_close(void **state);

/* `kernel` declares Params, a read_write buffer at binding 2, and `run`. The buffer starts as
 * `bytes` of `data`, and is read back into it. `threads` is a multiple of 64. */
void probe_run(struct device *device, const struct group *group, wmsm_field field,
               const char *kernel, uint32_t threads, void *data, size_t bytes);

#endif
