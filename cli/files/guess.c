#include "files/guess.h"

#include "base/curves.h"
#include "files/container.h"

#include <string.h>

#define TRIED_POINTS 32
/* Half of all x lie on a curve, so a few compressed points can fit by luck. */
#define CONVINCING_POINTS 16
#define MAX_SUGGESTIONS 4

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
    if (items->numerals || strcmp(items->format, "blob") == 0) return true;
    return !items->decoded && items->bytes > file->bytes && items->stride == SCALAR_BYTES &&
           items->bytes + items->count * items->stride == file->bytes + file->size;
}

static bool fits(const struct file *file, enum kind kind, wmsm_curve curve, struct fit *fit) {
    struct failure ignored = {0};
    struct items items;
    bool found =
        items_read(&(struct selection){file, kind, fit->format, NULL, curve}, &items, &ignored) &&
        (kind == POINTS ? points_fit(&items) : scalars_fit(&items));
    fit->count = items.count;
    items_release(&items);
    return found;
}

bool guess_next(const struct file *file, enum kind kind, wmsm_curve curve, uint32_t *index,
                struct fit *fit) {
    while (format_name((*index)++, fit->format))
        if (fits(file, kind, curve, fit)) return true;
    return false;
}

static bool suggest_on(const struct items *items, wmsm_curve curve, struct failure *failure) {
    struct fit fit;
    int found = 0;
    for (uint32_t index = 0;
         found < MAX_SUGGESTIONS && guess_next(items->file, items->kind, curve, &index, &fit);) {
        if (found++ > 0) {
            failure_append(failure, " or %s", fit.format);
            continue;
        }
        failure_append(failure, "; the file fits");
        if (curve != items->curve) failure_append(failure, " --curve %s", curve_name(curve));
        failure_append(failure, " --%ss-format %s", kind_name(items->kind), fit.format);
    }
    return found > 0;
}

void guess_suggest(const struct items *items, struct failure *failure) {
    if (container_magic(items->file)) return;
    if (items->curve != NO_CURVE) {
        struct fit own = {{0}, 0};
        if (items->format) strncpy(own.format, items->format, sizeof own.format - 1);
        if (items->format && fits(items->file, items->kind, items->curve, &own)) return;
        if (suggest_on(items, items->curve, failure)) return;
    }
    for (wmsm_curve curve = 1; items->kind == POINTS && curve_name(curve); curve++)
        if (curve != items->curve && suggest_on(items, curve, failure)) return;
}
