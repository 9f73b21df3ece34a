#include "engine/engine.h"

#include "base/output.h"
#include "base/system.h"
#include "engine/profile.h"

#include <string.h>

#define MAX_ADAPTER_INDEX 255
#define MAX_THREADS 1024

const struct option_group engine_options = {
    "Engine:",
    (const struct option[]){
        {"device", "D", "auto, cpu, gpu, gpu:N, or gpu:0,1 for several adapters"},
        {"accumulator", "A", "auto, xyzz, stream or coop"},
        {"coop-g", "G", "for coop: GPU threads that share one inversion"},
        {"stream-s", "S", "for stream: additions that share one inversion"},
        {"window", "C", "the largest window, in bits; for a proof, only on a GPU"},
        {"field", "LAYOUT", "auto, wide, shadow or narrow"},
        {"limits", "L", "adapter, default (as in a browser) or compat"},
        {"max-memory", "SIZE", "GPU memory budget: bytes, or with K, M or G"},
        {"precompute", "F", "keep F multiples of each base; proofs and transforms ignore it"},
        {"threads", "T", "CPU threads (default: one for each core)"},
        {"chunk", "N", "the most terms in one submission"},
        {"gpu-threads", "N", "GPU threads that fill the buckets"},
        {"profile", "FILE", "the tuning profile, or none (default: your own)"},
        {0}}};

static const char *accumulator_name(uint32_t index) {
    return index ? wmsm_accumulator_name((wmsm_accumulator)index) : "auto";
}

static const char *field_name(uint32_t index) {
    return index ? wmsm_field_name((wmsm_field)index) : "auto";
}

static const char *limits_name(uint32_t index) {
    static const char *const names[] = {"adapter", "default", "compat", NULL};
    return names[index];
}

static const char *device_name(uint32_t index) {
    static const char *const names[] = {"auto", "cpu", "gpu", NULL};
    return names[index];
}

static const char *check_name(uint32_t index) {
    static const char *const names[] = {"curve", "subgroup", "none", NULL};
    return names[index];
}

wmsm_check option_check(const struct arguments *arguments, wmsm_check fallback) {
    return (wmsm_check)option_choice(arguments, "check", check_name, fallback);
}

wmsm_field option_field(const struct arguments *arguments) {
    return (wmsm_field)option_choice(arguments, "field", field_name, WMSM_FIELD_AUTO);
}

wmsm_limits_mode option_limits(const struct arguments *arguments) {
    return (wmsm_limits_mode)option_choice(arguments, "limits", limits_name, WMSM_LIMITS_ADAPTER);
}

static wmsm_tuning parse_tuning(const struct arguments *arguments) {
    wmsm_tuning tuning = WMSM_INIT(wmsm_tuning);
    tuning.accumulator =
        (wmsm_accumulator)option_choice(arguments, "accumulator", accumulator_name, 0);
    tuning.field = option_field(arguments);
    tuning.window = option_u32(arguments, "window", WMSM_MIN_WINDOW, WMSM_MAX_WINDOW, 0);
    tuning.coop_g = option_u32(arguments, "coop-g", 1, WMSM_MAX_COOP_G, 0);
    tuning.stream_s = option_u32(arguments, "stream-s", 1, WMSM_MAX_STREAM_S, 0);
    tuning.chunk = option_u32(arguments, "chunk", 1, UINT32_MAX, 0);
    tuning.threads = option_u32(arguments, "gpu-threads", 1, UINT32_MAX, 0);
    if (tuning.coop_g & (tuning.coop_g - 1))
        failure_set(arguments->failure, STATUS_INPUT, "--coop-g: %u is not a power of two",
                    tuning.coop_g);
    return tuning;
}

struct engine engine_parse(const struct arguments *arguments, wmsm_device default_device) {
    struct engine engine = {.device = WMSM_DEVICE_GPU};
    const char *device = option_text(arguments, "device", "");
    if (strncmp(device, "gpu:", 4) == 0) {
        engine.adapters =
            parse_numbers("device", device + 4, MAX_ADAPTER_INDEX, arguments->failure);
    } else {
        engine.device =
            (wmsm_device)option_choice(arguments, "device", device_name, default_device);
    }
    engine.limits = option_limits(arguments);
    engine.threads = option_u32(arguments, "threads", 1, MAX_THREADS, 0);
    engine.max_memory = option_size(arguments, "max-memory");
    engine.time_stages = option_given(arguments, "stages");
    engine.profile = option_text(arguments, "profile", NULL);
    engine.precompute = option_u32(arguments, "precompute", 1, WMSM_MAX_PRECOMPUTE, 1);
    engine.tuning = parse_tuning(arguments);
    return engine;
}

wmsm_context *engine_open(const struct engine *engine, struct failure *failure) {
    wmsm_options options = WMSM_INIT(wmsm_options);
    options.device = engine->device;
    options.limits = engine->limits;
    options.threads = engine->threads;
    options.max_memory = engine->max_memory;
    options.time_stages = engine->time_stages;
    options.adapter_count = engine->adapters.count;
    options.adapters = engine->adapters.count ? engine->adapters.items : NULL;
    options.tuning = &engine->tuning;

    wmsm_context *context;
    wmsm_error error;
    if (!succeeded(wmsm_context_create(&options, &context, &error), &error, failure)) return NULL;
    if (engine->device != WMSM_DEVICE_CPU) profile_load(context, engine->profile);
    return context;
}

bool engines_share_context(const struct engine *a, const struct engine *b) {
    return a->device == b->device && memcmp(&a->adapters, &b->adapters, sizeof a->adapters) == 0 &&
           a->limits == b->limits && a->threads == b->threads && a->max_memory == b->max_memory &&
           strcmp(a->profile ? a->profile : "", b->profile ? b->profile : "") == 0;
}

bool engine_adapter(const struct engine *engine, wmsm_context *context, wmsm_adapter *adapter,
                    struct failure *failure) {
    uint32_t count, index = engine->adapters.items[0];
    wmsm_error error;
    if (!succeeded(wmsm_adapter_count(context, &count, &error), &error, failure)) return false;
    if (count == 0) return fail_system(failure, "there is no GPU adapter");
    if (index >= count)
        return fail_input(failure, "there is no GPU adapter %u; see `wmsm devices`", index);
    *adapter = WMSM_INIT(wmsm_adapter);
    return succeeded(wmsm_adapter_describe(context, index, adapter, &error), &error, failure);
}

void report_to_json(const wmsm_report *report, json_t *object) {
    /* In a report, "auto" means that none was used: a transform has no accumulator. */
    bool gpu = report->device == WMSM_DEVICE_GPU;
    const char *accumulator =
        gpu && report->accumulator ? accumulator_name(report->accumulator) : NULL;
    const char *field = gpu && report->field ? field_name(report->field) : NULL;
    json_object_update_new(object, json_pack("{ss so so so so so so sb so}", "device",
                                             device_name(report->device),                 //
                                             "adapter", text_or_null(report->adapter),    //
                                             "accumulator", text_or_null(accumulator),    //
                                             "field", text_or_null(field),                //
                                             "coop_g", count_or_null(report->coop_g),     //
                                             "stream_s", count_or_null(report->stream_s), //
                                             "window", count_or_null(report->window),     //
                                             "fell_back", (int)report->fell_back,         //
                                             "note", text_or_null(report->note)));
}

json_t *report_summary(const json_t *object) {
    static const struct {
        const char *key, *label;
    } parts[] = {{"device", ""},     {"accumulator", ""}, {"coop_g", "G="},
                 {"stream_s", "S="}, {"field", ""},       {"window", "c="}};
    json_t *summary = json_string("");
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        const json_t *value = json_object_get(object, parts[i].key);
        if (!value || json_is_null(value)) continue;
        const char *head = json_string_value(summary), *gap = *head ? " " : "";
        json_t *longer =
            json_is_string(value)
                ? json_sprintf("%s%s%s", head, gap, json_string_value(value))
                : json_sprintf("%s%s%s%.0f", head, gap, parts[i].label, json_number_value(value));
        json_decref(summary);
        summary = longer;
    }
    return summary;
}
