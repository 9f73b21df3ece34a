/* The limits under which a device is opened, and what follows from them. */
#ifndef WMSM_GPU_LIMITS_H
#define WMSM_GPU_LIMITS_H

#include <wmsm/tuning.h>

wmsm_status limits_mode_check(wmsm_limits_mode mode, wmsm_error *error);

/* `adapter` with the limits and features that a device opened under `mode` has. */
wmsm_adapter adapter_restrict(const wmsm_adapter *adapter, wmsm_limits_mode mode);

/* The most bytes that one storage buffer may hold. */
uint64_t binding_limit(const wmsm_limits *limits);

/* The limb layout to use: `asked`, or the adapter's fastest if that is WMSM_FIELD_AUTO. */
wmsm_status layout_choose(const wmsm_adapter *adapter, wmsm_field asked, wmsm_field *layout,
                          wmsm_error *error);

#endif
