#include "commands/commands.h"

#include "base/curves.h"
#include "base/output.h"
#include "engine/engine.h"

static const struct option_group options = {
    "Devices:", (const struct option[]){
                    {"curve", "NAME", "show the kernel chosen for this curve (default: bn254)"},
                    {"json", NULL, "print JSON"},
                    {0}}};

static json_t *describe_limits(const wmsm_limits *limits) {
    return json_pack(
        "{sI sI sI sI sI sI sI sI sI sI}", //
        "max_workgroup_size_x", (json_int_t)limits->max_workgroup_size_x, "max_workgroup_size_y",
        (json_int_t)limits->max_workgroup_size_y, "max_workgroup_size_z",
        (json_int_t)limits->max_workgroup_size_z, "max_invocations_per_workgroup",
        (json_int_t)limits->max_invocations_per_workgroup, "max_workgroups_per_dimension",
        (json_int_t)limits->max_workgroups_per_dimension, //
        "max_workgroup_storage_size", (json_int_t)limits->max_workgroup_storage_size,
        "max_storage_buffers_per_stage",
        (json_int_t)limits->max_storage_buffers_per_stage, //
        "max_uniform_binding_size", (json_int_t)limits->max_uniform_binding_size,
        "max_storage_binding_size", (json_int_t)limits->max_storage_binding_size, "max_buffer_size",
        (json_int_t)limits->max_buffer_size);
}

/* If the adapter cannot run the requested variant, only the reason is given. */
static json_t *describe_choice(wmsm_context *context, uint32_t index, wmsm_curve curve) {
    wmsm_tuning choice = WMSM_INIT(wmsm_tuning);
    const char *reason;
    wmsm_error error;
    if (wmsm_adapter_choice(context, index, curve, &choice, &reason, &error) != WMSM_OK)
        return json_pack("{ss sn ss}", "curve", curve_name(curve), "accumulator", "reason",
                         error.message);
    return json_pack("{ss ss so so ss so ss}", "curve", curve_name(curve),     //
                     "accumulator", wmsm_accumulator_name(choice.accumulator), //
                     "coop_g", count_or_null(choice.coop_g),                   //
                     "stream_s", count_or_null(choice.stream_s),               //
                     "field", wmsm_field_name(choice.field),                   //
                     "window", count_or_null(choice.window),                   //
                     "reason", reason);
}

static json_t *describe_adapter(uint32_t index, const wmsm_adapter *adapter, json_t *choice) {
    return json_pack("{si so so so sI sI so so sb s{sb sb} so so}", "index", (int)index, //
                     "name", text_or_null(adapter->name),                                //
                     "vendor", text_or_null(adapter->vendor),                            //
                     "architecture", text_or_null(adapter->architecture),                //
                     "vendor_id", (json_int_t)adapter->vendor_id,                        //
                     "device_id", (json_int_t)adapter->device_id,                        //
                     "driver", text_or_null(adapter->driver),                            //
                     "backend", text_or_null(adapter->backend),                          //
                     "software", (int)adapter->software,                                 //
                     "features", "int64", (int)adapter->int64,                           //
                     "timestamps", (int)adapter->timestamps,                             //
                     "limits", describe_limits(&adapter->limits),                        //
                     "choice", choice);
}

static const char *yes_or_no(const json_t *object, const char *key) {
    return json_is_true(json_object_get(object, key)) ? "yes" : "no";
}

static void print_devices(const json_t *result) {
    size_t index;
    const json_t *adapter;
    json_array_foreach(json_object_get(result, "adapters"), index, adapter) {
        const json_t *limits = json_object_get(adapter, "limits");
        const json_t *features = json_object_get(adapter, "features");
        const json_t *choice = json_object_get(adapter, "choice");
        json_t *summary = report_summary(choice);
        printf("gpu:%zu  %s%s\n", index, text_at(adapter, "name"),
               json_is_true(json_object_get(adapter, "software")) ? " (software)" : "");
        printf("  driver    %s, on %s\n", text_at(adapter, "driver"), text_at(adapter, "backend"));
        printf("  features  64-bit integers: %s; timestamps: %s\n", yes_or_no(features, "int64"),
               yes_or_no(features, "timestamps"));
        printf("  limits    %.0f threads and %.0f KiB a workgroup; %.0f MiB a binding\n",
               number_at(limits, "max_invocations_per_workgroup"),
               number_at(limits, "max_workgroup_storage_size") / 1024,
               mebibytes(number_at(limits, "max_storage_binding_size")));
        printf("  choice    %s for %s\n  reason    %s\n\n",
               json_string_length(summary) ? json_string_value(summary) : "none",
               text_at(choice, "curve"), text_at(choice, "reason"));
        json_decref(summary);
    }
    const json_t *automatic = json_object_get(result, "auto");
    printf("auto: %s (%s)\n", text_at(automatic, "device"), text_at(automatic, "reason"));
}

static json_t *describe_auto(uint32_t adapters, uint32_t real) {
    const char *reason =
        "for jobs that are large enough to be faster there; smaller ones run on the CPU";
    if (!real) reason = adapters ? "software adapters are never picked" : "there is no GPU adapter";
    return json_pack("{ss ss}", "device", real ? "gpu" : "cpu", "reason", reason);
}

static void run(const struct arguments *arguments, struct failure *failure) {
    struct engine engine = engine_parse(arguments, WMSM_DEVICE_AUTO);
    wmsm_curve curve = option_curve(arguments, WMSM_BN254);
    wmsm_context *context = failed(failure) ? NULL : engine_open(&engine, failure);
    if (!context) return;

    json_t *adapters = json_array();
    uint32_t count = 0, real = 0;
    wmsm_error error;
    succeeded(wmsm_adapter_count(context, &count, &error), &error, failure);
    for (uint32_t i = 0; i < count; i++) {
        wmsm_adapter adapter = WMSM_INIT(wmsm_adapter);
        if (!succeeded(wmsm_adapter_describe(context, i, &adapter, &error), &error, failure)) break;
        real += !adapter.software;
        json_array_append_new(adapters,
                              describe_adapter(i, &adapter, describe_choice(context, i, curve)));
    }
    json_t *result = json_pack("{ss so so}", "version", wmsm_version(), "adapters", adapters, //
                               "auto", describe_auto(count, real));
    if (!failed(failure)) (option_given(arguments, "json") ? print_json : print_devices)(result);
    json_decref(result);
    wmsm_context_destroy(context);
}

const struct subcommand devices_command = {
    .name = "devices",
    .summary = "list the GPUs, their limits, and what would run on each",
    .synopsis = "[OPTION...]",
    .groups = {&options, &engine_options},
    .examples = "  wmsm devices\n"
                "  wmsm devices --curve bls12-381 --json\n",
    .run = run,
};
