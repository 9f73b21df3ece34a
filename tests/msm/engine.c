#include "msm/engine.h"

#include <string.h>

void engine_open(struct engine *engine) {
    wmsm_tuning tuning = {.size = sizeof tuning, .field = engine->variant.field};
    wmsm_options options = engine->options;
    options.tuning = &tuning;
    wmsm_error error;
    assert_ok(wmsm_context_create(&options, &engine->context, &error), &error);
}

void engine_close(struct engine *engine) { wmsm_context_destroy(engine->context); }

bool engine_takes(struct engine *engine, unsigned odds) {
    return engine->thorough || random_below(&engine->random, odds) == 0;
}

wmsm_points points_for(const struct engine *engine, const void *bytes, size_t count) {
    wmsm_points points = WMSM_INIT(wmsm_points);
    points.curve = engine->curve;
    points.bytes = bytes;
    points.count = count;
    points.tuning = &engine->variant;
    return points;
}

struct bases bases_create(struct engine *engine, struct bases_recipe recipe) {
    const struct oracle *o = engine->oracle;
    const struct oracle_point unit = recipe.outside && !o->prime_order
                                         ? oracle_random_outsider(o, &engine->random)
                                         : o->generator;
    struct bases bases = {
        .set = base_set_create(o, &engine->random, recipe.shape, unit, recipe.count),
        .precompute = recipe.precompute,
        .in_subgroup = recipe.in_subgroup,
    };
    wmsm_points points = points_for(engine, bases.set.bytes, recipe.count);
    points.precompute = bases.precompute;
    points.in_subgroup = bases.in_subgroup;
    wmsm_error error;
    assert_ok(wmsm_bases_load(engine->context, &points, &bases.loaded, &error), &error);
    assert_int_equal(wmsm_bases_count(bases.loaded), recipe.count);
    return bases;
}

void bases_destroy(struct bases *bases) {
    wmsm_bases_destroy(bases->loaded);
    base_set_destroy(&bases->set);
}

static void assert_ran_as_asked(const struct engine *engine, const wmsm_tuning *tuning,
                                const wmsm_report *report) {
    if (report->fell_back) fail_test("fell back: %s", report->note);
    assert_int_equal(report->device, engine->options.device);
    if (!on_gpu(engine)) return;

    assert_int_equal(report->field, engine->variant.field);
    assert_int_equal(report->accumulator, engine->variant.accumulator);
    assert_int_equal(report->stream_s, engine->variant.stream_s);
    assert_int_equal(report->coop_g, engine->variant.coop_g);
    if (tuning && tuning->window)
        assert_true(report->window >= 1 && report->window <= tuning->window);
    if (engine->options.max_memory) assert_true(report->gpu_bytes <= engine->options.max_memory);
}

wmsm_report engine_compute(struct engine *engine, wmsm_request request) {
    request.size = sizeof request;
    wmsm_report report = WMSM_INIT(wmsm_report);
    wmsm_error error;
    if (wmsm_compute(engine->context, &request, &report, &error) != WMSM_OK) {
        const wmsm_tuning *tuning = request.tuning ? request.tuning : &UNTUNED;
        fail_test("%s\n%u MSMs, the first of %zu terms; window %u, chunk %u, threads %u",
                  error.message, request.msm_count, (size_t)request.msms[0].count, tuning->window,
                  tuning->chunk, tuning->threads);
    }
    assert_ran_as_asked(engine, request.tuning, &report);
    return report;
}

struct oracle_point engine_sum(struct engine *engine, wmsm_bases *bases, const uint8_t *scalars,
                               size_t offset, size_t count, wmsm_tuning tuning) {
    uint8_t sum[WMSM_MAX_POINT_BYTES];
    const wmsm_msm msm = {
        .size = sizeof msm, .offset = offset, .count = count, .scalars = scalars, .result = sum};
    tuning.size = sizeof tuning;
    engine_compute(engine,
                   (wmsm_request){.bases = bases, .msms = &msm, .msm_count = 1, .tuning = &tuning});
    return oracle_read(engine->oracle, sum);
}

wmsm_report check_batch(struct engine *engine, const struct bases *bases, const struct terms *terms,
                        size_t count, wmsm_tuning tuning) {
    const size_t point_bytes = engine->oracle->point_bytes;
    wmsm_msm *msms = allocate(count, sizeof *msms);
    uint8_t *sums = allocate(count, point_bytes);
    memset(sums, 0xA5, count * point_bytes); /* a sum of O must be written too */
    for (size_t k = 0; k < count; k++) {
        msms[k] = (wmsm_msm){
            .size = sizeof(wmsm_msm),
            .offset = terms[k].offset,
            .count = terms[k].count,
            .scalars = scalars_create(&bases->set, &engine->random, terms[k],
                                      tuning.window ? tuning.window : 8),
            .result = sums + k * point_bytes,
        };
    }

    tuning.size = sizeof tuning;
    const wmsm_report report = engine_compute(engine, (wmsm_request){.bases = bases->loaded,
                                                                     .msms = msms,
                                                                     .msm_count = (uint32_t)count,
                                                                     .tuning = &tuning});

    for (size_t k = 0; k < count; k++) {
        uint8_t expected[WMSM_MAX_POINT_BYTES];
        const struct oracle_point sum = expected_sum(&bases->set, terms[k], msms[k].scalars);
        oracle_write(engine->oracle, &sum, 1, expected);
        if (memcmp(msms[k].result, expected, point_bytes) != 0)
            fail_test("wrong sum in MSM %zu of %zu: %zu scalars (%s) from base %zu of %zu (%s)\n"
                      "window %u (asked: %u), chunk %u, threads %u, precompute %u, in_subgroup %u",
                      k, count, terms[k].count, scalar_shape_name(terms[k].shape), terms[k].offset,
                      bases->set.count, base_shape_name(bases->set.shape), report.window,
                      tuning.window, tuning.chunk, tuning.threads, bases->precompute,
                      bases->in_subgroup);
        free((void *)msms[k].scalars);
    }
    free(sums);
    free(msms);
    return report;
}

wmsm_report check_sum(struct engine *engine, const struct bases *bases, size_t count,
                      enum scalar_shape shape, wmsm_tuning tuning) {
    return check_batch(engine, bases, &(struct terms){0, count, shape}, 1, tuning);
}
