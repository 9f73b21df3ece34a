#include "commands/commands.h"

#include "base/curves.h"
#include "base/output.h"
#include "base/system.h"
#include "bench/workload.h"
#include "compute/problem.h"
#include "engine/progress.h"
#include "groth16/prover.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* Terms made at a time, so that memory does not grow with the files. */
#define BLOCK_TERMS ((uint64_t)1 << 18)

static const struct option_group options = {
    "Generation:",
    (const struct option[]){
        {"curve", "NAME", "default: bn254"},
        {"log-n", "K", "make 2^K terms"},
        {"count", "N", "or N terms"},
        {"points", "FILE", "where the points go"},
        {"scalars", "FILE", "where the scalars go, in the format le"},
        {"points-format", "PRESET", "default: le"},
        {"key", "FILE", "in place of terms, an UNSAFE Groth16 .zkey of that many constraints"},
        {"witness", "FILE", "where its .wtns goes; --shape is uniform or bits"},
        {"shape", "SHAPE", "of the scalars: uniform (default), bits, small, equal or witness"},
        {"seed", "N", "picks the points and the scalars"},
        {"force", NULL, "replace files that exist"},
        {"json", NULL, "print the expected sum as JSON"},
        {0}}};

struct order {
    struct span all;
    enum shape shape;
    wmsm_encoding encoding;
    size_t stride;
};

static uint64_t block_count(struct span all) { return all.count / BLOCK_TERMS + 1; }

static struct span block_at(struct span all, uint64_t index) {
    const uint64_t first = index * BLOCK_TERMS, left = all.count - first;
    return (struct span){all.curve, all.seed, first, left < BLOCK_TERMS ? left : BLOCK_TERMS};
}

static void write_points(const struct order *order, struct draft *draft, struct failure *failure) {
    const uint64_t blocks = block_count(order->all);
    uint8_t *points = allocate(BLOCK_TERMS, order->stride);
    for (uint64_t i = 0; i < blocks && !interrupted(failure) && !failed(failure); i++) {
        progress_show("generating points", (double)i / (double)blocks);
        const struct span block = block_at(order->all, i);
        if (workload_points(block, &order->encoding, points, failure))
            draft_write(draft, points, block.count * order->stride, failure);
    }
    free(points);
}

static void write_scalars(const struct order *order, struct draft *draft, uint8_t *sum,
                          struct failure *failure) {
    const wmsm_curve curve = order->all.curve;
    const uint64_t blocks = block_count(order->all);
    uint8_t *scalars = allocate(BLOCK_TERMS, SCALAR_BYTES);
    uint8_t *sums = allocate(blocks, plain_point_bytes(curve));
    for (uint64_t i = 0; i < blocks && !interrupted(failure) && !failed(failure); i++) {
        progress_show("generating scalars", (double)i / (double)blocks);
        const struct span block = block_at(order->all, i);
        workload_scalars(block, order->shape, scalars);
        if (workload_sum(block, scalars, sums + i * plain_point_bytes(curve), failure))
            draft_write(draft, scalars, block.count * SCALAR_BYTES, failure);
    }
    wmsm_error error;
    if (!failed(failure))
        succeeded(wmsm_points_sum(curve, NULL, sums, blocks, sum, &error), &error, failure);
    free(sums);
    free(scalars);
}

static struct draft *open_output(struct drafts *drafts, const struct arguments *arguments,
                                 const char *option) {
    const char *path = option_required(arguments, option);
    struct draft *draft = draft_open(drafts, path, arguments->failure);
    struct stat about;
    if (draft && !draft->direct && !option_given(arguments, "force") && stat(path, &about) == 0 &&
        about.st_size > 0)
        failure_set(arguments->failure, STATUS_INPUT, "%s: exists; --force replaces it", path);
    return draft;
}

static bool parse_order(const struct arguments *arguments, struct order *order) {
    order->all = (struct span){.curve = option_curve(arguments, WMSM_BN254)};
    order->all.seed = option_u64(arguments, "seed", 0, UINT64_MAX, 1);
    order->all.count = option_terms(arguments);
    order->shape = (enum shape)option_choice(arguments, "shape", shape_name, SHAPE_UNIFORM);
    struct items layout = {&(struct file){.name = "--points-format"}, POINTS,
                           .curve = order->all.curve};
    items_use_preset(&layout, option_text(arguments, "points-format", "le"), arguments->failure);
    order->encoding = layout.encoding;
    order->stride = layout.stride;
    return !failed(arguments->failure);
}

struct key_file {
    struct draft *draft;
    struct failure failure; /* its own, since the job's thread writes it */
};

static wmsm_status write_key_file(void *user, const void *bytes, size_t count) {
    struct key_file *file = user;
    return draft_write(file->draft, bytes, count, &file->failure) ? WMSM_OK : WMSM_ERROR_CANCELLED;
}

static void generate_key(const struct arguments *arguments, struct failure *failure) {
    static const char *const for_terms[] = {"points", "scalars", "points-format", "seed"};
    for (size_t i = 0; i < COUNT_OF(for_terms); i++)
        if (option_given(arguments, for_terms[i]))
            failure_set(failure, STATUS_INPUT, "--%s does not go with --key", for_terms[i]);
    const uint32_t shape = option_choice(arguments, "shape", shape_name, SHAPE_UNIFORM);
    if (shape > SHAPE_BITS)
        failure_set(failure, STATUS_INPUT, "--shape: a test witness is uniform or bits");
    struct key_file files[2] = {0};
    const wmsm_groth16_generate_request request = {
        .size = sizeof request,
        .curve = option_curve(arguments, WMSM_BN254),
        .constraint_count = option_terms(arguments),
        .witness = shape == SHAPE_BITS ? WMSM_WITNESS_BITS : WMSM_WITNESS_DENSE,
        .write_zkey = write_key_file,
        .zkey_user = &files[0],
        .write_wtns = write_key_file,
        .wtns_user = &files[1]};
    struct drafts drafts = {0};
    files[0].draft = open_output(&drafts, arguments, "key");
    files[1].draft = open_output(&drafts, arguments, "witness");
    if (!failed(failure)) {
        wmsm_error error;
        const wmsm_status status = test_key_generate(&request, &error);
        *failure = files[failed(&files[1].failure)].failure;
        succeeded(status, &error, failure);
    }
    if (!drafts_close(&drafts, failure)) return;

    json_t *result = json_pack("{ss sI sb}", "curve", curve_name(request.curve), //
                               "n", (json_int_t)request.constraint_count, "unsafe", true);
    if (option_given(arguments, "json"))
        print_json(result);
    else
        printf("Wrote a key of %.0f constraints on %s, and a witness. The key is UNSAFE: its "
               "trapdoor is public.\n",
               number_at(result, "n"), text_at(result, "curve"));
    json_decref(result);
}

static void generate_terms(const struct arguments *arguments, struct failure *failure) {
    option_required(arguments, "points");
    option_required(arguments, "scalars");
    struct order order;
    if (!parse_order(arguments, &order)) return;

    struct drafts drafts = {0};
    struct draft *points = open_output(&drafts, arguments, "points");
    struct draft *scalars = open_output(&drafts, arguments, "scalars");
    uint8_t sum[WMSM_MAX_POINT_BYTES];
    interrupts_defer();
    write_points(&order, points, failure);
    write_scalars(&order, scalars, sum, failure);
    progress_clear();
    interrupts_restore(failure);
    if (!drafts_close(&drafts, failure)) return;

    json_t *result = json_pack("{ss sI}", "curve", curve_name(order.all.curve), //
                               "n", (json_int_t)order.all.count);
    point_to_json(order.all.curve, sum, result);
    if (option_given(arguments, "json")) {
        print_json(result);
    } else {
        printf("Wrote %.0f terms on %s. Their sum is:\n", number_at(result, "n"),
               text_at(result, "curve"));
        print_point(result);
    }
    json_decref(result);
}

static void run(const struct arguments *arguments, struct failure *failure) {
    const bool of_key = option_given(arguments, "key") || option_given(arguments, "witness");
    (of_key ? generate_key : generate_terms)(arguments, failure);
}

const struct subcommand generate_command = {
    .name = "generate",
    .summary = "write test points and scalars with their sum, or a test key and witness",
    .synopsis = "--log-n K (--points FILE --scalars FILE | --key FILE --witness FILE) [OPTION...]",
    .groups = {&options},
    .examples = "  wmsm generate --curve bn254 --log-n 16 --points p.bin --scalars s.bin\n"
                "  wmsm compute --curve bn254 --points p.bin --scalars s.bin\n"
                "  wmsm generate --log-n 16 --key test.zkey --witness test.wtns\n\n"
                "The points' discrete logarithms are known. Never use them in a real proof.\n",
    .run = run,
};
