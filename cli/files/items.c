#include "files/items.h"

#include "base/curves.h"
#include "files/lines.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

bool items_use_preset(struct items *items, const char *preset, struct failure *failure) {
    wmsm_encoding *encoding = &items->encoding;
    *encoding = WMSM_INIT(wmsm_encoding);
    size_t point_bytes, scalar_bytes;
    wmsm_error error;
    if (wmsm_encoding_preset(preset, items->curve, encoding, &error) != WMSM_OK ||
        wmsm_encoding_sizes(items->curve, encoding, &point_bytes, &scalar_bytes, &error) != WMSM_OK)
        return fail_input(failure, "%s: %s", items->file->name, error.message);
    items->stride = items->kind == POINTS ? encoding->point_stride : encoding->scalar_stride;
    if (!items->stride) items->stride = items->kind == POINTS ? point_bytes : scalar_bytes;
    return true;
}

bool items_take_all(struct items *items, const uint8_t *bytes, size_t size,
                    struct failure *failure) {
    items->bytes = bytes;
    items->count = size / items->stride;
    if (size % items->stride == 0 || items->may_have_trailer) return true;
    return fail_input(failure,
                      "%s: %s %" PRIu64 " is cut short: it has %zu bytes, and takes %zu in the "
                      "format %s on %s",
                      items->file->name, kind_name(items->kind), items->count, size % items->stride,
                      items->stride, items->format, curve_name(items->curve));
}

static uint64_t place_in_file(const struct items *items, uint64_t index) {
    if (!items->bit_reversed) return index;
    uint64_t place = 0;
    for (uint64_t bit = 1; bit < items->count; bit <<= 1) place = place << 1 | !!(index & bit);
    return place;
}

void items_blame(const struct items *items, uint64_t first, const wmsm_error *error,
                 struct failure *failure) {
    if (failed(failure)) return;
    uint64_t index = first + error->index;
    failure_set(failure, STATUS_INPUT, "%s: ", items->file->name);
    if (items->section) failure_append(failure, "section %s: ", items->section);
    const struct file *text = &items->text.file;
    uint64_t place = place_in_file(items, index);
    if (items->lined && !text->is_list) {
        failure_append(failure, "line %" PRIu64 ": ",
                       lines_number_of(text, items->first_line + place));
    } else if (place != index) {
        failure_append(failure, "element %" PRIu64 ": ", place);
    }

    /* The library says "point 3: CAUSE; ADVICE". It counts from the first item that it was given,
     * and its advice is about encodings, so guess_suggest replaces it. */
    const char *cause = strstr(error->message, ": ");
    cause = cause ? cause + 2 : error->message;
    failure_append(failure, "%s %" PRIu64 ": %.*s", kind_name(items->kind), index,
                   (int)strcspn(cause, ";"), cause);
}

void items_release(struct items *items) {
    free(items->decoded);
    items->decoded = NULL;
    text_release(&items->text);
    wmsm_file_destroy(items->parsed);
    items->parsed = NULL;
}
