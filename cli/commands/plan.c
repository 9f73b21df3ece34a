#include "commands/commands.h"

#include "base/curves.h"
#include "base/output.h"
#include "engine/engine.h"

#include <string.h>

static const struct option_group options = {
    "Plan:", (const struct option[]){
                 {"curve", "NAME", "default: bn254"},
                 {"log-n", "K", "plan for 2^K terms"},
                 {"count", "N", "or for N terms"},
                 {"batch", "K", "MSMs of that size in one call"},
                 {"in-subgroup", NULL, "the bases are known to lie in the prime-order subgroup"},
                 {"adapter", "VENDOR/ARCH",
                  "plan for this GPU, named as in a browser; it need not be present"},
                 {"json", NULL, "print JSON, not Markdown"},
                 {0}}};

/* Also copies the variant that would run there, which the user's tuning profile may set. */
static bool ask_adapter(struct engine *engine, wmsm_curve curve, wmsm_adapter *adapter,
                        const char **reason, struct failure *failure) {
    wmsm_context *context = engine_open(engine, failure);
    if (!context) return false;
    wmsm_error error;
    if (engine_adapter(engine, context, adapter, failure)) {
        succeeded(wmsm_adapter_choice(context, engine->adapters.items[0], curve, &engine->tuning,
                                      reason, &error),
                  &error, failure);
    } else {
        failure_append(failure, "; --adapter VENDOR/ARCHITECTURE plans without one");
    }
    wmsm_context_destroy(context);
    return !failed(failure);
}

static bool imagine_adapter(const struct arguments *arguments, struct engine *engine,
                            wmsm_adapter *adapter, struct failure *failure) {
    const char *name = option_text(arguments, "adapter", "");
    if (!option_given(arguments, "limits")) engine->limits = WMSM_LIMITS_DEFAULT;
    if (engine->limits == WMSM_LIMITS_ADAPTER)
        return fail_input(failure, "--adapter needs --limits default or compat");
    *adapter = WMSM_INIT(wmsm_adapter);
    size_t split = strcspn(name, "/");
    (void)snprintf(adapter->vendor, sizeof adapter->vendor, "%.*s", (int)split, name);
    (void)snprintf(adapter->architecture, sizeof adapter->architecture, "%s",
                   name + split + (name[split] == '/'));
    return true;
}

static json_t *list_dispatches(const wmsm_plan *plan) {
    json_t *list = json_array();
    wmsm_plan_dispatch dispatch = WMSM_INIT(wmsm_plan_dispatch);
    for (uint32_t i = 0; wmsm_plan_get_dispatch(plan, i, &dispatch, NULL) == WMSM_OK; i++) {
        wmsm_extent grid = dispatch.workgroups;
        json_array_append_new(list, json_pack("{ss si s[iii] si}", "kernel", dispatch.kernel, //
                                              "workgroup_size", (int)dispatch.workgroup_size,
                                              "workgroups", (int)grid.x, (int)grid.y, (int)grid.z,
                                              "submission", (int)dispatch.submission));
    }
    return list;
}

static json_t *list_buffers(const wmsm_plan *plan) {
    json_t *list = json_array();
    wmsm_plan_buffer buffer = WMSM_INIT(wmsm_plan_buffer);
    for (uint32_t i = 0; wmsm_plan_get_buffer(plan, i, &buffer, NULL) == WMSM_OK; i++)
        json_array_append_new(list, json_pack("{ss sI sI}", "name", buffer.name, //
                                              "bytes", (json_int_t)buffer.bytes, //
                                              "binding_bytes", (json_int_t)buffer.binding_bytes));
    return list;
}

static json_t *describe(const wmsm_plan_query *query, const wmsm_plan *plan, const char *reason) {
    wmsm_plan_summary summary = WMSM_INIT(wmsm_plan_summary);
    wmsm_plan_summarize(plan, &summary, NULL);
    return json_pack("{ss sI si ss so so ss si si si sb sI ss so so}",          //
                     "curve", curve_name(query->curve),                         //
                     "n", (json_int_t)query->count,                             //
                     "batch", (int)query->batch,                                //
                     "accumulator", wmsm_accumulator_name(summary.accumulator), //
                     "coop_g", count_or_null(summary.coop_g),                   //
                     "stream_s", count_or_null(summary.stream_s),               //
                     "field", wmsm_field_name(summary.field),                   //
                     "window", (int)summary.window,                             //
                     "windows", (int)summary.windows,                           //
                     "submissions", (int)summary.submissions,                   //
                     "resident", (int)summary.resident,                         //
                     "total_bytes", (json_int_t)summary.total_bytes,            //
                     "reason", reason ? reason : summary.reason,                //
                     "dispatches", list_dispatches(plan),                       //
                     "buffers", list_buffers(plan));
}

static void print_plan(const json_t *plan) {
    json_t *summary = report_summary(plan);
    printf("%s, %.0f x %.0f terms: %s, %.0f windows, %.0f submission(s), %.1f MiB; the bases %s.\n"
           "Why: %s\n\n",
           text_at(plan, "curve"), number_at(plan, "batch"), number_at(plan, "n"),
           json_string_value(summary), number_at(plan, "windows"), number_at(plan, "submissions"),
           mebibytes(number_at(plan, "total_bytes")),
           json_is_true(json_object_get(plan, "resident")) ? "stay on the GPU" : "are streamed",
           text_at(plan, "reason"));
    json_decref(summary);

    size_t index;
    const json_t *item;
    double submissions = number_at(plan, "submissions");
    if (submissions > 3) puts("The first submission and the last two; --json lists all.\n");
    json_t *table = table_create("submission|kernel|workgroup size|x|y|z");
    json_array_foreach(json_object_get(plan, "dispatches"), index, item) {
        double submission = number_at(item, "submission");
        if (submission > 0 && submission < submissions - 2) continue;
        table_row(table);
        table_cell(table, "%.0f", submission);
        table_cell(table, "%s", text_at(item, "kernel"));
        table_cell(table, "%.0f", number_at(item, "workgroup_size"));
        for (size_t axis = 0; axis < 3; axis++)
            table_cell(
                table, "%.0f",
                json_number_value(json_array_get(json_object_get(item, "workgroups"), axis)));
    }
    table_print(table);
    putchar('\n');
    table = table_create("buffer|bytes|bound at once");
    json_array_foreach(json_object_get(plan, "buffers"), index, item) {
        table_row(table);
        table_cell(table, "%s", text_at(item, "name"));
        table_cell(table, "%.0f", number_at(item, "bytes"));
        table_cell(table, "%.0f", number_at(item, "binding_bytes"));
    }
    table_print(table);
}

static void run(const struct arguments *arguments, struct failure *failure) {
    struct engine engine = engine_parse(arguments, WMSM_DEVICE_GPU);
    wmsm_plan_query query = WMSM_INIT(wmsm_plan_query);
    query.curve = option_curve(arguments, WMSM_BN254);
    query.count = option_terms(arguments);
    query.batch = option_u32(arguments, "batch", 1, WMSM_MAX_BATCH, 1);
    query.in_subgroup = option_given(arguments, "in-subgroup");
    if (engine.device == WMSM_DEVICE_CPU)
        failure_set(failure, STATUS_INPUT, "--device cpu: only work on a GPU has a plan");
    wmsm_adapter adapter;
    const char *reason = NULL;
    if (failed(failure) || !(option_given(arguments, "adapter")
                                 ? imagine_adapter(arguments, &engine, &adapter, failure)
                                 : ask_adapter(&engine, query.curve, &adapter, &reason, failure)))
        return;
    query.precompute = engine.precompute;
    query.max_memory = engine.max_memory;
    query.limits = engine.limits;
    query.adapter = &adapter;
    query.tuning = &engine.tuning;

    wmsm_plan *plan;
    wmsm_error error;
    if (!succeeded(wmsm_plan_create(&query, &plan, &error), &error, failure)) return;
    json_t *result = describe(&query, plan, reason);
    (option_given(arguments, "json") ? print_json : print_plan)(result);
    json_decref(result);
    wmsm_plan_destroy(plan);
}

const struct subcommand plan_command = {
    .name = "plan",
    .summary = "show the kernels, grids and buffers of an MSM without running it",
    .synopsis = "--curve NAME --log-n K [OPTION...]",
    .groups = {&options, &engine_options},
    .examples = "  wmsm plan --curve bn254 --log-n 20\n"
                "  wmsm plan --curve bn254 --log-n 20 --adapter qualcomm/adreno-8xx \\\n"
                "            --limits default --max-memory 100M --json\n",
    .run = run,
};
