#include "files/snarkjs.h"

#include "base/curves.h"
#include "files/container.h"
#include "files/readers.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

enum protocol { GROTH16 = 1, PLONK = 2, FFLONK = 10 };

#define MAX_POWER 32

struct survey {
    struct container container;
    struct catalog *catalog;
    wmsm_curve g1, g2;
    struct failure *failure;
};

/* The first group of `degree` that has `prime` as its order, or as its modulus. */
static wmsm_curve find_group(struct section prime, bool order, uint32_t degree) {
    const wmsm_curve_info *info;
    for (wmsm_curve curve = 1; prime.bytes && (info = curve_info(curve)); curve++) {
        if (info->degree == degree && prime.size == (order ? SCALAR_BYTES : info->element_bytes) &&
            memcmp(prime.bytes, order ? info->order : info->modulus, prime.size) == 0)
            return curve;
    }
    return NO_CURVE;
}

static struct section take_prime(struct cursor *cursor) {
    uint32_t size = cursor_u32(cursor);
    return (struct section){cursor_bytes(cursor, size), size};
}

static bool take_pairing_curve(struct survey *survey, struct cursor *cursor) {
    struct section modulus = take_prime(cursor);
    survey->g1 = find_group(modulus, false, 1);
    survey->g2 = find_group(modulus, false, 2);
    if (survey->g1 != NO_CURVE && survey->g2 != NO_CURVE) return true;
    return fail_input(survey->failure, "%s: its modulus is not that of a known pairing curve",
                      cursor->file->name);
}

static void add_part(struct survey *survey, const char *name, uint32_t id, wmsm_curve curve,
                     uint64_t count, uint64_t first_signal) {
    struct catalog *catalog = survey->catalog;
    const char *file = survey->container.file->name;
    struct section section = survey->container.sections[id];
    size_t item_bytes = catalog->kind == POINTS ? plain_point_bytes(curve) : SCALAR_BYTES;
    if (!section.bytes) {
        failure_set(survey->failure, STATUS_INPUT, "%s: lacks section %u (%s)", file, id, name);
    } else if (section.size != count * item_bytes) {
        failure_set(survey->failure, STATUS_INPUT,
                    "%s: section %u (%s) is %s: it has %zu bytes, but the header's %" PRIu64
                    " %ss take %" PRIu64,
                    file, id, name, section.size < count * item_bytes ? "cut short" : "oversized",
                    section.size, count, kind_name(catalog->kind), count * item_bytes);
    }
    catalog->parts[catalog->count++] =
        (struct part){name, id, curve, section.bytes, count, first_signal};
}

static void survey_groth16(struct survey *survey, uint64_t signals, uint64_t public_signals,
                           uint64_t domain) {
    survey->catalog->title = "Groth16 proving key";
    uint64_t known = public_signals + 1; /* signal 0 is the constant 1 */
    if (known > signals) {
        failure_set(survey->failure, STATUS_INPUT,
                    "%s: its header claims %" PRIu64 " public signals of %" PRIu64 " in all",
                    survey->container.file->name, public_signals, signals);
        return;
    }
    add_part(survey, "A", 5, survey->g1, signals, 0);
    add_part(survey, "B1", 6, survey->g1, signals, 0);
    add_part(survey, "B2", 7, survey->g2, signals, 0);
    add_part(survey, "C", 8, survey->g1, signals - known, known);
    add_part(survey, "H", 9, survey->g1, domain, 0);
    add_part(survey, "IC", 3, survey->g1, known, 0);
}

static void survey_zkey(struct survey *survey) {
    struct catalog *catalog = survey->catalog;
    const char *file = survey->container.file->name;
    struct cursor cursor = cursor_at(&survey->container, 1, survey->failure);
    uint32_t protocol = cursor_u32(&cursor);
    cursor = cursor_at(&survey->container, 2, survey->failure);
    if (!take_pairing_curve(survey, &cursor)) return;
    if (find_group(take_prime(&cursor), true, 1) != survey->g1)
        failure_set(survey->failure, STATUS_INPUT, "%s: its group order is not that of %s", file,
                    curve_name(survey->g1));
    uint64_t signals = cursor_u32(&cursor);
    uint64_t public_signals = cursor_u32(&cursor);
    uint64_t domain = cursor_u32(&cursor);
    if (failed(survey->failure)) return;

    if (protocol == GROTH16) {
        survey_groth16(survey, signals, public_signals, domain);
    } else if (protocol == PLONK) {
        *catalog = (struct catalog){"PLONK proving key", POINTS, .default_id = 14};
        add_part(survey, "PTau", 14, survey->g1, domain + 6, 0);
    } else if (protocol == FFLONK) {
        *catalog = (struct catalog){"FFLONK proving key", POINTS, .default_id = 16};
        add_part(survey, "PTau", 16, survey->g1, 9 * domain + 18, 0);
    } else {
        failure_set(survey->failure, STATUS_INPUT,
                    "%s: protocol %u is not Groth16, PLONK or FFLONK", file, protocol);
    }
}

static void survey_ptau(struct survey *survey) {
    *survey->catalog = (struct catalog){"powers of tau", POINTS, .default_id = 2};
    struct cursor cursor = cursor_at(&survey->container, 1, survey->failure);
    if (!take_pairing_curve(survey, &cursor)) return;
    uint32_t power = cursor_u32(&cursor);
    if (power > MAX_POWER) {
        failure_set(survey->failure, STATUS_INPUT, "%s: its header claims 2^%u powers",
                    cursor.file->name, power);
        return;
    }
    uint64_t n = (uint64_t)1 << power;
    add_part(survey, "tauG1", 2, survey->g1, 2 * n - 1, 0);
    add_part(survey, "tauG2", 3, survey->g2, n, 0);
    add_part(survey, "alphaTauG1", 4, survey->g1, n, 0);
    add_part(survey, "betaTauG1", 5, survey->g1, n, 0);
    add_part(survey, "betaG2", 6, survey->g2, 1, 0);
    if (!survey->container.sections[12].bytes) return; /* not prepared for phase 2 */
    add_part(survey, "lTauG1", 12, survey->g1, 4 * n - 1, 0);
    add_part(survey, "lTauG2", 13, survey->g2, 2 * n - 1, 0);
    add_part(survey, "lAlphaTauG1", 14, survey->g1, 2 * n - 1, 0);
    add_part(survey, "lBetaTauG1", 15, survey->g1, 2 * n - 1, 0);
}

static void survey_wtns(struct survey *survey) {
    *survey->catalog = (struct catalog){"witness", SCALARS, .default_id = 2};
    struct cursor cursor = cursor_at(&survey->container, 1, survey->failure);
    wmsm_curve curve = find_group(take_prime(&cursor), true, 1);
    uint32_t count = cursor_u32(&cursor);
    if (curve == NO_CURVE) {
        failure_set(survey->failure, STATUS_INPUT,
                    "%s: its prime is not the group order of a known curve", cursor.file->name);
        return;
    }
    add_part(survey, "witness", 2, curve, count, 0);
}

bool catalog_read(const struct file *file, struct catalog *catalog, struct failure *failure) {
    struct survey survey = {.catalog = catalog, .failure = failure};
    *catalog = (struct catalog){.kind = POINTS};
    if (!container_open(file, &survey.container, failure)) return false;
    const char *magic = container_magic(file);
    bool witness = strcmp(magic, "wtns") == 0;
    uint32_t newest = witness ? 2 : 1;
    if (survey.container.version > newest)
        return fail_input(failure, "%s: is version %u of .%s, and only those up to %u are known",
                          file->name, survey.container.version, magic, newest);
    if (witness) {
        survey_wtns(&survey);
    } else {
        (strcmp(magic, "zkey") == 0 ? survey_zkey : survey_ptau)(&survey);
    }
    return !failed(failure);
}

/* By name or number. With neither, a G2 curve picks the first part on G2. */
static bool is_chosen(const struct catalog *catalog, const struct part *part,
                      const struct items *items) {
    if (items->section) {
        char id[12];
        (void)snprintf(id, sizeof id, "%u", part->id);
        return strcasecmp(items->section, part->name) == 0 || strcmp(items->section, id) == 0;
    }
    if (catalog->count > 1 && items->curve != NO_CURVE && curve_info(items->curve)->degree == 2)
        return curve_info(part->curve)->degree == 2;
    return part->id == catalog->default_id;
}

static const struct part *choose_part(const struct catalog *catalog, const struct items *items,
                                      struct failure *failure) {
    for (uint32_t i = 0; i < catalog->count; i++)
        if (is_chosen(catalog, &catalog->parts[i], items)) return &catalog->parts[i];
    failure_set(failure, STATUS_INPUT, "%s: ", items->file->name);
    if (items->section) failure_append(failure, "has no section %s; ", items->section);
    failure_append(failure, "--section must name one of");
    for (uint32_t i = 0; i < catalog->count; i++)
        failure_append(failure, "%s %s", i ? "," : "", catalog->parts[i].name);
    return NULL;
}

bool read_snarkjs(struct items *items, struct failure *failure) {
    const char *name = items->file->name, *magic = container_magic(items->file);
    if (!magic || strcmp(magic, items->format) != 0)
        return fail_input(failure, "%s: does not start as a .%s does", name, items->format);
    struct catalog catalog;
    if (!catalog_read(items->file, &catalog, failure)) return false;
    const struct part *part = choose_part(&catalog, items, failure);
    if (!part) return false;

    if (items->curve == NO_CURVE) items->curve = part->curve;
    if (items->kind == POINTS && items->curve != part->curve)
        return fail_input(failure, "%s: section %s is on %s, not %s; give --curve %s", name,
                          part->name, curve_name(part->curve), curve_name(items->curve),
                          curve_name(part->curve));
    if (memcmp(curve_info(items->curve)->order, curve_info(part->curve)->order, SCALAR_BYTES) != 0)
        return fail_input(failure, "%s: holds scalars of %s, not of %s", name,
                          curve_name(part->curve), curve_name(items->curve));

    if (items->kind == POINTS) items->section = part->name;
    items->bytes = part->bytes;
    items->count = part->count;
    items->first_signal = part->first_signal;
    return items_use_preset(items, "snarkjs", failure);
}
