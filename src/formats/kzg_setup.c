#include "formats/kzg_setup.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/integer.h"
#include "curve/registry.h"

enum { G1_BYTES = 48, G2_BYTES = 96, COUNTS = 2, MAX_COUNT_DIGITS = 9, BLOCK_BYTES = 1 << 16 };

#define fail_line(setup, error, format, ...)                                                       \
    fail_format(error, "line %" PRIu64 ": " format, (setup)->line_ends + 1, __VA_ARGS__)

/* 16 for a character that is no hex digit. */
static unsigned digit_value(char digit) {
    if (digit >= '0' && digit <= '9') return (unsigned)(digit - '0');
    const int lower = digit | 0x20;
    return lower >= 'a' && lower <= 'f' ? (unsigned)(lower - 'a' + 10) : 16;
}

static wmsm_status take_count(struct kzg_setup *setup, wmsm_error *error) {
    const bool first = setup->words == 0;
    uint64_t count = 0;
    for (size_t i = 0; i < setup->word_length; i++) {
        if (i == MAX_COUNT_DIGITS || digit_value(setup->word[i]) > 9)
            return fail_line(setup, error, "this is not a KZG setup's number of points of %s",
                             first ? "G1" : "G2");
        count = count * 10 + digit_value(setup->word[i]);
    }
    if (first && (count == 0 || (count & (count - 1))))
        return fail_line(setup, error, "the number of G1 points, %" PRIu64 ", is no power of two",
                         count);
    *(first ? &setup->g1_count : &setup->g2_count) = count;
    return WMSM_OK;
}

static wmsm_status make_room(struct kzg_setup *setup, size_t size, wmsm_error *error) {
    if (setup->capacity - setup->size >= size) return WMSM_OK;
    const size_t capacity = 2 * setup->capacity + size;
    uint8_t *larger = capacity > setup->capacity ? realloc(setup->points, capacity) : NULL;
    if (!larger) return fail_memory(error);
    setup->points = larger;
    setup->capacity = capacity;
    return WMSM_OK;
}

static wmsm_status take_point(struct kzg_setup *setup, wmsm_error *error) {
    const uint64_t index = setup->words - COUNTS;
    const bool in_g2 = index >= setup->g1_count && index - setup->g1_count < setup->g2_count;
    const size_t size = in_g2 ? G2_BYTES : G1_BYTES;
    const bool prefixed =
        setup->word_length >= 2 && setup->word[0] == '0' && (setup->word[1] | 0x20) == 'x';
    const char *digits = setup->word + (prefixed ? 2 : 0);
    if (setup->line_has_point || setup->word_length != 2 * size + (prefixed ? 2 : 0))
        return fail_line(setup, error,
                         "this is not one point of %zu hex digits, as the counts %" PRIu64
                         " and %" PRIu64 " call for here",
                         2 * size, setup->g1_count, setup->g2_count);
    for (size_t i = 0; i < 2 * size; i++)
        if (digit_value(digits[i]) > 15)
            return fail_line(setup, error, "the point is not hex at digit %zu", i + 1);
    TRY(make_room(setup, size, error));
    for (size_t i = 0; i < size; i++)
        setup->points[setup->size++] =
            (uint8_t)(digit_value(digits[2 * i]) << 4 | digit_value(digits[2 * i + 1]));
    setup->line_has_point = true;
    return WMSM_OK;
}

static wmsm_status end_word(struct kzg_setup *setup, wmsm_error *error) {
    if (setup->word_length == 0) return WMSM_OK;
    TRY((setup->words < COUNTS ? take_count : take_point)(setup, error));
    setup->word_length = 0;
    setup->words++;
    return WMSM_OK;
}

static wmsm_status take_character(struct kzg_setup *setup, uint8_t character, wmsm_error *error) {
    /* The last five are the bytes of a byte-order mark and of a no-break space. */
    static const char separators[] = " \t\r\n#,;\"'[]()\xef\xbb\xbf\xc2\xa0";
    const bool ends_line = character == '\r' || (character == '\n' && setup->previous != '\r');
    setup->previous = character;
    if (digit_value((char)character) > 15 && memchr(separators, character, sizeof separators - 1)) {
        TRY(end_word(setup, error));
        setup->in_comment |= character == '#';
    } else if (!setup->in_comment) {
        if (setup->word_length == sizeof setup->word) { /* too long for any word: this fails */
            setup->word_length++;
            return end_word(setup, error);
        }
        setup->word[setup->word_length++] = (char)character;
    }
    if (ends_line) {
        setup->line_ends++;
        setup->in_comment = setup->line_has_point = false;
    }
    return WMSM_OK;
}

bool is_kzg_setup(const uint8_t *start, size_t size) {
    struct kzg_setup trial = {0};
    for (size_t i = 0; i < size && trial.words <= COUNTS; i++)
        if (take_character(&trial, start[i], NULL) != WMSM_OK) break;
    const bool found = trial.words > COUNTS;
    kzg_setup_release(&trial);
    return found;
}

/* Scalar i of a blob goes with the Lagrange point whose index is i with its bits reversed. */
static void reverse_bit_order(uint8_t *points, uint64_t count) {
    const unsigned bits = log2_up(count);
    for (uint64_t i = 0; i < count; i++) {
        uint64_t reversed = 0;
        for (unsigned bit = 0; bit < bits; bit++) reversed = reversed << 1 | (i >> bit & 1);
        if (reversed <= i) continue;
        uint8_t kept[G1_BYTES];
        memcpy(kept, points + i * G1_BYTES, G1_BYTES);
        memcpy(points + i * G1_BYTES, points + reversed * G1_BYTES, G1_BYTES);
        memcpy(points + reversed * G1_BYTES, kept, G1_BYTES);
    }
}

static wmsm_section *add_block(struct catalog *catalog, const char *name, wmsm_curve curve,
                               const uint8_t *points, uint64_t count) {
    wmsm_section *section =
        catalog_add(catalog, name, group_find(curve), "zcash-compressed", 0, count);
    section->bytes = points;
    return section;
}

static wmsm_status list_blocks(struct kzg_setup *setup, struct catalog *catalog,
                               wmsm_error *error) {
    if (setup->words < COUNTS)
        return fail_format(error, "the file ends before a KZG setup's two counts");
    const uint64_t g1 = setup->g1_count, g2 = setup->g2_count, points = setup->words - COUNTS;
    if (points != g1 + g2 && points != 2 * g1 + g2)
        return fail_format(error,
                           "the file has %" PRIu64
                           " lines of points, but its counts call for %" PRIu64 ", or %" PRIu64
                           " without the monomial block",
                           points, 2 * g1 + g2, g1 + g2);
    const uint8_t *g2_powers = setup->points + g1 * G1_BYTES;
    reverse_bit_order(setup->points, g1);
    catalog->description = "KZG setup";
    wmsm_section *lagrange = add_block(catalog, "lagrange", WMSM_BLS12_381, setup->points, g1);
    lagrange->is_default = lagrange->bit_reversed = 1;
    if (points > g1 + g2)
        add_block(catalog, "monomial", WMSM_BLS12_381, g2_powers + g2 * G2_BYTES, g1);
    add_block(catalog, "g2", WMSM_BLS12_381_G2, g2_powers, g2);
    return WMSM_OK;
}

wmsm_status kzg_setup_list(struct kzg_setup *setup, struct reader *reader, struct catalog *catalog,
                           wmsm_error *error) {
    size_t size;
    do {
        const uint8_t *block;
        TRY(reader_peek(reader, setup->offset, BLOCK_BYTES, &block, &size, error));
        for (size_t i = 0; i < size; i++) TRY(take_character(setup, block[i], error));
        setup->offset += size;
    } while (size > 0);
    TRY(end_word(setup, error));
    return list_blocks(setup, catalog, error);
}

void kzg_setup_release(struct kzg_setup *setup) {
    free(setup->points);
    setup->points = NULL;
}
