#include "commands/commands.h"

#include "base/curves.h"
#include "base/output.h"
#include "base/system.h"
#include "bench/bench.h"

#include <stdlib.h>
#include <string.h>

#define MAX_RUNS 100000
#define MAX_WARM_UP_MS 3600000

static const struct option_group options = {
    "Benchmark:",
    (const struct option[]){
        {"curve", "NAMES", "a list of curves, or all (default: bn254)"},
        {"log-n", "LIST", "sizes as powers of two, such as 12,16-20"},
        {"scalars", "SHAPES", "a list of uniform, bits, small, equal, witness; or all"},
        {"batch", "K", "MSMs of that size in each call"},
        {"runs", "N", "warm runs after the first (default: 15)"},
        {"warm-up", "MS", "untimed runs, so that the GPU speeds up (default: 1000 on a GPU)"},
        {"stages", NULL, "break the time down by stage"},
        {"check", "LEVEL", "what loading checks: curve, subgroup or none"},
        {"in-subgroup", NULL, "declare that the bases lie in the subgroup (the default)"},
        {"not-in-subgroup", NULL, "do not declare it"},
        {"seed", "N", "picks the points and the scalars"},
        {"json", NULL, "print JSON, not Markdown"},
        {0}}};

static const struct option_group mode_options = {
    "Other tables:",
    (const struct option[]){
        {"ab", NULL, "compare stream with xyzz, and with coop at each G"},
        {"variant", "SETTINGS", "compare your own, such as accumulator=xyzz,window=15; repeat it"},
        {"first-run", NULL, "the first run beside each warm one"},
        {"ntt", NULL, "time transforms, in place of MSMs"},
        {"soak", "N", "run N random checked jobs and watch memory"},
        {0}}};

static const struct option_group proof_options = {
    "Groth16 proofs, in place of MSMs:",
    (const struct option[]){{"prove", NULL, "with test keys; --scalars is uniform or bits"},
                            {"key", "FILE", "or with this .zkey"},
                            {"witness", "FILE", "and this .wtns"},
                            {0}}};

static const struct {
    const char *name, *settings;
} accumulators[] = {
    {"stream", "accumulator=stream"},
    {"xyzz", "accumulator=xyzz"},
    {"coop G=1", "accumulator=coop,coop-g=1"},
    {"coop G=2", "accumulator=coop,coop-g=2"},
    {"coop G=4", "accumulator=coop,coop-g=4"},
    {"coop G=8", "accumulator=coop,coop-g=8"},
    {"coop G=16", "accumulator=coop,coop-g=16"},
    {"coop G=32", "accumulator=coop,coop-g=32"},
    {"coop G=64", "accumulator=coop,coop-g=64"},
};

enum mode { MODE_PLAIN, MODE_PROVE, MODE_NTT, MODE_COMPARE, MODE_FIRST_RUN, MODE_SOAK };

static const struct {
    const char *curves, *log_sizes, *shapes;
    uint32_t runs;
    wmsm_device device;
} defaults[] = {
    [MODE_PLAIN] = {"bn254", "12,16,20", "uniform", 15, WMSM_DEVICE_AUTO},
    [MODE_PROVE] = {"bn254", "12,16", "uniform", 15, WMSM_DEVICE_AUTO},
    [MODE_COMPARE] = {"bn254", "12,14,16", "uniform", 8, WMSM_DEVICE_GPU},
    [MODE_FIRST_RUN] = {"bn254", "16-20", "uniform", 5, WMSM_DEVICE_GPU},
    [MODE_SOAK] = {"all", "16", "all", 1, WMSM_DEVICE_GPU},
    [MODE_NTT] = {"bn254", "12,16,20", "uniform", 15, WMSM_DEVICE_AUTO},
};

static enum mode parse_mode(const struct arguments *arguments) {
    bool compare = option_given(arguments, "ab") || option_given(arguments, "variant");
    bool first_run = option_given(arguments, "first-run"), soak = option_given(arguments, "soak");
    bool prove = option_given(arguments, "prove") || option_given(arguments, "key") ||
                 option_given(arguments, "witness");
    bool ntt = option_given(arguments, "ntt");
    if (compare + first_run + soak + prove + ntt > 1)
        failure_set(arguments->failure, STATUS_INPUT,
                    "give only one of --ab or --variant, --first-run, --soak, --ntt and --prove");
    if (prove) return MODE_PROVE;
    if (ntt) return MODE_NTT;
    if (compare) return MODE_COMPARE;
    if (first_run) return MODE_FIRST_RUN;
    return soak ? MODE_SOAK : MODE_PLAIN;
}

/* An engine points into its arguments, so `kept` keeps those alive. */
static struct bench_variant *parse_variants(const struct arguments *arguments, enum mode mode,
                                            uint32_t *count, json_t *kept) {
    uint32_t own = 0;
    while (option_repeat(arguments, "variant", own)) own++;
    *count = 1;
    if (mode == MODE_COMPARE) *count = own ? own : COUNT_OF(accumulators);

    struct bench_variant *variants = allocate(*count, sizeof *variants);
    for (uint32_t i = 0; i < *count; i++) {
        const char *settings = "";
        if (own) {
            settings = option_repeat(arguments, "variant", i);
            variants[i].name = *settings ? settings : "default";
        } else if (mode == MODE_COMPARE) {
            settings = accumulators[i].settings;
            variants[i].name = accumulators[i].name;
        }
        struct arguments changed = arguments_override(arguments, settings, &engine_options);
        variants[i].engine = engine_parse(&changed, defaults[mode].device);
        json_array_append_new(kept, changed.values);
    }
    return variants;
}

static struct bench parse_bench(const struct arguments *arguments, enum mode mode) {
    struct failure *failure = arguments->failure;
    struct bench bench = {.curves = option_curves(arguments, defaults[mode].curves)};
    bench.log_sizes = parse_numbers(
        "log-n", option_text(arguments, "log-n", defaults[mode].log_sizes), MAX_LOG_N, failure);
    bench.shapes = parse_choices(
        "scalars", option_text(arguments, "scalars", defaults[mode].shapes), shape_name, failure);
    bench.runs = option_u32(arguments, "runs", 1, MAX_RUNS, defaults[mode].runs);
    bench.warm_up_ms = option_u32(arguments, "warm-up", 0, MAX_WARM_UP_MS,
                                  mode == MODE_FIRST_RUN ? 0 : WARM_UP_AUTO);
    bench.batch = option_u32(arguments, "batch", 1, WMSM_MAX_BATCH, 1);
    bench.seed = option_u64(arguments, "seed", 0, UINT64_MAX, 1);
    bench.check = option_check(arguments, WMSM_CHECK_CURVE);
    bench.in_subgroup = !option_given(arguments, "not-in-subgroup");
    if (option_given(arguments, "key") || option_given(arguments, "witness")) {
        bench.key_path = option_required(arguments, "key");
        bench.witness_path = option_required(arguments, "witness");
    }
    if (mode == MODE_PROVE && bench.batch > 1)
        failure_set(failure, STATUS_INPUT, "--batch: proofs are made one at a time");
    if (bench.batch * bench_largest_size(&bench) > WMSM_MAX_COUNT)
        failure_set(failure, STATUS_INPUT, "--batch: a call takes at most 2^%d scalars in all",
                    MAX_LOG_N);
    return bench;
}

/* Describes the adapter that reports call `name`. Every member is null if `name` is "". */
static json_t *describe_adapter(const struct bench *bench, const char *name) {
    wmsm_context *context = NULL;
    wmsm_adapter adapter = WMSM_INIT(wmsm_adapter);
    if (*name && wmsm_context_create(NULL, &context, NULL) == WMSM_OK)
        wmsm_adapter_describe(context, bench->variants[0].engine.adapters.items[0], &adapter, NULL);
    wmsm_context_destroy(context);
    return json_pack("{so so so so ss}",                                               //
                     "adapter", text_or_null(name),                                    //
                     "driver", text_or_null(adapter.driver),                           //
                     "backend", text_or_null(adapter.backend),                         //
                     "software", *name ? json_boolean(adapter.software) : json_null(), //
                     "version", wmsm_version());
}

/* "" if every row ran on the CPU. */
static const char *adapter_of(const json_t *rows) {
    size_t index;
    const json_t *row;
    json_array_foreach(rows, index, row) {
        if (strcmp(text_at(row, "device"), "gpu") == 0) return text_at(row, "adapter");
    }
    return "";
}

static void print_adapter(const json_t *result) {
    if (*text_at(result, "adapter")) {
        printf("%s, %s%s.\n", text_at(result, "adapter"), text_at(result, "driver"),
               json_is_true(json_object_get(result, "software"))
                   ? ": a software adapter, so these are not a GPU's times"
                   : "");
    } else {
        puts("On the CPU.");
    }
}

static void print_heading(const struct bench *bench, enum mode mode, const json_t *result) {
    print_adapter(result);
    bool ntt = mode == MODE_NTT;
    printf("Times in ms for %u %s%s, from scalars in host memory to the %s on the host; "
           "%u warm runs%s.\n\n",
           bench->batch, ntt ? "transform" : "MSM", bench->batch == 1 ? "" : "s",
           ntt ? "result" : "point", bench->runs, ntt ? ", each checked" : "");
}

/* What was measured before a failure is still printed. */
static void measure(const struct bench *bench, enum mode mode, bool json, struct failure *failure) {
    json_t *rows = json_array();
    (mode == MODE_NTT ? bench_transforms : bench_measure)(bench, rows, failure);
    if (json_array_size(rows) > 0) {
        json_t *result = describe_adapter(bench, adapter_of(rows));
        json_object_set(result, "rows", rows);
        if (json) {
            print_json(result);
        } else {
            print_heading(bench, mode, result);
            if (mode == MODE_NTT)
                print_transforms(rows);
            else
                (mode == MODE_FIRST_RUN ? print_first_runs : print_timings)(rows);
            if (mode == MODE_COMPARE) print_speedups(rows);
        }
        json_decref(result);
    }
    json_decref(rows);
}

static void prove(const struct bench *bench, bool json, struct failure *failure) {
    json_t *rows = json_array();
    bench_proofs(bench, rows, failure);
    json_t *result = describe_adapter(bench, adapter_of(rows));
    json_object_set_new(result, "rows", rows);
    if (json_array_size(rows) > 0 && json) print_json(result);
    if (json_array_size(rows) > 0 && !json) {
        print_adapter(result);
        printf("Times in ms from a witness in host memory to a verified proof; %u warm runs.\n\n",
               bench->runs);
        print_proofs(rows);
    }
    json_decref(result);
}

static void soak(const struct bench *bench, uint64_t jobs, bool json, struct failure *failure) {
    json_t *findings = json_object();
    bench_soak(bench, jobs, findings, failure);
    if (json_object_size(findings) > 0) {
        json_t *result = describe_adapter(bench, text_at(findings, "adapter"));
        json_object_update(result, findings);
        (json ? print_json : print_soak)(result);
        json_decref(result);
    }
    json_decref(findings);
}

static void run(const struct arguments *arguments, struct failure *failure) {
    enum mode mode = parse_mode(arguments);
    struct bench bench = parse_bench(arguments, mode);
    json_t *kept = json_array();
    struct bench_variant *variants = parse_variants(arguments, mode, &bench.variant_count, kept);
    bench.variants = variants;
    uint64_t jobs = option_u64(arguments, "soak", 1, UINT32_MAX, 0);
    bool json = option_given(arguments, "json");
    if (!failed(failure)) {
        if (mode == MODE_SOAK) {
            soak(&bench, jobs, json, failure);
        } else if (mode == MODE_PROVE) {
            prove(&bench, json, failure);
        } else {
            measure(&bench, mode, json, failure);
        }
    }
    free(variants);
    json_decref(kept);
}

const struct subcommand bench_command = {
    .name = "bench",
    .summary = "time MSMs, transforms or proofs, checking every result",
    .synopsis = "[--curve NAMES] [--log-n LIST] [OPTION...]",
    .groups = {&options, &mode_options, &proof_options, &engine_options},
    .examples = "  wmsm bench --curve bn254,bls12-381 --log-n 12,16,20\n"
                "  wmsm bench --log-n 20 --scalars all --stages --device gpu\n"
                "  wmsm bench --ab\n"
                "  wmsm bench --log-n 20 --variant window=15 --variant window=16,chunk=262144\n"
                "  wmsm bench --ntt --log-n 16,20 --stages --device gpu\n"
                "  wmsm bench --first-run --json\n"
                "  wmsm bench --prove --log-n 16,20 --stages --device gpu\n"
                "  wmsm bench --soak 10000\n",
    .run = run,
};
