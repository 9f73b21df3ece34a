/* Transforms on the CPU, in place. `values` holds `batch` vectors one after another, each of
 * 2^log_count elements below p, aligned to 8. `pool` and `control` may be NULL. They fail only for
 * want of memory or when cancelled, and the values are then meaningless. */
#ifndef WMSM_NTT_CPU_H
#define WMSM_NTT_CPU_H

#include "base/control.h"
#include "base/pool.h"
#include "ntt/ntt.h"

wmsm_status transform_cpu(const struct transform *transform, void *values, size_t batch,
                          struct pool *pool, struct control *control, wmsm_error *error);

/* From each polynomial's values at root^k to its values at shift root^k. */
wmsm_status ntt_cpu_extend(const struct field *field, unsigned log_count, field_element root,
                           field_element shift, void *values, size_t batch, struct pool *pool,
                           struct control *control, wmsm_error *error);

#endif
