#include "files/lines.h"

#include "base/digits.h"
#include "base/system.h"
#include "files/lists.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* The length of the separator at the start of `rest`, which is not empty; 0 if there is none. */
static size_t separator_length(struct word rest) {
    if (digit_value(*rest.text) < 16) return 0;
    return *rest.text && strchr(",;\"'[]()", *rest.text) ? 1 : blank_length(rest);
}

/* False if nothing is left of the line. */
static bool skip_separators(struct word *rest) {
    size_t length;
    while (rest->length > 0 && (length = separator_length(*rest)) > 0) word_skip(rest, length);
    return rest->length > 0;
}

static struct word without_comment(struct word line) {
    const char *mark = memchr(line.text, '#', line.length);
    const char *slash = memchr(line.text, '/', mark ? (size_t)(mark - line.text) : line.length);
    if (slash) mark = slash;
    size_t before = mark ? (size_t)(mark - line.text) : line.length;
    if (!starts_comment((struct word){mark, line.length - before})) return line;
    line.length = before == 1 && *line.text == '"' ? 0 : before; /* CSV may quote a comment */
    return line;
}

/* Moves on by one line, even if that has no word. */
static bool advance(struct lines *lines) {
    const char *text = (const char *)lines->file->bytes;
    size_t size = lines->file->size, start = lines->next, end = start;
    if (start >= size) return false;
    while (end < size && text[end] != '\n' && text[end] != '\r') end++;
    lines->next = end + 1 + (end + 1 < size && text[end] == '\r' && text[end + 1] == '\n');
    lines->number++;
    lines->line = lines->rest = without_comment((struct word){text + start, end - start});
    return true;
}

bool lines_next(struct lines *lines) {
    while (advance(lines))
        if (skip_separators(&lines->rest)) return true;
    return false;
}

bool lines_word(struct lines *lines, struct word *word) {
    struct word *rest = &lines->rest;
    if (!skip_separators(rest)) return false;
    const char *start = rest->text;
    while (rest->length > 0 && separator_length(*rest) == 0) word_skip(rest, 1);
    *word = (struct word){start, (size_t)(rest->text - start)};
    return true;
}

bool lines_any_word(struct lines *lines, struct word *word) {
    return lines_word(lines, word) || (lines_next(lines) && lines_word(lines, word));
}

uint64_t lines_left(struct lines lines) {
    uint64_t count = 0;
    while (lines_next(&lines)) count++;
    return count;
}

uint64_t lines_number_of(const struct file *file, uint64_t index) {
    struct lines lines = {.file = file};
    while (lines_next(&lines) && index > 0) index--;
    return lines.number;
}

/* NULL if the line is sound. Empty cells before the first word and after the last are a
 * spreadsheet's margins, and move no value. A lone "" is how CSV writes a missing value. */
static const char *find_fault(struct word line) {
    if (line.length == 2 && memcmp(line.text, "\"\"", 2) == 0) return "is an empty cell";
    size_t opened = 0, closed = 0, quotes = 0, delimiters = 0;
    bool after_word = false;
    while (line.length > 0) {
        size_t length = separator_length(line);
        char first = *line.text;
        word_skip(&line, length ? length : 1);
        if (length == 0) {
            if (after_word && delimiters > 1) return "has an empty cell";
            after_word = true;
            delimiters = 0;
            continue;
        }
        opened += first == '[' || first == '(';
        closed += first == ']' || first == ')';
        quotes += first == '"';
        delimiters += first == ',' || first == ';';
    }
    return opened != closed || quotes % 2 ? "has an unmatched bracket or quote: the file is cut "
                                            "short, or text precedes its list"
                                          : NULL;
}

bool lines_check(const struct file *file, struct failure *failure) {
    for (struct lines lines = {.file = file}; !file->is_list && advance(&lines);) {
        const char *fault = find_fault(lines.line);
        if (fault) return fail_word(&lines, lines.line, failure, "%s", fault);
    }
    return true;
}

void lines_blame(const struct lines *lines, struct word word, struct failure *failure,
                 const char *cause, ...) {
    char shown[25] = {0}, reason[512];
    size_t length = word.length < sizeof shown ? word.length : sizeof shown - 1;
    memcpy(shown, word.text, length);
    make_printable(shown, length);
    va_list values;
    va_start(values, cause);
    (void)vsnprintf(reason, sizeof reason, cause, values);
    va_end(values);
    bool is_list = lines->file->is_list;
    failure_set(failure, STATUS_INPUT, "%s: %s %" PRIu64 ": '%s%s' %s", lines->file->name,
                is_list ? "element" : "line", lines->number - is_list, shown,
                length == word.length ? "" : "...", reason);
}

bool strip_hex_prefix(struct word *word) {
    if (word->length < 2 || word->text[0] != '0' || (word->text[1] != 'x' && word->text[1] != 'X'))
        return false;
    word_skip(word, 2);
    return true;
}

static bool decode_hex_word(const struct lines *lines, struct word word, uint8_t *out, size_t *size,
                            struct failure *failure) {
    struct word digits = word;
    strip_hex_prefix(&digits);
    for (size_t i = 0; i < digits.length; i++)
        if (digit_value(digits.text[i]) > 15)
            return fail_word(lines, word, failure, "is not hex at digit %zu", i + 1);
    if (digits.length % 2)
        return fail_word(lines, word, failure, "has an odd number of hex digits, %zu",
                         digits.length);
    for (const char *pair = digits.text; pair < digits.text + digits.length; pair += 2)
        out[(*size)++] = (uint8_t)(digit_value(pair[0]) << 4 | digit_value(pair[1]));
    return true;
}

bool hex_decode(const struct file *file, struct decoded_text *bytes, struct failure *failure) {
    if (!text_open(file, bytes, failure) || !lines_check(&bytes->file, failure)) return false;
    struct lines lines = {.file = &bytes->file};
    uint8_t *out = allocate(bytes->file.size / 2, 1);
    size_t size = 0;
    struct word word;
    while (lines_any_word(&lines, &word) && decode_hex_word(&lines, word, out, &size, failure))
        continue;
    text_adopt(bytes, out, size);
    bytes->file.is_list = false;
    return !failed(failure);
}
