/* One way to compute sums, and the check that it gave the oracle's and really ran as asked. */
#ifndef WMSM_TESTS_MSM_ENGINE_H
#define WMSM_TESTS_MSM_ENGINE_H

#include <wmsm/wmsm.h>

#include "msm/inputs.h"
#include "support/testing.h"

/* The state of every test in this folder. */
struct engine {
    wmsm_curve curve;
    const struct oracle *oracle;
    wmsm_options options;
    wmsm_tuning variant; /* field, accumulator, S and G; zero on the CPU */
    wmsm_context *context;
    bool thorough; /* else a test takes a sample of its cases; see engine_takes */
    struct random random;
};

static inline bool on_gpu(const struct engine *engine) {
    return engine->options.device == WMSM_DEVICE_GPU;
}

/* Creates the context, from the options. */
void engine_open(struct engine *);
void engine_close(struct engine *);

/* Whether to run a case: always if thorough, else one time in `odds`. Each engine draws its own
 * sample, so that together they cover what none has the time for. */
bool engine_takes(struct engine *, unsigned odds);

/* Bases, as the oracle knows them and as the library holds them. */
struct bases {
    struct base_set set;
    wmsm_bases *loaded;
    uint32_t precompute, in_subgroup;
};

struct bases_recipe {
    enum base_shape shape;
    size_t count;
    bool outside;     /* of the subgroup, where the curve has such points */
    bool in_subgroup; /* tell the library so */
    uint32_t precompute;
};

struct bases bases_create(struct engine *, struct bases_recipe);
void bases_destroy(struct bases *);

/* What wmsm_bases_load takes for `count` points in the default encoding. */
wmsm_points points_for(const struct engine *, const void *bytes, size_t count);

/* Runs a request, which must succeed on the engine's device and variant and honour `tuning`. */
wmsm_report engine_compute(struct engine *, wmsm_request request);

/* One MSM of given scalars, in the default encodings. */
struct oracle_point engine_sum(struct engine *, wmsm_bases *, const uint8_t *scalars, size_t offset,
                               size_t count, wmsm_tuning);

/* Runs a batch and holds each sum to the oracle's. `tuning` need not have its size set. */
wmsm_report check_batch(struct engine *, const struct bases *, const struct terms *, size_t count,
                        wmsm_tuning tuning);
/* The same for one MSM over the first `count` bases. */
wmsm_report check_sum(struct engine *, const struct bases *, size_t count, enum scalar_shape,
                      wmsm_tuning tuning);

static const wmsm_tuning UNTUNED = {0};

#define ENGINE_TEST(function) cmocka_unit_test_prestate(function, engine)

/* The suites; each returns the number of its failures. */
int run_accumulation_tests(struct engine *);
int run_planning_tests(struct engine *);
int run_request_tests(struct engine *);
int run_decoding_tests(struct engine *);
int run_differential_tests(struct engine *);
int run_edwards_form_tests(struct engine *);

#endif
