#include "commands/commands.h"

#include "base/curves.h"
#include "base/output.h"
#include "base/system.h"
#include "engine/engine.h"
#include "engine/progress.h"

#include <wmsm/ntt.h>

static const struct option_group options = {
    "Self-test:",
    (const struct option[]){{"curve", "NAMES", "a list of curves, or all (default: bn254)"},
                            {"json", NULL, "print JSON"},
                            {0}}};

/* G = 1 is a separate kernel; 8 and a whole workgroup test the sharing of inversions. */
static const struct {
    wmsm_accumulator accumulator;
    uint32_t coop_g;
} adders[] = {{WMSM_ACCUMULATOR_XYZZ, 0},
              {WMSM_ACCUMULATOR_STREAM, 0},
              {WMSM_ACCUMULATOR_COOP, 1},
              {WMSM_ACCUMULATOR_COOP, 8},
              {WMSM_ACCUMULATOR_COOP, WMSM_MAX_COOP_G}};

struct selftest_run {
    wmsm_context *context;
    wmsm_tuning asked; /* only variants that match its non-zero fields are tested */
    bool has_wide, json;
    json_t *results, *transforms;
    size_t failures;
    struct failure *failure;
};

typedef wmsm_status (*selftest_starter)(wmsm_context *, wmsm_curve, const wmsm_tuning *,
                                        wmsm_job **, wmsm_error *);

/* Adds the outcome to `result`, and releases `name`. */
static void run_test(struct selftest_run *trial, selftest_starter start_test, wmsm_curve curve,
                     const wmsm_tuning *tuning, json_t *name, json_t *result) {
    double start = now_ms();
    wmsm_job *job;
    wmsm_error error;
    wmsm_status status = start_test(trial->context, curve, tuning, &job, &error);
    if (status == WMSM_OK) status = job_finish(job, json_string_value(name), NULL, &error);
    bool passed = status == WMSM_OK;
    json_object_update_new(result, json_pack("{sb sf so}", "passed", passed, //
                                             "ms", now_ms() - start,         //
                                             "error", text_or_null(passed ? NULL : error.message)));
    trial->failures += !passed;
    if (status == WMSM_ERROR_CANCELLED || status == WMSM_ERROR_ARGUMENT) {
        succeeded(status, &error, trial->failure);
    } else if (!trial->json) {
        printf("%-13s %-18s %s%s\n", curve_name(curve), json_string_value(name),
               passed ? "ok" : "FAILED: ", text_at(result, "error"));
        (void)fflush(stdout);
    }
    json_decref(name);
}

static void test_variant(struct selftest_run *trial, wmsm_curve curve, const wmsm_tuning *tuning) {
    if (failed(trial->failure)) return;
    json_t *result = json_pack("{ss ss so ss}", "curve", curve_name(curve),               //
                               "accumulator", wmsm_accumulator_name(tuning->accumulator), //
                               "coop_g", count_or_null(tuning->coop_g),                   //
                               "field", wmsm_field_name(tuning->field));
    json_array_append_new(trial->results, result);
    run_test(trial, wmsm_selftest_start, curve, tuning, report_summary(result), result);
}

static void test_transforms(struct selftest_run *trial, wmsm_curve curve, wmsm_field field) {
    if (failed(trial->failure)) return;
    const wmsm_tuning tuning = {.size = sizeof tuning, .field = field};
    json_t *result =
        json_pack("{ss ss}", "curve", curve_name(curve), "field", wmsm_field_name(field));
    json_array_append_new(trial->transforms, result);
    run_test(trial, wmsm_ntt_selftest_start, curve, &tuning,
             json_sprintf("ntt %s", wmsm_field_name(field)), result);
}

static void test_field(struct selftest_run *trial, wmsm_curve curve, wmsm_field field) {
    wmsm_tuning tuning = trial->asked;
    tuning.field = field;
    if (!tuning.accumulator && tuning.coop_g) tuning.accumulator = WMSM_ACCUMULATOR_COOP;
    if (!tuning.accumulator && tuning.stream_s) tuning.accumulator = WMSM_ACCUMULATOR_STREAM;
    wmsm_accumulator only = tuning.accumulator;
    if (!only && curve_info(curve)->edwards) only = WMSM_ACCUMULATOR_XYZZ;
    if (tuning.coop_g && only == WMSM_ACCUMULATOR_COOP) {
        test_variant(trial, curve, &tuning);
        return;
    }
    for (size_t i = 0; i < COUNT_OF(adders); i++) {
        tuning.accumulator = adders[i].accumulator;
        tuning.coop_g = adders[i].coop_g;
        if (!only || only == tuning.accumulator) test_variant(trial, curve, &tuning);
    }
}

static void test_curve(struct selftest_run *trial, wmsm_curve curve) {
    for (wmsm_field field = WMSM_FIELD_WIDE; wmsm_field_name(field); field++) {
        bool possible = field != WMSM_FIELD_WIDE || trial->has_wide;
        if (!(trial->asked.field ? field == trial->asked.field : possible)) continue;
        test_field(trial, curve, field);
        /* No transform is tested if an accumulator was named, nor on G2, whose field is G1's. */
        if (!trial->asked.accumulator && !trial->asked.coop_g && !trial->asked.stream_s &&
            curve_info(curve)->degree == 1 && curve_has_transforms(curve))
            test_transforms(trial, curve, field);
    }
}

static void run(const struct arguments *arguments, struct failure *failure) {
    struct engine engine = engine_parse(arguments, WMSM_DEVICE_GPU);
    struct list curves = option_curves(arguments, "bn254");
    if (engine.device == WMSM_DEVICE_CPU)
        failure_set(failure, STATUS_INPUT, "--device cpu: only a GPU's kernels can be self-tested");
    engine.device = WMSM_DEVICE_GPU;
    engine.profile = "none";
    struct selftest_run trial = {failed(failure) ? NULL : engine_open(&engine, failure),
                                 engine.tuning, .json = option_given(arguments, "json"),
                                 .failure = failure};
    wmsm_adapter adapter;
    if (trial.context && engine_adapter(&engine, trial.context, &adapter, failure)) {
        trial.has_wide = adapter.int64;
        trial.results = json_array();
        trial.transforms = json_array();
        if (!trial.json) printf("%s\n", adapter.name);
        for (uint32_t i = 0; i < curves.count; i++) test_curve(&trial, (wmsm_curve)curves.items[i]);

        json_t *result = json_pack("{so sb so so}", "adapter", text_or_null(adapter.name), //
                                   "passed", trial.failures == 0, "variants", trial.results,
                                   "transforms", trial.transforms);
        if (trial.json && !failed(failure)) print_json(result);
        if (trial.failures)
            failure_set(failure, STATUS_SYSTEM, "%zu of %zu variants failed the self-test",
                        trial.failures,
                        json_array_size(trial.results) + json_array_size(trial.transforms));
        json_decref(result);
    }
    wmsm_context_destroy(trial.context);
}

const struct subcommand selftest_command = {
    .name = "selftest",
    .summary = "check each accumulator and field layout on a GPU against known answers",
    .synopsis = "[OPTION...]",
    .groups = {&options, &engine_options},
    .examples = "  wmsm selftest\n"
                "  wmsm selftest --curve all --limits default\n"
                "  wmsm selftest --device gpu:1 --field shadow --json\n",
    .run = run,
};
