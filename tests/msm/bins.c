/* The sort by bins, which through the public interface only long sums of uniform scalars reach. It
 * must be right for all others too, since a sample can miss them. */
#include "curve/registry.h"
#include "msm/inputs.h"
#include "msm/rig.h"
#include "support/random.h"

enum { MOST_MSMS = 3 };

static struct rig rig;

struct job {
    enum base_shape shape;
    size_t bases;
    bool in_subgroup;
    uint32_t copies;
    struct terms terms[MOST_MSMS];
    uint32_t msm_count;
    struct plan_caps caps;
};

static bool sums_are_right(const struct job *job, struct random *random) {
    struct base_set set =
        base_set_create(rig.oracle, random, job->shape, rig.oracle->generator, job->bases);
    struct msm_terms msms[MOST_MSMS];
    for (uint32_t i = 0; i < job->msm_count; i++)
        msms[i] = (struct msm_terms){
            .first_base = job->terms[i].offset,
            .count = job->terms[i].count,
            .scalars = scalars_create(&set, random, job->terms[i], rig.tuning.window)};
    struct gpu_msm msm = {
        .batch = {.in_subgroup = job->in_subgroup, .msms = msms, .count = job->msm_count},
        .caps = job->caps};
    const struct gpu_load load = {.source = rig_points(&rig, NULL, set.bytes, set.count),
                                  .check = WMSM_CHECK_CURVE,
                                  .in_subgroup = job->in_subgroup,
                                  .copies = job->copies};
    wmsm_error error;
    assert_ok(rig_load(&rig, load, &msm.resident, &error), &error);

    struct oracle_point sums[MOST_MSMS];
    assert_ok(rig_sum(&rig, msm, sums, &error), &error);
    bool right = true;
    for (uint32_t i = 0; i < job->msm_count; i++) {
        right &= oracle_equal(sums[i], expected_sum(&set, job->terms[i], msms[i].scalars));
        free((void *)msms[i].scalars);
    }
    gpu_bases_release(&msm.resident);
    base_set_destroy(&set);
    return right;
}

static uint32_t power_of_two_from(struct random *random, unsigned least, unsigned most) {
    return 1U << (least + random_below(random, most - least + 1));
}

static struct job draw_job(struct random *random, enum scalar_shape shape) {
    static const uint32_t copies[] = {1, 1, 1, 2, 3, 6};
    struct job job = {.shape = (enum base_shape)random_below(random, BASE_SHAPES),
                      .in_subgroup = random_below(random, 2),
                      .copies = copies[random_below(random, COUNT_OF(copies))],
                      .msm_count = 1 + (uint32_t)random_below(random, MOST_MSMS)};
    job.bases = 1 + random_below(random, job.copies > 1 ? 300 : 3000);
    job.caps.bins = power_of_two_from(random, 2, 7);
    job.caps.tile = random_below(random, 2) ? power_of_two_from(random, 2, 8) : 0;
    job.caps.pass_windows = random_below(random, 4) ? 0 : 1 + (uint32_t)random_below(random, 9);
    for (uint32_t i = 0; i < job.msm_count; i++) {
        const size_t offset = i ? random_below(random, job.bases) : 0;
        job.terms[i] = (struct terms){offset, job.bases - offset, i ? SCALARS_UNIFORM : shape};
    }
    return job;
}

static void every_shape_of_scalars(void **state) {
    (void)state;
    struct random random = random_seeded(1);
    for (unsigned turn = 0; turn < SCALAR_SHAPES * (test_full() ? 20 : 2); turn++) {
        const struct job job = draw_job(&random, turn % SCALAR_SHAPES);
        rig.tuning.window = 5 + (uint32_t)random_below(&random, 8);
        rig.tuning.chunk = random_below(&random, 2) ? 0 : (uint32_t)job.bases / 3 + 1;
        if (!sums_are_right(&job, &random))
            fail_test("job %u: %s scalars on %s bases", turn, scalar_shape_name(job.terms->shape),
                      base_shape_name(job.shape));
    }
}

/* Each kind of overflow is first shown to happen: with its code broken, the sum goes wrong. */
static void a_crowded_bin_overflows_and_is_right(void **state) {
    (void)state;
    static const char *const sabotages[][2] = {
        {"sorted[position] = entry;", "sorted[position] = vec2u(entry.x, 0);"},
        {"place(item, digits_of(item, bin.window), bin);",
         "place(item, digits_of(item, bin.window) ^ vec4u(TOP_BIT), bin);"},
    };
    const struct job job = {.bases = 5000,
                            .copies = 1,
                            .terms = {{0, 5000, SCALARS_ONE}},
                            .msm_count = 1,
                            .caps.bins = 16};
    struct random random = random_seeded(2);
    rig.tuning.window = 8;
    rig.tuning.chunk = 0;
    assert_true(sums_are_right(&job, &random));
    for (size_t i = 0; i < COUNT_OF(sabotages); i++) {
        rig_sabotage(&rig, "gather", sabotages[i][0], sabotages[i][1]);
        assert_false(sums_are_right(&job, &random));
    }
    rig_sabotage(&rig, NULL, NULL, NULL);
}

int main(void) {
    rig = (struct rig){.group = group_find(WMSM_BN254),
                       .oracle = oracle_of(WMSM_BN254),
                       .tuning = {.accumulator = WMSM_ACCUMULATOR_XYZZ}};
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_shape_of_scalars),
                                       cmocka_unit_test(a_crowded_bin_overflows_and_is_right)};
    rig_open(&rig);
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    rig_close(&rig);
    return failures != 0;
}
