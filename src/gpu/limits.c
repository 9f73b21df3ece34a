#include "gpu/limits.h"

#include "base/error.h"
#include "base/integer.h"

wmsm_status limits_mode_check(wmsm_limits_mode mode, wmsm_error *error) {
    if ((unsigned)mode <= WMSM_LIMITS_COMPAT) return WMSM_OK;
    return fail(error, WMSM_ERROR_ARGUMENT, "unknown limits mode %d", (int)mode);
}

wmsm_adapter adapter_restrict(const wmsm_adapter *adapter, wmsm_limits_mode mode) {
    wmsm_adapter restricted = *adapter;
    if (mode == WMSM_LIMITS_DEFAULT) restricted.limits = wmsm_limits_portable();
    if (mode == WMSM_LIMITS_COMPAT) restricted.limits = wmsm_limits_compat();
    return restricted;
}

/* Shaders index bytes with 32 bits, and some drivers take them as signed. */
uint64_t binding_limit(const wmsm_limits *limits) {
    return MIN(MIN(limits->max_storage_binding_size, limits->max_buffer_size), INT32_MAX);
}

const char *wmsm_field_name(wmsm_field field) {
    static const char *const names[] = {"auto", "wide", "shadow", "narrow"};
    return (size_t)field < COUNT_OF(names) ? names[field] : NULL;
}

wmsm_status layout_choose(const wmsm_adapter *adapter, wmsm_field asked, wmsm_field *layout,
                          wmsm_error *error) {
    if (asked == WMSM_FIELD_WIDE && !adapter->int64)
        return fail(error, WMSM_ERROR_LIMIT,
                    "the wide field layout needs 64-bit integers, which this adapter lacks");
    const wmsm_field fastest = adapter->int64 ? WMSM_FIELD_WIDE : WMSM_FIELD_SHADOW;
    *layout = asked ? asked : fastest;
    return WMSM_OK;
}
