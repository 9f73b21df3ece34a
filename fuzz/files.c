/* Every file reader. A file is either refused as bad input, or all its items can be read. */
#include "fuzz.h"

#include "base/system.h"
#include "files/formats.h"

#include <string.h>

static const char *const sections[] = {NULL, "A",      "B2",       "C",        "IC", "14",
                                       "g2", "lTauG1", "monomial", "lagrange", "u",  "?"};

static void touch_items(const struct items *items) {
    size_t sizes[2];
    require(wmsm_encoding_sizes(items->curve, &items->encoding, &sizes[POINTS], &sizes[SCALARS],
                                NULL) == WMSM_OK);
    require(items->count <= items->file->size && sizes[items->kind] <= items->stride);
    if (items->count == 0) return;

    const volatile uint8_t *last = items->bytes + (items->count - 1) * items->stride;
    (void)(items->bytes[0] + last[sizes[items->kind] - 1]);
    struct failure failure = {0};
    items_blame(items, items->count - 1, &(wmsm_error){.message = "point 0: cause"}, &failure);
    require(strstr(failure.message, ": cause"));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct file_choice choice;
    if (size < sizeof choice) return 0;
    memcpy(&choice, data, sizeof choice);
    const struct file file = {"input", data + sizeof choice, .size = size - sizeof choice};
    char format[FORMAT_NAME_BYTES];
    const struct item_selection selection = {&file, choice.kind % 2 ? SCALARS : POINTS,
                                             format_name(choice.format, format) ? format : NULL,
                                             sections[choice.section % COUNT_OF(sections)],
                                             .curve = (wmsm_curve)(choice.curve % (CURVES + 1))};
    const char *only = getenv("WMSM_FUZZ_FORMATS");
    if (only && !(selection.format && strstr(only, selection.format))) return -1;

    struct failure failure = {0};
    struct items items;
    if (items_try(&selection, &items, &failure)) {
        require(!failed(&failure));
        touch_items(&items);
    } else {
        require(failure.status == STATUS_INPUT && strncmp(failure.message, "input: ", 7) == 0);
        for (const char *at = failure.message; *at; at++) require(*at >= ' ' && *at <= '~');
    }
    items_release(&items);
    return 0;
}
