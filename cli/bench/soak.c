/* Many checked jobs of mixed groups, sizes, offsets and shapes on one context. */
#include "bench/bench.h"

#include "base/curves.h"
#include "base/output.h"
#include "base/system.h"
#include "engine/progress.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define MAX_MSMS 4
#define SAMPLES 10

struct soak {
    const struct bench *bench;
    wmsm_context *context;
    wmsm_bases *bases[MAX_LIST]; /* in the order of the bench's curves */
    uint64_t size;               /* of each of them, a power of two */
    uint8_t *scalars;
    uint64_t random;
    uint64_t jobs, gpu_jobs, wrong, fell_back;
    wmsm_report report; /* of the last job on the GPU, or else the last of all */
};

static uint64_t draw(struct soak *soak, uint64_t bound) {
    return bound > 1 ? random_next(&soak->random) % bound : 0;
}

/* From 0 to the size of the bases, with every magnitude equally likely. */
static uint64_t draw_count(struct soak *soak) {
    uint64_t magnitudes = 1;
    while (soak->size >> magnitudes) magnitudes++;
    return draw(soak, (soak->size >> draw(soak, magnitudes)) + 1);
}

static void run_job(struct soak *soak, struct failure *failure) {
    const struct bench *bench = soak->bench;
    uint64_t pick = draw(soak, bench->curves.count);
    wmsm_curve curve = (wmsm_curve)bench->curves.items[pick];
    uint32_t count = draw(soak, 2) ? 1 : 1 + (uint32_t)draw(soak, MAX_MSMS);

    wmsm_msm msms[MAX_MSMS];
    uint8_t sums[MAX_MSMS][WMSM_MAX_POINT_BYTES], results[MAX_MSMS][WMSM_MAX_POINT_BYTES];
    memset(results, 0xff, sizeof results);
    for (uint32_t i = 0; i < count; i++) {
        uint64_t terms = draw_count(soak), offset = draw(soak, soak->size - terms + 1);
        enum shape shape = (enum shape)bench->shapes.items[draw(soak, bench->shapes.count)];
        uint8_t *scalars = soak->scalars + i * soak->size * SCALAR_BYTES;
        workload_scalars((struct span){curve, random_next(&soak->random), 0, terms}, shape,
                         scalars);
        if (!workload_sum((struct span){curve, bench->seed, offset, terms}, scalars, sums[i],
                          failure))
            return;
        msms[i] = (wmsm_msm){sizeof(wmsm_msm), .offset = offset, .count = terms, .scalars = scalars,
                             .result = results[i]};
    }

    wmsm_request request = {sizeof request, count, msms, .bases = soak->bases[pick]};
    wmsm_report report = WMSM_INIT(wmsm_report);
    wmsm_error error;
    if (!succeeded(wmsm_compute(soak->context, &request, &report, &error), &error, failure)) {
        failure_append(failure, " (job %" PRIu64 ", on %s)", soak->jobs, curve_name(curve));
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (memcmp(results[i], sums[i], plain_point_bytes(curve)) == 0) continue;
        soak->wrong++;
        progress_clear();
        warn("job %" PRIu64 ": WRONG sum %u of %u, on %s, of %" PRIu64 " terms from %" PRIu64,
             soak->jobs, i, count, curve_name(curve), msms[i].count, msms[i].offset);
    }
    soak->jobs++;
    soak->gpu_jobs += report.device == WMSM_DEVICE_GPU;
    soak->fell_back += report.fell_back;
    if (report.device == WMSM_DEVICE_GPU || !soak->gpu_jobs) soak->report = report;
}

static json_t *sample(const struct soak *soak, double start_ms) {
    return json_pack("{sI sI sf sI sI}",                          //
                     "jobs", (json_int_t)soak->jobs,              //
                     "wrong", (json_int_t)soak->wrong,            //
                     "seconds", (now_ms() - start_ms) / 1e3,      //
                     "host_bytes", (json_int_t)peak_host_bytes(), //
                     "gpu_bytes", (json_int_t)soak->report.gpu_bytes);
}

void bench_soak(const struct bench *bench, uint64_t jobs, json_t *result, struct failure *failure) {
    const struct engine *engine = &bench->variants[0].engine;
    struct soak soak = {bench, engine_open(engine, failure), .size = bench_largest_size(bench),
                        .random = bench->seed};
    /* Not freed until the end: a leak could reuse that memory without raising the peak. */
    uint8_t *points = allocate(soak.size, WMSM_MAX_POINT_BYTES);
    soak.scalars = allocate(MAX_MSMS * soak.size, SCALAR_BYTES);
    for (uint32_t i = 0; i < bench->curves.count && !failed(failure); i++) {
        struct span span = {(wmsm_curve)bench->curves.items[i], bench->seed, 0, soak.size};
        progress_show("loading bases", (double)i / bench->curves.count);
        if (workload_points(span, NULL, points, failure))
            soak.bases[i] = bench_load(bench, soak.context, engine, span, points, failure);
    }

    json_t *samples = json_array();
    double start_ms = now_ms();
    interrupts_defer();
    while (soak.jobs < jobs && !failed(failure) && !interrupted(failure)) {
        progress_show("soak", (double)soak.jobs / (double)jobs);
        run_job(&soak, failure);
        if (soak.jobs * SAMPLES / jobs > (soak.jobs - 1) * SAMPLES / jobs)
            json_array_append_new(samples, sample(&soak, start_ms));
    }
    interrupts_restore(failure);
    progress_clear();
    if (soak.wrong) failure_set(failure, STATUS_SYSTEM, "%" PRIu64 " sums were WRONG", soak.wrong);
    if (soak.jobs) {
        json_object_update_new(result, json_pack("{so sI sI sI sI sO}",                        //
                                                 "adapter", text_or_null(soak.report.adapter), //
                                                 "jobs", (json_int_t)soak.jobs,                //
                                                 "gpu_jobs", (json_int_t)soak.gpu_jobs,        //
                                                 "wrong", (json_int_t)soak.wrong,              //
                                                 "fell_back", (json_int_t)soak.fell_back,      //
                                                 "samples", samples));
    }

    json_decref(samples);
    for (uint32_t i = 0; i < bench->curves.count; i++) wmsm_bases_destroy(soak.bases[i]);
    wmsm_context_destroy(soak.context);
    free(soak.scalars);
    free(points);
}
