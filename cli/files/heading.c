#include "files/heading.h"

#include "base/digits.h"
#include "base/system.h"

#include <ctype.h>
#include <string.h>

#define LONGEST_NAME 32

/* A short word that starts with a letter and does not stand for a missing or infinite value. */
static bool could_be_name(struct word word) {
    static const char *const values[] = {"nan", "na",   "n/a",   "null",      "none",
                                         "nil", "true", "false", "undefined", "inf"};
    for (size_t i = 0; i < COUNT_OF(values); i++)
        if (word_is(word, values[i])) return false;
    return isalpha((unsigned char)*word.text) && word.length <= LONGEST_NAME;
}

/* "b" and "face" could be numbers too, and so could a line of nothing but such words. */
static bool could_be_item(struct word word) {
    return count_digits(word.text, word.length, 16) == word.length || word_is(word, "infinity");
}

static size_t place_of(struct word name, enum kind kind, uint32_t degree) {
    static const char *const coordinates[2][4] = {{"x", "y", "z", ""},
                                                  {"x.c0", "x.c1", "y.c0", "y.c1"}};
    if (kind == SCALARS)
        return word_is(name, "scalar") || word_is(name, "value") ? 0 : UNUSED_COLUMN;
    for (size_t i = 0; i < COUNT_OF(coordinates[0]); i++)
        if (word_is(name, coordinates[degree - 1][i])) return i;
    return UNUSED_COLUMN;
}

/* Whether values 0 .. `values` - 1 have one column each, and are at least the `needed` ones. */
static bool is_complete(const struct heading *heading, size_t needed) {
    unsigned found = 0;
    for (size_t column = 0; column < heading->columns; column++)
        if (heading->places[column] != UNUSED_COLUMN) found |= 1U << heading->places[column];
    return heading->values >= needed && found == (1U << heading->values) - 1;
}

bool heading_read(struct lines *lines, enum kind kind, uint32_t degree, struct heading *heading) {
    *heading = (struct heading){0};
    struct lines first = *lines;
    if (lines->file->is_list || !lines_next(&first)) return false;
    struct lines second = first;
    if (!lines_next(&second)) return false;

    /* pandas and R write row numbers in a first column with no name. A spreadsheet's empty margin
     * looks the same in the heading, but has no word in the rows. */
    struct heading found = {0};
    bool row_numbers =
        memchr(first.line.text, ',', (size_t)(first.rest.text - first.line.text)) &&
        !memchr(second.line.text, ',', (size_t)(second.rest.text - second.line.text));
    if (row_numbers) found.places[found.columns++] = UNUSED_COLUMN;
    bool surely_names = false;
    for (struct word word; lines_word(&first, &word);) {
        if (!could_be_name(word) || found.columns == MAX_COLUMNS) return false;
        surely_names |= !could_be_item(word);
        size_t place = found.places[found.columns++] = place_of(word, kind, degree);
        found.values += place != UNUSED_COLUMN;
    }
    if (!surely_names) return false;
    if (is_complete(&found, kind == SCALARS ? 1 : 2 * degree)) *heading = found;
    *lines = first;
    return true;
}
