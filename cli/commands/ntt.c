#include "commands/commands.h"

#include "base/curves.h"
#include "base/digits.h"
#include "base/output.h"
#include "base/system.h"
#include "engine/engine.h"
#include "engine/progress.h"
#include "files/drafts.h"
#include "files/guess.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <wmsm/ntt.h>

static const struct option_group options = {
    "Transform:",
    (const struct option[]){
        {"curve", "NAME", "whose scalar field; a .wtns names its own"},
        {"input", "FILE", "the scalars; - is standard input"},
        {"output", "FILE", "the result; it may be /dev/stdout"},
        {"inverse", NULL, "from values to coefficients: undoes the same call"},
        {"root", "W", "a number, or arkworks (default), snarkjs, gnark or halo2"},
        {"coset", "G", "evaluate at G times the powers of W (default: 1)"},
        {"batch", "K", "the input is K transforms, one after another"},
        {"input-order", "ORDER", "natural (default) or bit-reversed"},
        {"output-order", "ORDER", "likewise"},
        {"input-format", "F", "le (default), be, mont, text, blob, ...; see `man wmsm`"},
        {"output-format", "F",
         "hex, or le, be, mont, ... (default: the input's if one of those, or le)"},
        {"json", NULL, "print what ran, as JSON"},
        {0}}};

static const char *order_name(uint32_t order) {
    static const char *const names[] = {"natural", "bit-reversed", NULL};
    return names[order];
}

/* A number with a minus sign is taken from r, since -1 is a common root and coset. */
static bool parse_element(const char *text, wmsm_curve curve, uint8_t element[SCALAR_BYTES]) {
    const bool negative = *text == '-';
    if (number_to_bytes(text + negative, element, SCALAR_BYTES) != NUMBER_READ) return false;
    int borrow = 0;
    for (size_t byte = 0; negative && byte < SCALAR_BYTES; byte++) {
        const int difference = curve_info(curve)->order[byte] - element[byte] - borrow;
        element[byte] = (uint8_t)difference;
        borrow = difference < 0;
    }
    return !borrow;
}

static bool parse_root(const char *text, const wmsm_ntt_request *request,
                       uint8_t root[SCALAR_BYTES], struct failure *failure) {
    wmsm_error error;
    for (wmsm_ntt_convention library = 0; wmsm_ntt_convention_name(library); library++)
        if (strcmp(text, wmsm_ntt_convention_name(library)) == 0)
            return succeeded(wmsm_ntt_root(request->curve, library, request->count, root, &error),
                             &error, failure);
    return parse_element(text, request->curve, root) ||
           fail_input(failure,
                      "--root: '%s' is neither a decimal or 0x number below r, nor arkworks, "
                      "snarkjs, gnark or halo2",
                      text);
}

static bool cut_into_batch(const struct items *input, wmsm_ntt_request *request,
                           struct failure *failure) {
    request->count = input->count / request->batch;
    const bool power_of_two = request->count && !(request->count & (request->count - 1));
    if (power_of_two && request->count * request->batch == input->count) return true;
    failure_set(failure, STATUS_INPUT, "%s has %" PRIu64 " scalars, which is not ",
                input->file->name, input->count);
    if (request->batch > 1) failure_append(failure, "--batch %" PRIu32 " times ", request->batch);
    failure_append(failure, "a power of two");
    return false;
}

static bool is_preset(const char *format) {
    for (uint32_t i = 0; format && wmsm_encoding_name(i); i++)
        if (strcmp(format, wmsm_encoding_name(i)) == 0) return true;
    return false;
}

/* One number to a line, as the format "text" reads them. */
static void write_hex(struct draft *draft, const uint8_t *big_endian, uint64_t count,
                      struct failure *failure) {
    enum { LINE = 2 + 2 * SCALAR_BYTES + 1, LINES = 512 };
    char text[LINES * LINE], *next = text;
    for (uint64_t i = 0; i < count && !failed(failure); i++) {
        *next++ = '0';
        *next++ = 'x';
        for (size_t byte = 0; byte < SCALAR_BYTES; byte++, big_endian++) {
            *next++ = "0123456789abcdef"[*big_endian >> 4];
            *next++ = "0123456789abcdef"[*big_endian & 15];
        }
        *next++ = '\n';
        if (next < text + sizeof text && i + 1 < count) continue;
        draft_write(draft, text, (size_t)(next - text), failure);
        next = text;
    }
}

static void run_request(const struct engine *engine, const wmsm_ntt_request *request,
                        const struct items *input, wmsm_report *report, struct failure *failure) {
    wmsm_context *context = engine_open(engine, failure);
    if (!context) return;
    wmsm_job *job;
    wmsm_error error;
    wmsm_status status = wmsm_ntt_start(context, request, &job, &error);
    if (status == WMSM_OK) status = job_finish(job, "transforming", report, &error);
    if (status == WMSM_ERROR_SCALAR)
        items_blame(input, error.msm * request->count, &error, failure);
    if (succeeded(status, &error, failure) && report->fell_back) warn("%s", report->note);
    wmsm_context_destroy(context);
}

static void print_report(const wmsm_ntt_request *request, const wmsm_report *report) {
    char root[2 + 2 * SCALAR_BYTES + 1] = "0x";
    for (size_t i = 0; i < SCALAR_BYTES; i++)
        (void)snprintf(root + 2 + 2 * i, 3, "%02x", request->root[SCALAR_BYTES - 1 - i]);
    json_t *result = json_pack("{ss sI sI ss sf}", "curve", curve_name(request->curve), //
                               "n", (json_int_t)request->count,                         //
                               "batch", (json_int_t)request->batch,                     //
                               "root", root, "ms", report->ms);
    report_to_json(report, result);
    print_json(result);
    json_decref(result);
}

static void transform(const struct arguments *arguments, const struct engine *engine,
                      const struct items *input, struct failure *failure) {
    uint8_t root[SCALAR_BYTES], coset[SCALAR_BYTES];
    wmsm_encoding encoding = WMSM_INIT(wmsm_encoding);
    wmsm_ntt_request request = {
        .size = sizeof request,
        .curve = input->curve,
        .batch = option_u32(arguments, "batch", 1, WMSM_MAX_COUNT, 1),
        .inverse = option_given(arguments, "inverse"),
        .input_order = option_choice(arguments, "input-order", order_name, WMSM_ORDER_NATURAL),
        .output_order = option_choice(arguments, "output-order", order_name, WMSM_ORDER_NATURAL),
        .root = root,
        .coset = coset,
        .input = input->bytes,
        .input_encoding = &input->encoding,
        .output_encoding = &encoding,
        .tuning = &engine->tuning,
    };
    if (failed(failure) || !cut_into_batch(input, &request, failure) ||
        !parse_root(option_text(arguments, "root", "arkworks"), &request, root, failure))
        return;
    const char *shift = option_text(arguments, "coset", "1");
    if (!parse_element(shift, request.curve, coset))
        failure_set(failure, STATUS_INPUT, "--coset: '%s' is no decimal or 0x number below r",
                    shift);

    const char *format =
        option_text(arguments, "output-format", is_preset(input->format) ? input->format : "le");
    const bool hex = strcmp(format, "hex") == 0;
    wmsm_error error;
    if (wmsm_encoding_preset(hex ? "be" : format, request.curve, &encoding, &error) != WMSM_OK)
        failure_set(failure, STATUS_INPUT, "--output-format: %s", error.message);

    struct drafts drafts = {0};
    struct draft *draft = draft_open(&drafts, option_required(arguments, "output"), failure);
    wmsm_report report = WMSM_INIT(wmsm_report);
    if (!failed(failure)) {
        const size_t stride = encoding.scalar_stride ? encoding.scalar_stride : SCALAR_BYTES;
        request.output = allocate(input->count, stride);
        run_request(engine, &request, input, &report, failure);
        if (hex)
            write_hex(draft, request.output, input->count, failure);
        else
            draft_write(draft, request.output, (size_t)input->count * stride, failure);
        free(request.output);
    }
    if (drafts_close(&drafts, failure) && option_given(arguments, "json"))
        print_report(&request, &report);
}

static void run(const struct arguments *arguments, struct failure *failure) {
    const struct engine engine = engine_parse(arguments, WMSM_DEVICE_AUTO);
    const char *path = option_required(arguments, "input");
    option_required(arguments, "output");
    struct file file = {0};
    struct items input = {0};
    const struct item_selection selection = {.file = &file,
                                             .kind = SCALARS,
                                             .format = option_text(arguments, "input-format", NULL),
                                             .curve = option_curve(arguments, NO_CURVE),
                                             .option = "input-format"};
    if (!failed(failure) && file_map(path, &file, failure)) {
        if (items_read(&selection, &input, failure))
            transform(arguments, &engine, &input, failure);
        else
            guess_suggest(&input, failure);
    }
    items_release(&input);
    file_unmap(&file);
}

const struct subcommand ntt_command = {
    .name = "ntt",
    .summary = "evaluate a polynomial at the powers of a root of unity, or interpolate it",
    .synopsis = "--curve NAME --input FILE --output FILE [OPTION...]",
    .groups = {&options, &engine_options},
    .examples = "  wmsm ntt --curve bn254 --input coefficients.bin --output values.bin\n"
                "  wmsm ntt --curve bn254 --input values.bin --output back.bin --inverse\n"
                "  wmsm ntt --curve bls12-381 --input c.txt --input-format text --root snarkjs \\\n"
                "           --coset 7 --output /dev/stdout --output-format hex\n",
    .run = run,
};
