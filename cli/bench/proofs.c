/* Timings of whole proofs, from a witness in host memory to a verified proof. */
#include "bench/bench.h"

#include "base/curves.h"
#include "base/output.h"
#include "base/system.h"
#include "engine/progress.h"
#include "files/file.h"
#include "groth16/prover.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define WARM_UP_MS 1000

static const struct {
    wmsm_stage stage;
    const char *name;
} stages[] = {
    {WMSM_STAGE_STAGING, "staging"},   {WMSM_STAGE_UPLOAD, "upload"},
    {WMSM_STAGE_ROWS, "rows"},         {WMSM_STAGE_QUOTIENT, "quotient"},
    {WMSM_STAGE_SORT, "sort"},         {WMSM_STAGE_ACCUMULATE, "accumulate"},
    {WMSM_STAGE_MERGE, "merge"},       {WMSM_STAGE_REDUCE, "reduce"},
    {WMSM_STAGE_FINISH, "finish"},     {WMSM_STAGE_SUMS, "sums"},
    {WMSM_STAGE_BLINDING, "blinding"}, {WMSM_STAGE_ASSEMBLY, "assembly"},
    {WMSM_STAGE_VERIFY, "verify"},
};

struct proof_bench {
    const struct bench *bench;
    struct prover *prover;
    wmsm_groth16_verifier *verifier;
    const struct file *wtns;
};

/* One proof, with the time that the caller saw in `report->ms`. The library verifies it within that
 * time; afterwards the bytes that came back are verified again. */
static bool call(struct proof_bench *subject, wmsm_report *report, struct failure *failure) {
    struct prover *prover = subject->prover;
    const wmsm_source wtns = file_source(subject->wtns);
    const wmsm_groth16_prove_request request = prover_request(prover, &wtns);
    const wmsm_groth16_verify_request claim = {.size = sizeof claim,
                                               .verifier = subject->verifier,
                                               .public_count = prover->info.public_count,
                                               .public_signals = prover->signals,
                                               .a = request.a,
                                               .b = request.b,
                                               .c = request.c};
    wmsm_error error;
    *report = WMSM_INIT(wmsm_report);
    memset(&prover->proof, 0xFF, sizeof prover->proof);
    const double start = now_ms();
    const wmsm_status status = wmsm_groth16_prove(prover->context, &request, report, &error);
    report->ms = now_ms() - start;
    if (!proof_succeeded(prover, subject->wtns->name, status, &error, failure) ||
        interrupted(failure))
        return false;
    return wmsm_groth16_verify(prover->context, &claim, &error) == WMSM_OK ||
           fail_system(failure, "a proof came out wrong: %s", error.message);
}

/* `auto` spares a lone proof the GPU's start-up. Warm runs should show what a busy prover gets, so
 * this starts a real GPU, if there is one, and gives it work that raises its clock. */
static void warm_up(struct proof_bench *subject, struct failure *failure) {
    const struct engine *engine = &subject->bench->variants->engine;
    const struct prover *prover = subject->prover;
    wmsm_adapter adapter;
    const bool has_gpu = engine->device != WMSM_DEVICE_CPU &&
                         engine_adapter(engine, prover->context, &adapter, &(struct failure){0}) &&
                         !adapter.software &&
                         wmsm_groth16_prepare(prover->context, prover->key, NULL) == WMSM_OK;
    const double usual_ms = has_gpu ? WARM_UP_MS : 0;
    const double ms =
        subject->bench->warm_up_ms == WARM_UP_AUTO ? usual_ms : subject->bench->warm_up_ms;
    wmsm_report report;
    for (const double end = now_ms() + ms; now_ms() < end && call(subject, &report, failure);) {
    }
}

static json_t *row_of(const struct proof_bench *subject, const wmsm_report *first,
                      const wmsm_report *warm) {
    const uint32_t runs = subject->bench->runs;
    double *times = allocate(runs, sizeof *times);
    for (uint32_t run = 0; run < runs; run++) times[run] = warm[run].ms;
    const double median_ms = median(times, runs);
    json_t *row = json_pack("{si sf ss sf sf sb sI}",                                         //
                            "log_n", __builtin_ctzll(subject->prover->info.domain_size),      //
                            "first_ms", first->ms,                                            //
                            "first_device", first->device == WMSM_DEVICE_GPU ? "gpu" : "cpu", //
                            "median_ms", median_ms, "min_ms", times[0], "verified", true,     //
                            "gpu_bytes", (json_int_t)warm[runs - 1].gpu_bytes);
    prover_to_json(subject->prover, row);
    report_to_json(&warm[runs - 1], row);
    if (subject->bench->variants->engine.time_stages) {
        json_t *medians = json_object();
        for (size_t i = 0; i < COUNT_OF(stages); i++) {
            for (uint32_t run = 0; run < runs; run++)
                times[run] = warm[run].stage_ms[stages[i].stage];
            json_object_set_new(medians, stages[i].name, json_real(median(times, runs)));
        }
        json_object_set_new(row, "stages_ms", medians);
    }
    free(times);
    return row;
}

/* Each key comes with a new context, so that every first proof pays for its own start-up. */
static void measure(const struct bench *bench, struct prover *prover, const struct file *wtns,
                    const char *label, json_t *rows, struct failure *failure) {
    struct proof_bench subject = {.bench = bench, .prover = prover, .wtns = wtns};
    wmsm_report first, *warm = allocate(bench->runs, sizeof *warm);
    wmsm_error error;
    if (succeeded(wmsm_groth16_verifier_from_key(prover->key, &subject.verifier, &error), &error,
                  failure)) {
        interrupts_defer();
        if (call(&subject, &first, failure)) warm_up(&subject, failure);
        for (uint32_t run = 0; run < bench->runs && !failed(failure); run++) {
            progress_show(label, (double)run / bench->runs);
            call(&subject, &warm[run], failure);
        }
        interrupts_restore(failure);
        progress_clear();
        if (!failed(failure)) {
            json_t *row = row_of(&subject, &first, warm);
            json_object_set_new(row, "scalars", json_string(label));
            json_array_append_new(rows, row);
        }
    }
    free(warm);
    wmsm_groth16_verifier_destroy(subject.verifier);
}

static wmsm_status write_to_file(void *file, const void *bytes, size_t count) {
    return fwrite(bytes, 1, count, file) == count ? WMSM_OK : WMSM_ERROR_LIMIT;
}

/* The key goes through a temporary file, so that load time and peak memory are a real key's. */
static void measure_test_key(const struct bench *bench, wmsm_curve curve, uint32_t log_n,
                             enum shape shape, json_t *rows, struct failure *failure) {
    char *wtns_bytes = NULL;
    size_t wtns_size = 0;
    FILE *wtns = open_memstream(&wtns_bytes, &wtns_size), *key = fdopen(temporary_open(), "wb");
    const wmsm_groth16_generate_request request = {
        .size = sizeof request,
        .curve = curve,
        .constraint_count = (uint64_t)1 << log_n,
        .witness = shape == SHAPE_BITS ? WMSM_WITNESS_BITS : WMSM_WITNESS_DENSE,
        .write_zkey = write_to_file,
        .zkey_user = key,
        .write_wtns = write_to_file,
        .wtns_user = wtns};
    wmsm_error error;
    const wmsm_status status = key && wtns ? test_key_generate(&request, &error) : WMSM_OK;
    if (!key || !wtns || ferror(key) || ferror(wtns) || fflush(wtns) != 0 || fflush(key) != 0 ||
        fseeko(key, 0, SEEK_SET) != 0)
        failure_set(failure, STATUS_SYSTEM,
                    "cannot write a test key to %s (TMPDIR names the folder)", temporary_folder());
    else if (succeeded(status, &error, failure)) {
        struct input_stream zkey;
        stream_adopt(&zkey, "the test key", fileno(key));
        const struct file witness = {
            .name = "the test witness", .bytes = (uint8_t *)wtns_bytes, .size = wtns_size};
        struct prover prover = {0};
        if (prover_open(&prover, &bench->variants->engine, &zkey, bench->check, failure))
            measure(bench, &prover, &witness, shape_name(shape), rows, failure);
        prover_close(&prover);
    }
    if (key) (void)fclose(key);
    if (wtns) (void)fclose(wtns);
    free(wtns_bytes);
}

/* The witness is read after the key, as in `prove`, since one writer may fill both pipes. */
static void measure_files(const struct bench *bench, json_t *rows, struct failure *failure) {
    struct input_stream zkey = {0};
    struct file wtns = {0};
    struct prover prover = {0};
    if (!stream_open(&zkey, bench->key_path, failure)) return;
    const int descriptor = file_open(bench->witness_path, &wtns, failure);
    if (descriptor >= 0) {
        if (prover_open(&prover, &bench->variants->engine, &zkey, bench->check, failure) &&
            file_map_opened(descriptor, &wtns, failure))
            measure(bench, &prover, &wtns, "file", rows, failure);
        close(descriptor);
    }
    prover_close(&prover);
    file_unmap(&wtns);
    stream_close(&zkey);
}

void bench_proofs(const struct bench *bench, json_t *rows, struct failure *failure) {
    if (bench->key_path) {
        measure_files(bench, rows, failure);
        return;
    }
    for (uint32_t i = 0; i < bench->shapes.count; i++)
        if (bench->shapes.items[i] > SHAPE_BITS)
            failure_set(failure, STATUS_INPUT, "--scalars: a test witness is uniform or bits");
    for (uint32_t curve = 0; curve < bench->curves.count; curve++)
        for (uint32_t size = 0; size < bench->log_sizes.count; size++)
            for (uint32_t shape = 0; shape < bench->shapes.count && !failed(failure); shape++)
                measure_test_key(bench, (wmsm_curve)bench->curves.items[curve],
                                 bench->log_sizes.items[size],
                                 (enum shape)bench->shapes.items[shape], rows, failure);
}

static double stage_ms(const json_t *row, size_t stage) {
    return number_at(json_object_get(row, "stages_ms"), stages[stage].name);
}

void print_proofs(const json_t *rows) {
    size_t index;
    const json_t *row;
    bool shown[COUNT_OF(stages)] = {
        0}; /* the CPU and the GPU each have stages that the other lacks */
    json_t *table = table_create("curve|log n|witness|ran|load|first|median|min");
    for (size_t i = 0; i < COUNT_OF(stages); i++) {
        json_array_foreach(rows, index, row) shown[i] |= stage_ms(row, i) > 0;
        if (shown[i]) table_cell(table, "%s", stages[i].name);
    }
    table_cell(table, "host MiB");
    table_cell(table, "GPU MiB");
    json_array_foreach(rows, index, row) {
        table_row(table);
        table_cell(table, "%s", text_at(row, "curve"));
        table_cell(table, "%.0f", number_at(row, "log_n"));
        table_cell(table, "%s", text_at(row, "scalars"));
        table_cell(table, "%s", text_at(row, "device"));
        table_cell(table, "%.1f", number_at(row, "load_ms"));
        table_cell(table, "%.1f", number_at(row, "first_ms"));
        table_cell(table, "%.2f", number_at(row, "median_ms"));
        table_cell(table, "%.2f", number_at(row, "min_ms"));
        for (size_t i = 0; i < COUNT_OF(stages); i++)
            if (shown[i]) table_cell(table, "%.2f", stage_ms(row, i));
        table_cell(table, "%.1f", mebibytes(number_at(row, "host_bytes")));
        table_cell(table, "%.1f", mebibytes(number_at(row, "gpu_bytes")));
    }
    table_print(table);
}
