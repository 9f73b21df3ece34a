#include "compute/problem.h"

#include "base/curves.h"
#include "base/system.h"
#include "engine/progress.h"
#include "files/guess.h"

#include <inttypes.h>
#include <string.h>

const struct option_group input_options = {
    "Input:",
    (const struct option[]){
        {"curve", "NAME", "see `wmsm --help`; a key or a setup names its own"},
        {"points", "FILE", "the bases; - is standard input"},
        {"scalars", "FILE", "the scalars; - is standard input"},
        {"points-format", "F", "le (default), be, mont, text, kzg-setup, ...; see `man wmsm`"},
        {"scalars-format", "F", "le (default), be, mont, text, blob, ..."},
        {"section", "S", "A, B1, B2, C or H of a Groth16 key; see `wmsm inspect FILE`"},
        {"points-skip", "BYTES", "pass over a header before the points"},
        {"scalars-skip", "BYTES", "pass over a header before the scalars"},
        {"offset", "K", "skip K points"},
        {"scalars-offset", "K", "skip K scalars"},
        {"count", "N", "take N terms (default: all, if the numbers agree)"},
        {"check", "LEVEL", "of the points: curve (default), subgroup or none"},
        {"in-subgroup", NULL, "declare that the points lie in the prime-order subgroup"},
        {0}}};

static const char *const offset_options[] = {[POINTS] = "offset", [SCALARS] = "scalars-offset"};

static const char *const skip_options[] = {[POINTS] = "points-skip", [SCALARS] = "scalars-skip"};

/* `selection` names the whole file. */
static bool read_items(struct problem *problem, struct item_selection selection,
                       const char *skip_option, const struct arguments *arguments) {
    struct file *body = &problem->bodies[selection.kind];
    struct items *items = &problem->items[selection.kind];
    uint64_t skip = option_u64(arguments, skip_option, 0, UINT64_MAX, 0);
    *body = *selection.file;
    if (skip > body->size)
        failure_set(arguments->failure, STATUS_INPUT,
                    "--%s %" PRIu64 " is past the end: %s has %zu bytes", skip_option, skip,
                    body->name, body->size);
    if (failed(arguments->failure)) return false;
    body->bytes += skip;
    body->size -= (size_t)skip;
    selection.file = body;
    selection.may_have_trailer =
        option_given(arguments, skip_option) && option_given(arguments, "count");
    if (items_read(&selection, items, arguments->failure)) return true;
    guess_suggest(items, arguments->failure);
    return false;
}

static bool open_files(const struct arguments *arguments, struct problem *problem) {
    struct failure *failure = arguments->failure;
    const char *points = option_required(arguments, "points");
    const char *points_format = option_text(arguments, "points-format", NULL);
    const char *scalars_format = option_text(arguments, "scalars-format", NULL);

    /* Call data holds both. "eip2537" for one file means that too, since bare points in that
     * preset could not also be their own scalars. */
    bool one_file = strcmp(points, option_text(arguments, "scalars", points)) == 0;
    bool call_data =
        one_file && points_format &&
        (strcmp(points_format, "eip2537-call") == 0 || strcmp(points_format, "eip2537") == 0);
    if (call_data) {
        points_format = scalars_format = "eip2537-call";
    } else {
        option_required(arguments, "scalars");
    }

    struct file *files = problem->files;
    const char *section = option_text(arguments, "section", NULL);
    wmsm_curve curve = option_curve(arguments, NO_CURVE);
    if (failed(failure) || !file_map(points, &files[POINTS], failure) ||
        !read_items(
            problem,
            (struct item_selection){&files[POINTS], POINTS, points_format, section, .curve = curve},
            skip_options[POINTS], arguments))
        return false;
    problem->curve = problem->items[POINTS].curve;
    if (!one_file && !file_map(option_text(arguments, "scalars", ""), &files[SCALARS], failure))
        return false;
    struct item_selection scalars = {&files[one_file ? POINTS : SCALARS], SCALARS, scalars_format,
                                     .curve = problem->curve};
    return read_items(problem, scalars, skip_options[call_data ? POINTS : SCALARS], arguments);
}

static const uint8_t *item_at(const struct problem *problem, enum kind kind, uint64_t term) {
    const struct items *items = &problem->items[kind];
    return items->bytes + (problem->offsets[kind] + term) * items->stride;
}

/* One file may hold the points and then the scalars. Whoever names a stream twice expects it to be
 * read on, so there an overlap is an error; in a file it is legal, but most likely a slip. */
static bool check_overlap(const struct problem *problem, struct failure *failure) {
    const struct file *file = &problem->files[POINTS];
    if (problem->files[SCALARS].name || strcmp(problem->items[SCALARS].format, "eip2537-call") == 0)
        return true;
    if (problem->items[POINTS].has_columns && problem->items[SCALARS].has_columns) return true;
    const uint8_t *start[2], *end[2];
    for (enum kind kind = POINTS; kind <= SCALARS; kind++) {
        const struct items *items = &problem->items[kind];
        bool in_place = !items->decoded && !items->text.owned; /* text is read as a whole */
        start[kind] = in_place ? item_at(problem, kind, 0) : items->file->bytes;
        end[kind] = in_place ? item_at(problem, kind, problem->count) : file->bytes + file->size;
    }
    if (start[POINTS] >= end[SCALARS] || start[SCALARS] >= end[POINTS]) return true;
    static const char advice[] = "give two files, or --scalars-skip and --count";
    if (file->is_stream)
        return fail_input(failure, "%s: the same bytes would serve as points and as scalars; %s",
                          file->name, advice);
    warn("%s: the same bytes serve as points and as scalars; %s", file->name, advice);
    return true;
}

/* "FILE has 5 points from --offset 2 on" */
static void describe_supply(const struct problem *problem, enum kind kind, bool from_offset,
                            struct failure *failure) {
    const struct items *items = &problem->items[kind];
    uint64_t offset = from_offset ? problem->offsets[kind] : 0, count = items->count - offset;
    failure_append(failure, "%s", items->file->name);
    if (items->section) failure_append(failure, " (section %s)", items->section);
    failure_append(failure, " has %" PRIu64 " %s%s", count, kind_name(kind), count == 1 ? "" : "s");
    if (offset) failure_append(failure, " from --%s %" PRIu64 " on", offset_options[kind], offset);
}

static bool fail_unequal(const struct problem *problem, struct failure *failure) {
    const struct items *points = &problem->items[POINTS], *scalars = &problem->items[SCALARS];
    failure_set(failure, STATUS_INPUT, "unequal counts: ");
    describe_supply(problem, POINTS, true, failure);
    failure_append(failure, ", but ");
    describe_supply(problem, SCALARS, true, failure);
    if (points->first_signal &&
        points->first_signal + points->count == problem->items[SCALARS].count) {
        failure_append(failure,
                       "; it goes with the private signals: give --scalars-offset %" PRIu64,
                       points->first_signal + problem->offsets[POINTS]);
    } else {
        /* With a wrong format, --count would only hide the mistake. */
        bool suspect = guess_suggest(points, failure) || guess_suggest(scalars, failure);
        if (!suspect)
            failure_append(failure, "; if the formats are right, --count says how many to take");
    }
    return false;
}

static bool choose_range(struct problem *problem, bool count_given, struct failure *failure) {
    uint64_t left[2];
    for (enum kind kind = POINTS; kind <= SCALARS; kind++) {
        uint64_t offset = problem->offsets[kind], count = problem->items[kind].count;
        left[kind] = count - offset;
        if (offset > count) {
            failure_set(failure, STATUS_INPUT,
                        "--%s %" PRIu64 " is past the end: ", offset_options[kind], offset);
        } else if (count_given && problem->count > left[kind]) {
            failure_set(failure, STATUS_INPUT,
                        "--count %" PRIu64 " runs past the end: ", problem->count);
        } else {
            continue;
        }
        describe_supply(problem, kind, offset <= count, failure);
        return false;
    }
    if (!count_given) problem->count = left[POINTS] < left[SCALARS] ? left[POINTS] : left[SCALARS];
    return check_overlap(problem, failure) &&
           (count_given || left[POINTS] == left[SCALARS] || fail_unequal(problem, failure));
}

static bool choose_result_encoding(const struct arguments *arguments, struct problem *problem) {
    bool commitment = strcmp(problem->items[SCALARS].format, "blob") == 0;
    problem->result_format =
        option_text(arguments, "result-format", commitment ? "zcash-compressed" : NULL);
    problem->result_encoding = WMSM_INIT(wmsm_encoding);
    wmsm_error error;
    if (!problem->result_format ||
        wmsm_encoding_preset(problem->result_format, problem->curve, &problem->result_encoding,
                             &error) == WMSM_OK)
        return true;
    return fail_input(arguments->failure, "--result-format: %s", error.message);
}

/* Both calls are legal, but neither gives the EIP-4844 commitment that is most likely wanted. */
static void warn_about_blobs(const struct problem *problem, const struct arguments *arguments) {
    const struct items *points = &problem->items[POINTS], *scalars = &problem->items[SCALARS];
    bool whole = problem->count == BLOB_SCALARS && problem->offsets[POINTS] == 0;
    if (strcmp(scalars->format, "blob") == 0 &&
        !(points->bit_reversed && points->count == BLOB_SCALARS && whole)) {
        warn("the sum is this blob's EIP-4844 commitment only if the points are all 4096 Lagrange "
             "points in bit-reversed order, as --points-format kzg-setup reads them by default");
    } else if (strcmp(points->format, "kzg-setup") == 0 && scalars->count == BLOB_SCALARS &&
               strcmp(scalars->format, "le") == 0 && !option_given(arguments, "scalars-format")) {
        warn("%s has the size of a blob, but is read as little-endian scalars; for its commitment "
             "give --scalars-format blob, or else --scalars-format le",
             scalars->file->name);
    }
}

bool problem_open(const struct arguments *arguments, struct problem *problem) {
    *problem = (struct problem){.in_subgroup = option_given(arguments, "in-subgroup")};
    for (enum kind kind = POINTS; kind <= SCALARS; kind++)
        problem->offsets[kind] = option_u64(arguments, offset_options[kind], 0, UINT64_MAX, 0);
    problem->count = option_u64(arguments, "count", 0, UINT64_MAX, 0);
    if (!open_files(arguments, problem)) return false;
    problem->check = option_check(arguments, problem->items[POINTS].check);
    if (failed(arguments->failure) ||
        !choose_range(problem, option_given(arguments, "count"), arguments->failure))
        return false;
    warn_about_blobs(problem, arguments);
    return choose_result_encoding(arguments, problem);
}

void problem_close(struct problem *problem) {
    for (enum kind kind = POINTS; kind <= SCALARS; kind++) {
        items_release(&problem->items[kind]);
        file_unmap(&problem->files[kind]);
    }
}

static wmsm_status load(const struct problem *problem, const struct engine *engine,
                        wmsm_context *context, uint64_t first, uint64_t count, wmsm_bases **bases,
                        wmsm_error *error) {
    wmsm_points points = WMSM_INIT(wmsm_points);
    points.curve = problem->curve;
    points.count = count;
    points.check = problem->check;
    points.in_subgroup = problem->in_subgroup;
    points.precompute = engine->precompute;
    points.bytes = item_at(problem, POINTS, first);
    points.encoding = &problem->items[POINTS].encoding;
    wmsm_job *job;
    wmsm_status status = wmsm_bases_load_start(context, &points, bases, &job, error);
    return status == WMSM_OK ? job_finish(job, "loading points", NULL, error) : status;
}

static wmsm_status multiply(const struct problem *problem, wmsm_context *context, wmsm_bases *bases,
                            uint64_t first, struct solution *solution, wmsm_error *error) {
    wmsm_msm msm = WMSM_INIT(wmsm_msm);
    msm.count = wmsm_bases_count(bases);
    msm.scalars = item_at(problem, SCALARS, first);
    msm.result = solution->sum;
    wmsm_request request = WMSM_INIT(wmsm_request);
    request.msm_count = 1;
    request.msms = &msm;
    request.bases = bases;
    request.scalar_encoding = &problem->items[SCALARS].encoding;
    wmsm_job *job;
    wmsm_status status = wmsm_compute_start(context, &request, &job, error);
    return status == WMSM_OK ? job_finish(job, "computing", &solution->report, error) : status;
}

bool problem_solve(const struct problem *problem, const struct engine *engine, uint64_t first,
                   uint64_t count, struct solution *solution, struct failure *failure) {
    wmsm_context *context = engine_open(engine, failure);
    if (!context) return false;
    wmsm_bases *bases = NULL;
    wmsm_error error;
    double start = now_ms();
    wmsm_status status = load(problem, engine, context, first, count, &bases, &error);
    solution->load_ms = now_ms() - start;
    if (status == WMSM_OK) status = multiply(problem, context, bases, first, solution, &error);
    solution->ms = now_ms() - start - solution->load_ms;
    wmsm_bases_destroy(bases);
    wmsm_context_destroy(context);

    if (status != WMSM_ERROR_POINT && status != WMSM_ERROR_SCALAR)
        return succeeded(status, &error, failure);
    enum kind kind = status == WMSM_ERROR_POINT ? POINTS : SCALARS;
    items_blame(&problem->items[kind], problem->offsets[kind] + first, &error, failure);
    if (kind == POINTS) guess_suggest(&problem->items[kind], failure);
    return false;
}
