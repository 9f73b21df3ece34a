/* What tuning has found: one record for each adapter, driver, group and mode of limits. */
#ifndef WMSM_RUNTIME_RECORDS_H
#define WMSM_RUNTIME_RECORDS_H

#include <stdbool.h>

#include <wmsm/tuning.h>

enum { MAX_TUNED_LOG_COUNT = 24 };

/* The strings are printable ASCII, with no blank at either end. A profile can name adapters and
 * curves that this machine or this release lacks, so they are kept as it spells them. */
struct record_key {
    char adapter[320], driver[128], curve[32];
    wmsm_limits_mode limits;
};

struct record {
    struct record_key key;
    wmsm_tuning tuning; /* the accumulator with its G or S, the field, and a window or 0 */
    /* `tuning.threads` is kept only in memory: the stored form has no place for it. */
    uint32_t log_count;
    uint32_t microseconds; /* of one MSM of that size */
};

/* A time as a record holds it. */
uint32_t record_microseconds(double ms);

struct records {
    struct record *items;
    size_t count, capacity;
};

struct record_key record_key_of(const wmsm_adapter *adapter, const char *curve,
                                wmsm_limits_mode limits);

/* NULL if there is none. */
struct record *records_find(const struct records *records, const struct record_key *key);
/* Adds all of them or none; each replaces any with its key. */
wmsm_status records_put(struct records *records, const struct record *added, size_t count,
                        wmsm_error *error);
void records_free(struct records *records);

/* profile_text.c: the stored form, which docs/devices.md defines. The caller frees the outputs,
 * and `records` whatever the status. */
wmsm_status records_print(const struct records *records, char **chars, wmsm_error *error);
wmsm_status records_parse(struct records *records, const char *text, size_t length,
                          wmsm_error *error);

#endif
