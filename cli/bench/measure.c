/* Times the variants in turns, so that changes in clock speed and heat affect all alike. */
#include "bench/bench.h"

#include "base/curves.h"
#include "base/output.h"
#include "base/system.h"
#include "engine/progress.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A GPU drops its clock after about this much idleness, and needs about this much work to recover.
 */
#define IDLE_MS 500
#define WARM_UP_MS 1000
#define LEAST_WARM_UP_ROUNDS 2

#define POINTS_AT_ONCE ((uint64_t)1 << 20)

/* The state of one variant. Variants with equal settings share a context, or bases. */
struct runner {
    const struct bench_variant *variant;
    struct runner *context_owner, *bases_owner;
    wmsm_context *context;
    wmsm_bases *bases;
    double load_ms;
    uint64_t calls; /* made on its own context */

    /* Of the current row */
    struct failure failure;
    bool verified;
    double *ms;           /* the first run, then the warm ones */
    wmsm_report *reports; /* likewise */
};

/* A batch and its sums. Calls alternate between two of these, to catch a stale result. */
struct question {
    uint8_t *scalars, *sums;
};

struct session {
    const struct bench *bench;
    struct runner *runners;
    struct question questions[2];
    wmsm_msm *msms;
    uint8_t *results;
    struct span span; /* the current bases */
    uint32_t log_size;
    enum shape shape;
    uint32_t cases_done;
    double last_case_end_ms;
    json_t *rows;
};

static bool share_bases(const struct engine *a, const struct engine *b) {
    /* Precomputed multiples are made for one window. */
    return engines_share_context(a, b) && a->tuning.field == b->tuning.field &&
           a->precompute == 1 && b->precompute == 1;
}

static bool open_runners(struct session *session, struct failure *failure) {
    const struct bench *bench = session->bench;
    for (uint32_t i = 0; i < bench->variant_count; i++) {
        struct runner *runner = &session->runners[i];
        const struct engine *engine = &bench->variants[i].engine;
        *runner = (struct runner){&bench->variants[i], runner, runner,
                                  .ms = allocate(bench->runs + 1, sizeof(double)),
                                  .reports = allocate(bench->runs + 1, sizeof(wmsm_report))};
        for (uint32_t earlier = i; earlier-- > 0;) {
            const struct engine *other = &bench->variants[earlier].engine;
            if (engines_share_context(engine, other))
                runner->context_owner = &session->runners[earlier];
            if (share_bases(engine, other)) runner->bases_owner = &session->runners[earlier];
        }
        /* The context may be shared, so it must not set defaults for other variants' requests. */
        struct engine untuned = *engine;
        untuned.tuning = WMSM_INIT(wmsm_tuning);
        if (runner->context_owner == runner)
            runner->context = engine_open(bench->variant_count > 1 ? &untuned : engine, failure);
    }
    return !failed(failure);
}

static bool load_bases(const struct session *session, struct runner *runner,
                       const uint8_t *points) {
    struct runner *owner = runner->bases_owner;
    if (owner->bases) return true;
    struct engine engine = runner->variant->engine;
    if (session->bench->variant_count > 1 && engine.precompute == 1) {
        /* Shared bases must not set defaults for requests either. */
        engine.tuning = (wmsm_tuning){sizeof(wmsm_tuning), .field = engine.tuning.field};
    }
    double start = now_ms();
    owner->bases = bench_load(session->bench, runner->context_owner->context, &engine,
                              session->span, points, &runner->failure);
    owner->load_ms = now_ms() - start;
    return owner->bases != NULL;
}

static bool pose_questions(struct session *session, struct failure *failure) {
    struct span span = session->span;
    for (uint32_t i = 0; i < 2 * session->bench->batch; i++) {
        struct question *question = &session->questions[i % 2];
        uint8_t *scalars = question->scalars + i / 2 * span.count * SCALAR_BYTES;
        workload_scalars((struct span){span.curve, span.seed + i, 0, span.count}, session->shape,
                         scalars);
        if (!workload_sum(span, scalars, question->sums + i / 2 * plain_point_bytes(span.curve),
                          failure))
            return false;
    }
    return true;
}

/* One checked call, recorded as run number `run`. */
static void call(struct session *session, struct runner *runner, uint32_t run) {
    const struct question *question = &session->questions[runner->context_owner->calls++ % 2];
    uint32_t batch = session->bench->batch;
    size_t point_bytes = plain_point_bytes(session->span.curve);
    for (uint32_t i = 0; i < batch; i++) {
        session->msms[i] =
            (wmsm_msm){sizeof(wmsm_msm), .count = session->span.count,
                       .scalars = question->scalars + i * session->span.count * SCALAR_BYTES,
                       .result = session->results + i * point_bytes};
    }
    memset(session->results, 0xff,
           batch * point_bytes); /* not a valid point, so an unwritten result is caught */
    wmsm_request request = {sizeof request, batch, session->msms, runner->bases_owner->bases,
                            .tuning = &runner->variant->engine.tuning};
    runner->reports[run] = WMSM_INIT(wmsm_report);
    wmsm_error error;

    double start = now_ms();
    wmsm_status status =
        wmsm_compute(runner->context_owner->context, &request, &runner->reports[run], &error);
    runner->ms[run] = now_ms() - start;

    if (succeeded(status, &error, &runner->failure) &&
        memcmp(session->results, question->sums, batch * point_bytes) != 0)
        runner->verified = false;
}

/* One call of each variant that has not failed. */
static void call_each(struct session *session, uint32_t run) {
    for (uint32_t i = 0; i < session->bench->variant_count; i++)
        if (!failed(&session->runners[i].failure)) call(session, &session->runners[i], run);
}

/* `auto` does not open the GPU for a single call. Warm runs should show what a long-running prover
 * gets, so open the GPU, if there is one, and let the bases be uploaded. */
static void start_gpu(struct session *session, struct runner *runner) {
    if (runner->variant->engine.device == WMSM_DEVICE_AUTO && !failed(&runner->failure) &&
        runner->reports[0].device == WMSM_DEVICE_CPU &&
        wmsm_prepare(runner->context_owner->context, session->span.curve, NULL) == WMSM_OK)
        call(session, runner, 1);
}

static bool uses_real_gpu(const struct session *session) {
    for (uint32_t i = 0; i < session->bench->variant_count; i++) {
        const struct runner *runner = &session->runners[i];
        const struct engine *engine = &runner->variant->engine;
        struct failure ignored = {0};
        wmsm_adapter adapter;
        if (!failed(&runner->failure) && engine->device != WMSM_DEVICE_CPU &&
            engine_adapter(engine, runner->context_owner->context, &adapter, &ignored) &&
            !adapter.software)
            return true;
    }
    return false;
}

/* Some kernels serve only bases that stay in use, and no call waits for their compile. */
static void finish_compiles(const struct session *session) {
    for (uint32_t i = 0; i < session->bench->variant_count; i++) {
        const struct runner *runner = &session->runners[i];
        if (runner->context_owner == runner && runner->reports[0].device == WMSM_DEVICE_GPU)
            (void)wmsm_prepare(runner->context_owner->context, session->span.curve, NULL);
    }
}

/* These calls are checked, and recorded as run 1 until the real run 1 replaces them. */
static void warm_up(struct session *session, struct failure *failure) {
    uint32_t ms = session->bench->warm_up_ms;
    if (ms == WARM_UP_AUTO) ms = uses_real_gpu(session) ? WARM_UP_MS : 0;
    if (ms == 0) return;
    finish_compiles(session);
    double start = now_ms();
    if (session->cases_done > 0 && start - session->last_case_end_ms < IDLE_MS) ms = 0;
    for (uint64_t round = 0; round < LEAST_WARM_UP_ROUNDS || now_ms() - start < ms; round++) {
        if (interrupted(failure)) return;
        call_each(session, 1);
    }
}

static json_t *stage_medians(const wmsm_report *reports, uint32_t count) {
    json_t *stages = json_object();
    double *ms = allocate(count, sizeof *ms);
    for (uint32_t stage = 0; stage_name(stage); stage++) {
        for (uint32_t i = 0; i < count; i++) ms[i] = reports[i].stage_ms[stage];
        json_object_set_new(stages, stage_name(stage), json_real(median(ms, count)));
    }
    free(ms);
    return stages;
}

static json_t *make_row(const struct session *session, struct runner *runner) {
    uint32_t runs = session->bench->runs;
    double first = runner->ms[0], *warm = runner->ms + 1, total = 0;
    json_t *each = json_array();
    for (uint32_t i = 0; i < runs; i++) {
        json_array_append_new(each, json_real(warm[i]));
        total += warm[i];
    }
    double middle = median(warm, runs);
    const wmsm_report *last = &runner->reports[runs];
    json_t *row = json_pack("{ss si ss si ss* sf sf sf sb sf sf so sf si sI}",     //
                            "curve", curve_name(session->span.curve),              //
                            "log_n", (int)session->log_size,                       //
                            "scalars", shape_name(session->shape),                 //
                            "batch", (int)session->bench->batch,                   //
                            "variant", runner->variant->name,                      //
                            "first_ms", first,                                     //
                            "median_ms", middle,                                   //
                            "min_ms", warm[0],                                     //
                            "verified", runner->verified,                          //
                            "mean_ms", total / runs,                               //
                            "mean_with_first_ms", (first + total) / (runs + 1),    //
                            "runs_ms", each,                                       //
                            "load_ms", runner->bases_owner->load_ms,               //
                            "precompute", (int)runner->variant->engine.precompute, //
                            "gpu_bytes", (json_int_t)last->gpu_bytes);
    report_to_json(last, row);
    if (runner->variant->engine.time_stages)
        json_object_set_new(row, "stages_ms", stage_medians(runner->reports + 1, runs));
    return row;
}

static void add_speedups(json_t *row, const json_t *baseline) {
    json_object_update_new(
        row, json_pack("{sf sf}", //
                       "speedup", number_at(baseline, "min_ms") / number_at(row, "min_ms"),
                       "median_speedup",
                       number_at(baseline, "median_ms") / number_at(row, "median_ms")));
}

/* A variant that fails does not stop a comparison; the command reports it at the end. */
static void record_case(struct session *session, const char *label, struct failure *failure) {
    const json_t *baseline = NULL;
    for (uint32_t i = 0; i < session->bench->variant_count; i++) {
        struct runner *runner = &session->runners[i];
        if (!failed(&runner->failure)) {
            json_t *row = make_row(session, runner);
            json_array_append_new(session->rows, row);
            if (i == 0 && runner->variant->name) baseline = row;
            if (baseline) add_speedups(row, baseline);
            if (runner->verified) continue;
            failure_set(&runner->failure, STATUS_SYSTEM, "a sum was WRONG");
        }
        if (runner->variant->name) {
            progress_clear();
            warn("%s, %s: %s", label, runner->variant->name, runner->failure.message);
        }
        failure_set(failure, runner->failure.status, "%s: %s", label, runner->failure.message);
    }
}

static void measure_case(struct session *session, const uint8_t *points, struct failure *failure) {
    const struct bench *bench = session->bench;
    double cases = (double)bench->curves.count * bench->log_sizes.count * bench->shapes.count;
    char label[96];
    (void)snprintf(label, sizeof label, "%s 2^%u %s", curve_name(session->span.curve),
                   session->log_size, shape_name(session->shape));

    for (uint32_t i = 0; i < bench->variant_count; i++) {
        struct runner *runner = &session->runners[i];
        if (interrupted(failure)) return;
        progress_show(label, session->cases_done / cases);
        runner->failure.status = STATUS_DONE;
        runner->verified = true;
        if (load_bases(session, runner, points)) call(session, runner, 0);
        start_gpu(session, runner);
    }
    warm_up(session, failure);
    for (uint32_t run = 1; run <= bench->runs; run++) {
        if (interrupted(failure)) return;
        progress_show(label, (session->cases_done + run / (bench->runs + 1.0)) / cases);
        call_each(session, run);
    }
    session->last_case_end_ms = now_ms();
    session->cases_done++;
    record_case(session, label, failure);
}

static bool measure_size(struct session *session, const uint8_t *points, struct failure *failure) {
    const struct bench *bench = session->bench;
    bool going = true;
    for (uint32_t i = 0; i < bench->shapes.count && going; i++) {
        session->shape = (enum shape)bench->shapes.items[i];
        going = pose_questions(session, failure);
        if (going) measure_case(session, points, failure);
        if (interrupted(failure) || (failed(failure) && bench->variant_count == 1)) going = false;
    }
    for (uint32_t i = 0; i < bench->variant_count; i++) {
        wmsm_bases_destroy(session->runners[i].bases);
        session->runners[i].bases = NULL;
    }
    return going;
}

static bool make_points(struct span all, uint8_t *points, struct failure *failure) {
    for (struct span block = all; block.first < all.count; block.first += block.count) {
        progress_show("making points", (double)block.first / (double)all.count);
        if (block.count > POINTS_AT_ONCE) block.count = POINTS_AT_ONCE; /* both are powers of 2 */
        if (interrupted(failure) ||
            !workload_points(block, NULL, points + block.first * plain_point_bytes(all.curve),
                             failure))
            return false;
    }
    return true;
}

/* Smaller sizes use a prefix of the largest one's points. */
static bool measure_curve(struct session *session, wmsm_curve curve, struct failure *failure) {
    const struct bench *bench = session->bench;
    session->span = (struct span){curve, bench->seed, 0, bench_largest_size(bench)};
    uint8_t *points = allocate(session->span.count, plain_point_bytes(curve));
    bool going = make_points(session->span, points, failure);
    for (uint32_t i = 0; i < bench->log_sizes.count && going; i++) {
        session->log_size = bench->log_sizes.items[i];
        session->span.count = (uint64_t)1 << session->log_size;
        going = measure_size(session, points, failure);
    }
    free(points);
    return going;
}

void bench_measure(const struct bench *bench, json_t *rows, struct failure *failure) {
    struct session session = {bench, allocate(bench->variant_count, sizeof(struct runner)),
                              .msms = allocate(bench->batch, sizeof(wmsm_msm)),
                              .results = allocate(bench->batch, WMSM_MAX_POINT_BYTES),
                              .rows = rows};
    for (int i = 0; i < 2; i++) {
        session.questions[i] =
            (struct question){allocate(bench->batch * bench_largest_size(bench), SCALAR_BYTES),
                              allocate(bench->batch, WMSM_MAX_POINT_BYTES)};
    }

    bool going = open_runners(&session, failure);
    interrupts_defer();
    for (uint32_t i = 0; i < bench->curves.count && going; i++)
        going = measure_curve(&session, (wmsm_curve)bench->curves.items[i], failure);
    interrupts_restore(failure);
    progress_clear();

    for (uint32_t i = 0; i < bench->variant_count; i++) {
        wmsm_context_destroy(session.runners[i].context);
        free(session.runners[i].ms);
        free(session.runners[i].reports);
    }
    for (int i = 0; i < 2; i++) {
        free(session.questions[i].scalars);
        free(session.questions[i].sums);
    }
    free(session.results);
    free(session.msms);
    free(session.runners);
}
