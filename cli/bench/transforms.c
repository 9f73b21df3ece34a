/* Timings of forward transforms in natural order, from and to ordinary host memory. */
#include "bench/bench.h"

#include "base/curves.h"
#include "base/output.h"
#include "base/system.h"
#include "engine/progress.h"

#include <stdlib.h>
#include <string.h>
#include <wmsm/ntt.h>

static const struct {
    wmsm_stage stage;
    const char *name;
} stages[] = {{WMSM_STAGE_STAGING, "staging"},
              {WMSM_STAGE_UPLOAD, "upload"},
              {WMSM_STAGE_TRANSFORM, "transform"},
              {WMSM_STAGE_DOWNLOAD, "download"},
              {WMSM_STAGE_FINISH, "finish"}};

struct transform_bench {
    wmsm_ntt_request request;
    size_t bytes;
    uint8_t *input, *output, *answer;
    uint8_t *spare; /* the output of untimed calls */
};

/* The answer is the CPU's, whose algorithm is not the GPU's. It counts only if the inverse
 * transform gives the input back. */
static bool find_answer(const struct transform_bench *subject, struct failure *failure) {
    const wmsm_options options = {.size = sizeof options, .device = WMSM_DEVICE_CPU};
    wmsm_ntt_request forward = subject->request, inverse = subject->request;
    inverse.input = forward.output = subject->answer;
    inverse.inverse = 1;

    wmsm_context *context = NULL;
    wmsm_error error;
    wmsm_status status = wmsm_context_create(&options, &context, &error);
    if (status == WMSM_OK) status = wmsm_ntt(context, &forward, NULL, &error);
    if (status == WMSM_OK) status = wmsm_ntt(context, &inverse, NULL, &error);
    wmsm_context_destroy(context);
    return succeeded(status, &error, failure) &&
           (memcmp(subject->output, subject->input, subject->bytes) == 0 ||
            fail_system(failure, "the CPU's inverse transform did not undo its forward one"));
}

/* Calls with nothing between them, which keep a GPU busy enough to raise its clock. */
static void warm_up(const struct transform_bench *subject, wmsm_context *context, double ms,
                    struct failure *failure) {
    wmsm_ntt_request request = subject->request;
    request.output = subject->spare;
    wmsm_error error;
    for (const double end = now_ms() + ms; now_ms() < end && !interrupted(failure);)
        if (!succeeded(wmsm_ntt(context, &request, NULL, &error), &error, failure)) return;
}

/* One checked call, with the time that the caller saw in `report->ms`. Clearing and checking a long
 * output leaves a GPU idle until its clock falls, so a warm-up comes after the clearing. */
static bool call(const struct transform_bench *subject, wmsm_context *context, double warm_up_ms,
                 wmsm_report *report, struct failure *failure) {
    wmsm_error error;
    *report = WMSM_INIT(wmsm_report);
    memset(subject->output, 0xFF, subject->bytes);
    warm_up(subject, context, warm_up_ms, failure);
    const double start = now_ms();
    const wmsm_status status = wmsm_ntt(context, &subject->request, report, &error);
    report->ms = now_ms() - start;
    if (!succeeded(status, &error, failure) || interrupted(failure)) return false;
    return memcmp(subject->output, subject->answer, subject->bytes) == 0 ||
           fail_system(failure, "a transform on %s came out wrong",
                       *report->adapter ? report->adapter : "the CPU");
}

static json_t *row_of(const wmsm_report *first, const wmsm_report *warm, uint32_t runs,
                      bool staged) {
    double *times = allocate(runs, sizeof *times);
    for (uint32_t run = 0; run < runs; run++) times[run] = warm[run].ms;
    const double median_ms = median(times, runs);
    json_t *row = json_pack("{sf sf sf sb sI}", "first_ms", first->ms, "median_ms", median_ms, //
                            "min_ms", times[0], "verified", true,                              //
                            "gpu_bytes", (json_int_t)warm[runs - 1].gpu_bytes);
    report_to_json(&warm[runs - 1], row);
    if (staged) json_object_set_new(row, "stages_ms", json_object());
    for (size_t i = 0; staged && i < COUNT_OF(stages); i++) {
        for (uint32_t run = 0; run < runs; run++) times[run] = warm[run].stage_ms[stages[i].stage];
        json_object_set_new(json_object_get(row, "stages_ms"), stages[i].name,
                            json_real(median(times, runs)));
    }
    free(times);
    return row;
}

static json_t *measure(const struct bench *bench, const struct transform_bench *subject,
                       wmsm_context *context, struct failure *failure) {
    const struct engine *engine = &bench->variants->engine;
    wmsm_report first = {0}, *warm = allocate(bench->runs, sizeof *warm);
    double warm_up_ms = 0;
    if (find_answer(subject, failure) && call(subject, context, 0, &first, failure)) {
        wmsm_adapter adapter = WMSM_INIT(wmsm_adapter);
        const bool has_clock = first.device == WMSM_DEVICE_GPU &&
                               engine_adapter(engine, context, &adapter, failure) &&
                               !adapter.software;
        const uint32_t usual_ms = has_clock ? 1000 : 0;
        warm_up_ms = bench->warm_up_ms == WARM_UP_AUTO ? usual_ms : bench->warm_up_ms;
    }
    for (uint32_t run = 0; run < bench->runs && !failed(failure); run++)
        call(subject, context, run == 0 ? warm_up_ms : warm_up_ms / 5, &warm[run], failure);
    json_t *row = failed(failure) ? NULL : row_of(&first, warm, bench->runs, engine->time_stages);
    free(warm);
    return row;
}

static void measure_size(const struct bench *bench, wmsm_context *context, wmsm_curve curve,
                         uint32_t log_n, json_t *rows, struct failure *failure) {
    const uint64_t count = (uint64_t)1 << log_n, values = count * bench->batch;
    wmsm_error error;
    uint8_t root[SCALAR_BYTES];
    if (!succeeded(wmsm_ntt_root(curve, WMSM_NTT_ARKWORKS, count, root, &error), &error, failure))
        return;
    struct transform_bench subject = {.bytes = (size_t)values * SCALAR_BYTES,
                                      .input = allocate(values, SCALAR_BYTES),
                                      .output = allocate(values, SCALAR_BYTES),
                                      .answer = allocate(values, SCALAR_BYTES),
                                      .spare = allocate(values, SCALAR_BYTES)};
    subject.request = (wmsm_ntt_request){.size = sizeof subject.request,
                                         .curve = curve,
                                         .count = count,
                                         .batch = bench->batch,
                                         .root = root,
                                         .input = subject.input,
                                         .output = subject.output,
                                         .tuning = &bench->variants->engine.tuning};
    workload_scalars((struct span){curve, bench->seed, 0, values}, SHAPE_UNIFORM, subject.input);
    json_t *times = measure(bench, &subject, context, failure);
    if (times) {
        json_t *row = json_pack("{ss si si}", "curve", curve_name(curve), "log_n", (int)log_n,
                                "batch", (int)bench->batch);
        json_object_update_new(row, times);
        json_array_append_new(rows, row);
    }
    free(subject.input);
    free(subject.output);
    free(subject.answer);
    free(subject.spare);
}

void bench_transforms(const struct bench *bench, json_t *rows, struct failure *failure) {
    wmsm_context *context = engine_open(&bench->variants->engine, failure);
    interrupts_defer();
    for (uint32_t i = 0; i < bench->curves.count; i++) {
        const wmsm_curve curve = (wmsm_curve)bench->curves.items[i];
        /* Of all curves, each field once. */
        if (curves_are_all(&bench->curves) &&
            (!curve_has_transforms(curve) || curve_info(curve)->degree == 2))
            continue;
        for (uint32_t size = 0; size < bench->log_sizes.count && !failed(failure); size++)
            measure_size(bench, context, curve, bench->log_sizes.items[size], rows, failure);
    }
    interrupts_restore(failure);
    wmsm_context_destroy(context);
}

void print_transforms(const json_t *rows) {
    const bool staged = json_object_get(json_array_get(rows, 0), "stages_ms") != NULL;
    json_t *table = table_create("curve|log n|ran|first|median|min");
    for (size_t i = 0; staged && i < COUNT_OF(stages); i++) table_cell(table, "%s", stages[i].name);
    table_cell(table, "GPU MiB");
    size_t index;
    const json_t *row;
    json_array_foreach(rows, index, row) {
        table_row(table);
        table_cell(table, "%s", text_at(row, "curve"));
        table_cell(table, "%.0f", number_at(row, "log_n"));
        table_cell(table, "%s %s", text_at(row, "device"), text_at(row, "field"));
        table_cell(table, "%.1f", number_at(row, "first_ms"));
        table_cell(table, "%.3f", number_at(row, "median_ms"));
        table_cell(table, "%.3f", number_at(row, "min_ms"));
        for (size_t i = 0; staged && i < COUNT_OF(stages); i++)
            table_cell(table, "%.3f", number_at(json_object_get(row, "stages_ms"), stages[i].name));
        table_cell(table, "%.1f", mebibytes(number_at(row, "gpu_bytes")));
    }
    table_print(table);
}
