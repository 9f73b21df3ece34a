/* The options that say where and how an MSM runs. None changes its result. */
#ifndef WMSM_CLI_ENGINE_H
#define WMSM_CLI_ENGINE_H

#include "base/arguments.h"

#include <wmsm/wmsm.h>

extern const struct option_group engine_options;

struct engine {
    /* Options of the context */
    wmsm_device device;
    struct list adapters; /* empty: the best one */
    wmsm_limits_mode limits;
    uint32_t threads;
    uint64_t max_memory;
    bool time_stages;
    const char *profile; /* NULL: the user's own */
    /* Options of the bases and of each request */
    uint32_t precompute;
    wmsm_tuning tuning;
};

struct engine engine_parse(const struct arguments *arguments, wmsm_device default_device);

/* For commands that take only --check, --field or --limits. */
wmsm_check option_check(const struct arguments *arguments, wmsm_check fallback);
wmsm_field option_field(const struct arguments *arguments);
wmsm_limits_mode option_limits(const struct arguments *arguments);

/* Creates a context and imports the stored tuning profile. NULL after a failure. */
wmsm_context *engine_open(const struct engine *engine, struct failure *failure);
bool engines_share_context(const struct engine *a, const struct engine *b);

/* Describes the first adapter that the engine would use; fails if there is none. */
bool engine_adapter(const struct engine *engine, wmsm_context *context, wmsm_adapter *adapter,
                    struct failure *failure);

/* Adds what really ran to `object`: device, adapter, accumulator, field and the like. */
void report_to_json(const wmsm_report *report, json_t *object);
/* Those members in a few words, such as "gpu coop G=1 shadow c=13". The caller releases it. */
json_t *report_summary(const json_t *object);

#endif
