#include "commands/commands.h"

#include "base/curves.h"
#include "base/output.h"
#include "engine/engine.h"
#include "engine/profile.h"
#include "engine/progress.h"

#define MAX_BUDGET_SECONDS 86400
#define MAX_TUNED_LOG_N 24

static const struct option_group options = {
    "Tuning:", (const struct option[]){
                   {"curve", "NAMES", "a list of curves, or all (default: bn254)"},
                   {"log-n", "K", "the size to tune for (default: 16)"},
                   {"budget", "SECONDS", "for each curve; no trial starts after it (default: 30)"},
                   {"json", NULL, "print JSON"},
                   {0}}};

static json_t *tune(wmsm_context *context, const wmsm_tune_request *request,
                    struct failure *failure) {
    char label[64];
    (void)snprintf(label, sizeof label, "tuning %s", curve_name(request->curve));
    wmsm_job *job;
    wmsm_report report;
    wmsm_error error;
    if (!succeeded(wmsm_tune_start(context, request, &job, &error), &error, failure) ||
        !succeeded(job_finish(job, label, &report, &error), &error, failure))
        return NULL;
    json_t *choice = json_pack("{ss si}", "curve", curve_name(request->curve), //
                               "log_n", (int)request->log_count);
    report_to_json(&report, choice);
    return choice;
}

static void print_choices(const json_t *result) {
    size_t index;
    const json_t *choice;
    json_array_foreach(json_object_get(result, "choices"), index, choice) {
        json_t *summary = report_summary(choice);
        printf("%s at 2^%.0f on %s: %s\n", text_at(choice, "curve"), number_at(choice, "log_n"),
               text_at(choice, "adapter"), json_string_value(summary));
        json_decref(summary);
    }
    if (*text_at(result, "profile")) printf("Saved in %s\n", text_at(result, "profile"));
}

static void run(const struct arguments *arguments, struct failure *failure) {
    struct engine engine = engine_parse(arguments, WMSM_DEVICE_GPU);
    struct list curves = option_curves(arguments, "bn254");
    wmsm_tune_request request = WMSM_INIT(wmsm_tune_request);
    request.log_count = option_u32(arguments, "log-n", 1, MAX_TUNED_LOG_N, 16);
    request.budget_ms = 1000 * option_u32(arguments, "budget", 1, MAX_BUDGET_SECONDS, 30);
    if (engine.device == WMSM_DEVICE_CPU)
        failure_set(failure, STATUS_INPUT, "--device cpu: only a GPU can be tuned");

    char path[PROFILE_PATH_BYTES];
    bool keep = profile_path(engine.profile, path);
    engine.profile = "none"; /* it is merged below, so that no other machine's records are lost */
    struct drafts drafts = {0};
    struct draft *profile = keep ? profile_draft(&drafts, path, failure) : NULL;
    wmsm_context *context = failed(failure) ? NULL : engine_open(&engine, failure);
    if (!context) {
        drafts_close(&drafts, failure);
        return;
    }

    if (keep) profile_merge(context, path);
    json_t *choices = json_array();
    for (uint32_t i = 0; i < curves.count && !failed(failure); i++) {
        request.curve = (wmsm_curve)curves.items[i];
        json_array_append_new(choices, tune(context, &request, failure));
    }
    /* The curves that were finished are worth keeping even if a later one was not. */
    struct failure saving = {0};
    bool tuned = json_array_size(choices) > 0;
    if (tuned && keep) profile_write(context, profile, &saving);
    bool saved = drafts_close(&drafts, tuned ? &saving : failure) && keep;
    if (failed(&saving)) failure_set(failure, saving.status, "%s", saving.message);

    json_t *result = json_pack("{so so}", "profile", text_or_null(saved ? path : NULL), //
                               "choices", choices);
    if (tuned) (option_given(arguments, "json") ? print_json : print_choices)(result);
    json_decref(result);
    wmsm_context_destroy(context);
}

const struct subcommand tune_command = {
    .name = "tune",
    .summary = "find the fastest settings for this GPU, and keep them for `auto`",
    .synopsis = "[OPTION...]",
    .groups = {&options, &engine_options},
    .examples = "  wmsm tune\n"
                "  wmsm tune --curve bn254,bn254-g2 --log-n 20 --budget 60\n"
                "  wmsm tune --device gpu:1 --profile second-gpu.profile\n",
    .run = run,
};
