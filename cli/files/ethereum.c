/* Ethereum's files: the KZG setup and blobs of EIP-4844, and the call data of EIP-2537. */
#include "files/readers.h"

#include "base/curves.h"
#include "base/system.h"
#include "files/lines.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>

#define BLOB_SCALARS 4096
#define KZG_G1_BYTES 48

/* A setup is two counts, then up to three blocks with one compressed point on each line. */
enum block { LAGRANGE, G2_POWERS, G1_POWERS, BLOCKS };
static const char *const block_names[BLOCKS] = {"lagrange", "g2", "monomial"};

static bool take_count(struct lines *lines, uint64_t *count, struct failure *failure) {
    struct word word;
    if (!lines_any_word(lines, &word))
        return fail_input(failure, "%s: ends before a KZG setup's two counts", lines->file->name);
    *count = 0;
    for (size_t i = 0; i < word.length; i++) {
        if (digit_value(word.text[i]) > 9 || word.length > 9)
            return fail_word(lines, word, failure, "is not a KZG setup's number of points");
        *count = *count * 10 + digit_value(word.text[i]);
    }
    return true;
}

static bool take_counts(struct lines *lines, uint64_t counts[BLOCKS], struct failure *failure) {
    if (!take_count(lines, &counts[LAGRANGE], failure) ||
        !take_count(lines, &counts[G2_POWERS], failure))
        return false;
    uint64_t g1 = counts[LAGRANGE], without_powers = g1 + counts[G2_POWERS];
    if (g1 == 0 || (g1 & (g1 - 1)))
        return fail_input(failure, "%s: its number of G1 points, %" PRIu64 ", is no power of two",
                          lines->file->name, g1);
    uint64_t left = lines_left(*lines);
    counts[G1_POWERS] = left == without_powers ? 0 : g1;
    if (left == without_powers + counts[G1_POWERS]) return true;
    return fail_input(failure,
                      "%s: has %" PRIu64 " lines of points, but its counts call for %" PRIu64
                      ", or %" PRIu64 " without the monomial block",
                      lines->file->name, left, without_powers + g1, without_powers);
}

/* With `out` NULL it only checks the lines. */
static bool take_block(struct lines *lines, enum block block, uint64_t count,
                       uint32_t reversed_bits, uint8_t *out, struct failure *failure) {
    size_t wanted = block == G2_POWERS ? 2 * KZG_G1_BYTES : KZG_G1_BYTES, size;
    for (uint64_t i = 0; i < count; i++) {
        struct word word = {"", 0}, extra;
        if (lines_next(lines)) lines_word(lines, &word);
        if (!decode_hex(lines, word, NULL, &size, failure)) return false;
        if (size != wanted || lines_word(lines, &extra))
            return fail_word(lines, word, failure, "is not one point of %zu hex digits",
                             2 * wanted);
        uint64_t place = reversed_bits ? reverse_bits(i, reversed_bits) : i;
        if (out) decode_hex(lines, word, out + place * wanted, &size, failure);
    }
    return true;
}

static bool choose_block(struct items *items, enum block *block, struct failure *failure) {
    *block = items->curve == WMSM_BLS12_381_G2 ? G2_POWERS : LAGRANGE;
    if (items->section) {
        *block = LAGRANGE;
        while (*block < BLOCKS && strcasecmp(items->section, block_names[*block]) != 0) ++*block;
    }
    if (*block == BLOCKS)
        return fail_input(failure, "%s: has no section %s; a KZG setup has lagrange, monomial, g2",
                          items->file->name, items->section);
    wmsm_curve curve = *block == G2_POWERS ? WMSM_BLS12_381_G2 : WMSM_BLS12_381;
    if (items->curve != NO_CURVE && items->curve != curve)
        return fail_input(failure, "%s: section %s of a KZG setup is on %s, not %s",
                          items->file->name, block_names[*block], curve_name(curve),
                          curve_name(items->curve));
    items->curve = curve;
    items->section = block_names[*block];
    return true;
}

bool read_kzg_setup(struct items *items, struct failure *failure) {
    struct lines lines, start = {0};
    uint64_t counts[BLOCKS];
    enum block chosen;
    if (!choose_block(items, &chosen, failure) || !lines_open(items->file, &lines, failure) ||
        !take_counts(&lines, counts, failure) ||
        !items_use_preset(items, "zcash-compressed", failure))
        return false;
    if (chosen == G1_POWERS && counts[chosen] == 0)
        return fail_input(failure, "%s: ends before the monomial block", items->file->name);

    items->lined = true;
    items->first_line = 2;
    for (enum block block = LAGRANGE; block < BLOCKS; block++) {
        if (block < chosen) items->first_line += counts[block];
        if (block == chosen) start = lines;
        if (!take_block(&lines, block, counts[block], 0, NULL, failure)) return false;
    }

    /* Scalar i of a blob goes with the Lagrange point whose index is i's bits reversed. */
    items->count = counts[chosen];
    while (chosen == LAGRANGE && items->count >> items->reversed_bits > 1) items->reversed_bits++;
    items->bytes = items->decoded = allocate(items->count, items->stride);
    return take_block(&start, chosen, items->count, items->reversed_bits, items->decoded, failure);
}

bool read_blob(struct items *items, struct failure *failure) {
    const struct file *file = items->file;
    const size_t wanted = (size_t)BLOB_SCALARS * SCALAR_BYTES;
    if (items->curve != WMSM_BLS12_381 && items->curve != WMSM_BLS12_381_G2)
        return fail_input(failure, "%s: a blob holds scalars of bls12-381, not of %s", file->name,
                          curve_name(items->curve));
    const uint8_t *bytes = file->bytes;
    size_t size = file->size;
    if (size != wanted && starts_with_text(file)) {
        if (!decode_hex_file(file, &items->decoded, &size, failure)) return false;
        bytes = items->decoded;
    }
    if (size != wanted)
        return fail_input(failure, "%s: holds %zu bytes, but a blob is exactly %zu, raw or in hex",
                          file->name, size, wanted);
    if (!items_use_preset(items, "be", failure)) return false;
    items->encoding.scalar_range = WMSM_SCALARS_BELOW_R;
    return items_take_all(items, bytes, size, failure);
}

bool read_call_data(struct items *items, struct failure *failure) {
    const struct file *file = items->file;
    const uint8_t *bytes = file->bytes;
    size_t size = file->size;
    /* Raw call data starts with a coordinate's padding, which is zeros. */
    if (starts_with_text(file)) {
        if (!decode_hex_file(file, &items->decoded, &size, failure)) return false;
        bytes = items->decoded;
    }
    if (size == 0) return fail_input(failure, "%s: the call data is empty", file->name);

    size_t point_bytes = 0;
    if (!items_use_preset(items, "eip2537", failure)) return false;
    wmsm_encoding_sizes(items->curve, &items->encoding, &point_bytes, NULL, NULL);
    items->stride = point_bytes + SCALAR_BYTES;
    items->encoding.point_stride = items->encoding.scalar_stride = (uint32_t)items->stride;
    if (size % items->stride)
        return fail_input(failure,
                          "%s: record %zu is cut short: it has %zu bytes, and a point and a scalar "
                          "on %s take %zu",
                          file->name, size / items->stride, size % items->stride,
                          curve_name(items->curve), items->stride);
    items->count = size / items->stride;
    items->bytes = bytes + (items->kind == SCALARS ? point_bytes : 0);
    /* EIP-2537 demands this; EIP-2539, the same layout on BLS12-377, does not. */
    if (items->curve == WMSM_BLS12_381 || items->curve == WMSM_BLS12_381_G2)
        items->check = WMSM_CHECK_SUBGROUP;
    return true;
}
