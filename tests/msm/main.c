/* Sums through the public interface against the oracle, for one curve on one device:
 *
 *     test_msm CURVE cpu
 *     test_msm CURVE FIELD LIMITS ACCUMULATOR...
 *     test_msm bn254 shadow compat xyzz stream:8 coop:4
 *
 * The first accumulator runs every suite, the others those that depend on the accumulator. */
#include <string.h>

#include "msm/engine.h"

_Noreturn static void unknown(const char *word) {
    fprintf(stderr, "unknown argument: %s\n", word);
    exit(2);
}

static wmsm_field parse_field(const char *word) {
    for (wmsm_field field = WMSM_FIELD_WIDE; wmsm_field_name(field); field++)
        if (strcmp(word, wmsm_field_name(field)) == 0) return field;
    unknown(word);
}

static wmsm_limits_mode parse_limits(const char *word) {
    if (strcmp(word, "adapter") == 0) return WMSM_LIMITS_ADAPTER;
    if (strcmp(word, "default") == 0) return WMSM_LIMITS_DEFAULT;
    if (strcmp(word, "compat") == 0) return WMSM_LIMITS_COMPAT;
    unknown(word);
}

static wmsm_tuning parse_variant(wmsm_field field, const char *word) {
    const char *colon = strchr(word, ':');
    const uint32_t number = colon ? (uint32_t)strtoul(colon + 1, NULL, 10) : 0;
    wmsm_tuning variant = {.size = sizeof variant, .field = field};
    if (strcmp(word, "xyzz") == 0) {
        variant.accumulator = WMSM_ACCUMULATOR_XYZZ;
    } else if (strncmp(word, "stream:", 7) == 0) {
        variant.accumulator = WMSM_ACCUMULATOR_STREAM;
        variant.stream_s = number;
    } else if (strncmp(word, "coop:", 5) == 0) {
        variant.accumulator = WMSM_ACCUMULATOR_COOP;
        variant.coop_g = number;
    } else {
        unknown(word);
    }
    return variant;
}

static int run_every_suite(struct engine *engine) {
    int failures = run_accumulation_tests(engine);
    failures += run_planning_tests(engine);
    failures += run_request_tests(engine);
    return failures + run_decoding_tests(engine);
}

static int run_on_cpu(struct engine *engine) {
    int failures = 0;
    engine->options.device = WMSM_DEVICE_CPU;
    for (uint32_t threads = 1; threads <= 3; threads += 2) {
        printf("%s on %u CPU threads\n", engine->oracle->name, threads);
        engine->options.threads = threads;
        engine->thorough = test_full() || (threads > 1 && engine->oracle->point_bytes == 64);
        engine_open(engine);
        failures += threads > 1 ? run_every_suite(engine) : run_accumulation_tests(engine);
        engine_close(engine);
    }
    return failures;
}

static int run_on_gpu(struct engine *engine, char **words, int count) {
    const wmsm_field field = engine->variant.field = parse_field(words[0]);
    engine->options.device = WMSM_DEVICE_GPU;
    engine->options.limits = parse_limits(words[1]);
    engine_open(engine);

    int failures = 0;
    for (int i = 2; i < count; i++) {
        printf("%s, %s, %s limits, %s\n", engine->oracle->name, words[0], words[1], words[i]);
        engine->variant = parse_variant(field, words[i]);
        engine->thorough = test_full() || (engine->curve == WMSM_BN254 && i == 2);
        failures += i == 2 ? run_every_suite(engine) : run_accumulation_tests(engine);
        failures += run_differential_tests(engine);
        failures += run_edwards_form_tests(engine);
    }
    engine_close(engine);
    return failures;
}

int main(int argc, char **argv) {
    const bool cpu = argc == 3 && strcmp(argv[2], "cpu") == 0;
    if (!cpu && argc < 5) {
        fprintf(stderr, "usage: %s CURVE (cpu | FIELD LIMITS ACCUMULATOR...)\n", argv[0]);
        return 2;
    }
    struct engine engine = {.options = WMSM_INIT(wmsm_options), .variant = WMSM_INIT(wmsm_tuning)};
    if (wmsm_curve_find(argv[1], &engine.curve, NULL) != WMSM_OK) unknown(argv[1]);
    engine.oracle = oracle_of(engine.curve);

    /* Each command line draws its own inputs. */
    uint64_t stream = 0;
    for (int i = 1; i < argc; i++)
        for (const char *c = argv[i]; *c; c++) stream = stream * 131 + (uint8_t)*c;
    engine.random = random_seeded(stream);

    return (cpu ? run_on_cpu(&engine) : run_on_gpu(&engine, argv + 2, argc - 2)) != 0;
}
