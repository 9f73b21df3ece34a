#include "commands/commands.h"

#include "base/curves.h"
#include "base/output.h"
#include "bench/bench.h"

#define RUNS 3
#define LEAST_LOG_CONSTRAINTS 2
#define MOST_LOG_CONSTRAINTS 14

static const struct option_group options = {
    "Demo:",
    (const struct option[]){{"curve", "NAME", "default: bn254"},
                            {"log-n", "K", "2^K terms (default: 16), and at most 2^14 constraints"},
                            {0}}};

static void describe_run(const json_t *row, const struct engine *engine, const char *loaded) {
    if (*text_at(row, "adapter")) {
        printf("Ran on the GPU: %s.\n", text_at(row, "adapter"));
    } else {
        printf("Ran on the CPU: %s.\n", text_at(row, "note"));
        if (engine->device == WMSM_DEVICE_AUTO)
            puts("`wmsm devices` lists the GPUs that were found.");
    }
    printf("The first call took %.1f ms, after %.1f ms to load the %s; later ones %.1f ms.\n",
           number_at(row, "first_ms"), number_at(row, "load_ms"), loaded,
           number_at(row, "median_ms"));
}

static void show_proof(struct bench bench, struct failure *failure) {
    uint32_t *log_n = &bench.log_sizes.items[0];
    if (*log_n > MOST_LOG_CONSTRAINTS) *log_n = MOST_LOG_CONSTRAINTS;
    if (*log_n < LEAST_LOG_CONSTRAINTS) *log_n = LEAST_LOG_CONSTRAINTS;
    printf("\nA Groth16 proof of 2^%u constraints on %s, with a generated test key.\n", *log_n,
           curve_name((wmsm_curve)bench.curves.items[0]));
    (void)fflush(stdout);
    json_t *rows = json_array();
    bench_proofs(&bench, rows, failure);
    if (!failed(failure)) {
        const json_t *row = json_array_get(rows, 0);
        describe_run(row, &bench.variants->engine, "key");
        puts("Verified: every proof passes the pairing check.");
    }
    json_decref(rows);
}

static void run(const struct arguments *arguments, struct failure *failure) {
    struct bench_variant variant = {.engine = engine_parse(arguments, WMSM_DEVICE_AUTO)};
    wmsm_curve curve = option_curve(arguments, WMSM_BN254);
    uint32_t log_n = option_u32(arguments, "log-n", 0, MAX_LOG_N, 16);
    if (failed(failure)) return;

    printf("An MSM of 2^%u generated points on %s, with random scalars.\n", log_n,
           curve_name(curve));
    (void)fflush(stdout);
    struct bench bench = {.curves = {1, {curve}},
                          .log_sizes = {1, {log_n}},
                          .shapes = {1, {SHAPE_UNIFORM}},
                          .runs = RUNS,
                          .batch = 1,
                          .in_subgroup = true,
                          .variants = &variant,
                          .variant_count = 1};
    json_t *rows = json_array();
    bench_measure(&bench, rows, failure);
    if (!failed(failure)) {
        describe_run(json_array_get(rows, 0), &variant.engine, "points");
        puts("Verified: every sum equals the one that the points' discrete logarithms give.");
        if (curve == WMSM_BN254 || curve == WMSM_BLS12_381) show_proof(bench, failure);
    }
    json_decref(rows);
}

const struct subcommand demo_command = {
    .name = "demo",
    .summary = "run and verify an MSM and a proof on generated input",
    .synopsis = "[OPTION...]",
    .groups = {&options, &engine_options},
    .examples = "  wmsm demo\n"
                "  wmsm demo --curve bls12-381 --log-n 20 --device gpu\n",
    .run = run,
};
