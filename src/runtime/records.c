#include "runtime/records.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"

static void tidy(char *string) {
    char *out = string;
    for (const char *in = string + strspn(string, " "); *in; in++)
        *out++ = (char)(*in >= ' ' && *in <= '~' ? *in : '?');
    while (out > string && out[-1] == ' ') out--;
    *out = '\0';
}

struct record_key record_key_of(const wmsm_adapter *adapter, const char *curve,
                                wmsm_limits_mode limits) {
    struct record_key key = {.limits = limits};
    (void)snprintf(key.adapter, sizeof key.adapter, "%s/%04" PRIx32 ":%04" PRIx32 "/%s/%s/%s",
                   adapter->backend, adapter->vendor_id, adapter->device_id, adapter->vendor,
                   adapter->architecture, adapter->name);
    (void)snprintf(key.driver, sizeof key.driver, "%s", adapter->driver);
    (void)snprintf(key.curve, sizeof key.curve, "%s", curve);
    tidy(key.adapter);
    tidy(key.driver);
    return key;
}

uint32_t record_microseconds(double ms) { return (uint32_t)fmin(fmax(ms * 1e3, 1), 999999999); }

struct record *records_find(const struct records *records, const struct record_key *key) {
    for (size_t i = 0; i < records->count; i++) {
        const struct record_key *other = &records->items[i].key;
        if (other->limits == key->limits && strcmp(other->curve, key->curve) == 0 &&
            strcmp(other->adapter, key->adapter) == 0 && strcmp(other->driver, key->driver) == 0)
            return &records->items[i];
    }
    return NULL;
}

wmsm_status records_put(struct records *records, const struct record *added, size_t count,
                        wmsm_error *error) {
    if (records->count + count > records->capacity) {
        const size_t capacity = 2 * (records->count + count);
        struct record *items = realloc(records->items, capacity * sizeof *items);
        if (!items) return fail_memory(error);
        records->items = items;
        records->capacity = capacity;
    }
    for (size_t i = 0; i < count; i++) {
        struct record *slot = records_find(records, &added[i].key);
        *(slot ? slot : &records->items[records->count++]) = added[i];
    }
    return WMSM_OK;
}

void records_free(struct records *records) { free(records->items); }
