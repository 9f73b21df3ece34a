/* Bases of BLS12-377 that stay in use are summed in Edwards form, and no sum changes by it. */
#include <string.h>

#include "msm/engine.h"

enum { BASES = 1030, MOST_WAITING_SUMS = 100000 };

static bool is_in_edwards_form(wmsm_report report) { return strstr(report.note, "Edwards form"); }

static bool short_sum_is_in_edwards_form(struct engine *engine, const struct bases *bases) {
    return is_in_edwards_form(check_sum(engine, bases, 9, SCALARS_UNIFORM, UNTUNED));
}

/* No sum waits for the compile, so many may pass before it ends. */
static struct bases bases_in_use(struct engine *engine, enum base_shape shape, uint32_t copies) {
    const struct bases bases = bases_create(
        engine, (struct bases_recipe){
                    .shape = shape, .count = BASES, .in_subgroup = true, .precompute = copies});
    assert_false(short_sum_is_in_edwards_form(engine, &bases));
    for (unsigned sums = 0; !short_sum_is_in_edwards_form(engine, &bases); sums++)
        assert_true(sums < MOST_WAITING_SUMS);
    return bases;
}

static void every_shape_of_bases_and_scalars(void **state) {
    struct engine *engine = *state;
    for (enum base_shape shape = 0; shape < BASE_SHAPES; shape++) {
        struct bases bases = bases_in_use(engine, shape, 1);
        struct terms terms[SCALAR_SHAPES];
        for (enum scalar_shape scalars = 0; scalars < SCALAR_SHAPES; scalars++)
            terms[scalars] = (struct terms){scalars % 2 ? 0 : BASES - 20, 20, scalars};
        assert_true(is_in_edwards_form(check_batch(engine, &bases, terms, SCALAR_SHAPES, UNTUNED)));
        if (shape == BASES_FEW || engine_takes(engine, 4))
            check_sum(engine, &bases, BASES, SCALARS_UNIFORM, (wmsm_tuning){.chunk = 400});
        bases_destroy(&bases);
    }
}

static void precomputed_multiples_are_copied_too(void **state) {
    struct engine *engine = *state;
    struct bases bases = bases_in_use(engine, BASES_MOSTLY_INFINITY, 3);
    assert_true(is_in_edwards_form(check_sum(engine, &bases, BASES, SCALARS_FULL_WIDTH, UNTUNED)));
    bases_destroy(&bases);
}

static void bases_that_may_have_even_order_never_are(void **state) {
    struct engine *engine = *state;
    struct bases bases =
        bases_create(engine, (struct bases_recipe){.count = BASES, .outside = true});
    for (int sums = 0; sums < 3; sums++) assert_false(short_sum_is_in_edwards_form(engine, &bases));
    bases_destroy(&bases);
}

int run_edwards_form_tests(struct engine *engine) {
    if (engine->curve != WMSM_BLS12_377 || engine->variant.accumulator != WMSM_ACCUMULATOR_XYZZ ||
        engine->variant.field == WMSM_FIELD_NARROW)
        return 0;
    const struct CMUnitTest tests[] = {
        ENGINE_TEST(every_shape_of_bases_and_scalars),
        ENGINE_TEST(precomputed_multiples_are_copied_too),
        ENGINE_TEST(bases_that_may_have_even_order_never_are),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
