/* Proof that the shapes of inputs.h reach the rare branches of the affine accumulators. With one
 * branch sabotaged, the shape meant for it must go wrong, and distinct points must not. */
#include <string.h>

#include "curve/registry.h"
#include "msm/inputs.h"
#include "msm/rig.h"

static struct rig rig;

/* As in every_scalar_shape_on_every_base_shape, which never leaves out equal scalars. The first few
 * distinct bases are skipped, as one may be the sum of two others. */
static bool sum_is_right(enum base_shape shape) {
    const struct terms terms = {200, 73, SCALARS_EQUAL};
    struct random random = random_seeded(shape);
    struct base_set set = base_set_create(rig.oracle, &random, shape, rig.oracle->generator,
                                          terms.offset + terms.count);
    rig.tuning.window = 4 + shape % 2;
    uint8_t *scalars = scalars_create(&set, &random, terms, rig.tuning.window);

    const struct msm_terms one = {
        .first_base = terms.offset, .count = terms.count, .scalars = scalars};
    const struct gpu_msm msm = {.batch = {.msms = &one, .count = 1},
                                .streamed = rig_points(&rig, NULL, set.bytes, set.count)};
    struct oracle_point sum;
    wmsm_error error;
    const wmsm_status status = rig_sum(&rig, msm, &sum, &error);
    if (status != WMSM_OK && !strstr(error.message, "curve")) fail_test("%s", error.message);
    const bool right = status == WMSM_OK && oracle_equal(sum, expected_sum(&set, terms, scalars));
    free(scalars);
    base_set_destroy(&set);
    return right;
}

static const struct branch {
    const char *name;
    enum base_shape shape;
    const char *kernel, *right, *wrong;
} branches[] = {
    {"P + P", BASES_EQUAL, "accumulate", "kind = STEP_TANGENT", "kind = STEP_CANCEL"},
    {"P - P", BASES_OPPOSITE, "accumulate", "kind = STEP_CANCEL", "kind = STEP_START"},
    {"O + P, inside a bucket", BASES_OPPOSITE, "accumulate", "step.kind = STEP_START;",
     "let inside = position > slice.first && entries[position - 1].x == entry.x;\n"
     "step.kind = select(STEP_START, STEP_CANCEL, inside);"},
    {"a slice's share of a bucket is O", BASES_OPPOSITE, "accumulate", "buckets[head] = FeQuad();",
     "buckets[head] = point_pack(point_of(base_affine(bases[0], false)));"},
    {"a base is O", BASES_INFINITY_LAST, "digits", "bases[marker].w != 0xffffffffu", "true"},
};

static void is_reached(void **state) {
    const struct branch *branch = *state;
    rig_sabotage(&rig, NULL, NULL, NULL);
    assert_true(sum_is_right(branch->shape));
    rig_sabotage(&rig, branch->kernel, branch->right, branch->wrong);
    assert_true(sum_is_right(BASES_DISTINCT));
    assert_false(sum_is_right(branch->shape));
}

int main(int argc, char **argv) {
    const bool coop = argc == 2 && strcmp(argv[1], "coop") == 0;
    if (!coop && (argc != 2 || strcmp(argv[1], "stream") != 0)) {
        fprintf(stderr, "usage: %s stream|coop\n", argv[0]);
        return 2;
    }
    rig = (struct rig){.group = group_find(WMSM_BN254),
                       .oracle = oracle_of(WMSM_BN254),
                       .tuning = {.coop_g = coop ? 16 : 0, .stream_s = coop ? 0 : 8}};
    struct CMUnitTest tests[COUNT_OF(branches)];
    for (size_t i = 0; i < COUNT_OF(branches); i++)
        tests[i] = (struct CMUnitTest){.name = branches[i].name,
                                       .test_func = is_reached,
                                       .initial_state = (void *)&branches[i]};
    rig_open(&rig);
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    rig_close(&rig);
    return failures != 0;
}
