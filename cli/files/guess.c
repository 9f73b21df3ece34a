#include "files/guess.h"

#include "base/curves.h"
#include "files/lines.h"
#include "files/lists.h"
#include "files/sections.h"

#include <stdio.h>
#include <string.h>

#define TRIED_POINTS 32
/* Half of all x lie on a curve, so a few compressed points can fit by luck. */
#define CONVINCING_POINTS 16
#define MAX_SUGGESTIONS 4

void guess_open(struct guess *guess, const struct file *file) {
    struct failure not_text = {0}, not_hex = {0};
    *guess = (struct guess){.file = file};
    guess->is_text = looks_like_text(file) && text_open(file, &guess->text, &not_text);
    guess->is_hex = guess->is_text && hex_decode(&guess->text.file, &guess->hex, &not_hex);
}

void guess_close(struct guess *guess) {
    text_release(&guess->hex);
    text_release(&guess->text);
}

static bool points_fit(const struct items *items) {
    static const uint8_t zeros[WMSM_MAX_POINT_BYTES];
    uint8_t plain[TRIED_POINTS * WMSM_MAX_POINT_BYTES];
    size_t count = items->count < TRIED_POINTS ? (size_t)items->count : TRIED_POINTS;
    size_t size = plain_point_bytes(items->curve), finite = 0;
    bool compressed = items->encoding.compressed;
    if (wmsm_points_convert(items->curve, &items->encoding, items->bytes, count,
                            compressed ? WMSM_CHECK_SUBGROUP : WMSM_CHECK_CURVE, NULL, plain,
                            NULL) != WMSM_OK)
        return false;
    for (size_t i = 0; i < count; i++) finite += memcmp(plain + i * size, zeros, size) != 0;
    return finite >= (compressed && curve_info(items->curve)->prime_order ? CONVINCING_POINTS : 1);
}

static bool scalars_fit(const struct items *items) {
    const struct file *file = items->file;
    if (items->count == 0) return false;
    if (items->decoded || strcmp(items->format, "blob") == 0) return true;
    return items->bytes > file->bytes && items->stride == SCALAR_BYTES &&
           items->bytes + items->count * items->stride == file->bytes + file->size;
}

static bool read_fits(struct item_selection selection, uint64_t *count) {
    struct failure ignored = {0};
    struct items items;
    bool found = items_try(&selection, &items, &ignored) &&
                 (items.kind == POINTS ? points_fit(&items) : scalars_fit(&items));
    *count = items.count;
    items_release(&items);
    return found;
}

static bool has_numerals(const char *format) {
    return strcmp(format, "text") == 0 || strcmp(format, "hex") == 0 ||
           strcmp(format, "decimal") == 0;
}

/* Numbers are converted anew for each curve, so the first lines are tried before the whole. */
static bool numerals_fit(struct item_selection selection, uint64_t *count) {
    struct lines lines = {.file = selection.file};
    struct file start = *selection.file;
    for (int i = 0; i < 4 * TRIED_POINTS && lines_next(&lines);) i++; /* whole points of any list */
    if (lines.next < start.size) start.size = lines.next;
    struct item_selection trial = selection;
    trial.file = &start;
    return read_fits(trial, count) && read_fits(selection, count);
}

static bool fits(const struct guess *guess, enum kind kind, wmsm_curve curve, struct fit *fit) {
    struct item_selection selection = {guess->file, kind, fit->format, .curve = curve};
    if (has_numerals(fit->format)) {
        selection.file = &guess->text.file;
        return guess->is_text && numerals_fit(selection, &fit->count);
    }
    bool hex_array = strncmp(fit->format, HEX_PREFIX, strlen(HEX_PREFIX)) == 0;
    bool may_be_hex = strcmp(fit->format, "blob") == 0 || strcmp(fit->format, "eip2537-call") == 0;
    if (hex_array || (may_be_hex && guess->is_text)) {
        selection.file = &guess->hex.file;
        selection.format += hex_array ? strlen(HEX_PREFIX) : 0;
        return guess->is_hex && read_fits(selection, &fit->count);
    }
    return !guess->is_text && strcmp(fit->format, "json") != 0 && read_fits(selection, &fit->count);
}

bool guess_next(const struct guess *guess, enum kind kind, wmsm_curve curve, uint32_t *index,
                struct fit *fit) {
    while (format_name((*index)++, fit->format))
        if (fits(guess, kind, curve, fit)) return true;
    return false;
}

static bool suggest_on(const struct guess *guess, const struct items *items, wmsm_curve curve,
                       struct failure *failure) {
    struct fit fit;
    int found = 0;
    for (uint32_t index = 0;
         found < MAX_SUGGESTIONS && guess_next(guess, items->kind, curve, &index, &fit);) {
        if (found++ > 0) {
            failure_append(failure, " or %s", fit.format);
            continue;
        }
        failure_append(failure, "; the file fits");
        if (curve != items->curve) failure_append(failure, " --curve %s", curve_name(curve));
        failure_append(failure, " --%s %s", items->option, fit.format);
    }
    return found > 0;
}

static bool suggest(const struct guess *guess, const struct items *items, struct failure *failure) {
    if (items->curve != NO_CURVE) {
        struct fit own = {{0}, 0};
        const char *format = items->format ? items->format : "";
        (void)snprintf(own.format, sizeof own.format, "%s",
                       strcmp(format, "json") ? format : "text");
        if (*format && fits(guess, items->kind, items->curve, &own)) return false;
        if (suggest_on(guess, items, items->curve, failure)) return true;
    }
    for (wmsm_curve curve = 1; items->kind == POINTS && curve_name(curve); curve++)
        if (curve != items->curve && suggest_on(guess, items, curve, failure)) return true;
    return false;
}

bool guess_suggest(const struct items *items, struct failure *failure) {
    struct recognition found = recognise(items->file);
    const char *known = wmsm_format_name(found.format);
    if (known && items->format && strcmp(known, items->format) != 0) {
        failure_append(failure, "; the file's format is %s", known);
        return true;
    }
    if (known || *found.description) return false;
    struct guess guess;
    guess_open(&guess, items->file);
    bool suggested = suggest(&guess, items, failure);
    guess_close(&guess);
    return suggested;
}
