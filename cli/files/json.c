#include "files/json.h"

#include "base/digits.h"
#include "base/system.h"
#include "files/sections.h"

#include <stdlib.h>
#include <string.h>

/* Rewrites the text token by token into a JSON array of strings, arrays and objects. It judges
 * nothing: whatever is malformed stays so, on the same line, for Jansson to find. */
struct rewriter {
    struct word rest;
    char *out;
    size_t size;
    ptrdiff_t depth;   /* of brackets */
    bool after_value;  /* so another value needs a comma */
    size_t last_comma; /* its place in `out`, if it followed a value and nothing followed it */
};

static bool is_line_end(char character) { return character == '\n' || character == '\r'; }

static bool is_punctuation(char character) {
    return character && strchr("[](){},;:\"'", character);
}

/* The length of the blank, line end or comment that starts `rest`, which is not empty; or 0. */
static size_t filler_length(struct word rest) {
    if (digit_value(*rest.text) < 16) return 0;
    if (is_line_end(*rest.text))
        return rest.length > 1 && memcmp(rest.text, "\r\n", 2) == 0 ? 2 : 1;
    if (!starts_comment(rest)) return blank_length(rest);
    size_t length = 0;
    while (length < rest.length && !is_line_end(rest.text[length])) length++;
    return length;
}

static void put(struct rewriter *rewriter, char character) {
    rewriter->out[rewriter->size++] = character;
}

static void start_value(struct rewriter *rewriter, char first) {
    if (rewriter->after_value) put(rewriter, ',');
    put(rewriter, first);
}

/* Up to the closing quote or, if the file is cut short, to its end. */
static void copy_string(struct rewriter *rewriter, char quote) {
    struct word *rest = &rewriter->rest;
    start_value(rewriter, '"');
    for (bool escaped = false; rest->length > 0;) {
        char character = *rest->text;
        word_skip(rest, 1);
        if (character == quote && !escaped) {
            put(rewriter, '"');
            return;
        }
        put(rewriter, character);
        escaped = character == '\\' && !escaped;
    }
}

static void quote_word(struct rewriter *rewriter) {
    struct word *rest = &rewriter->rest;
    start_value(rewriter, '"');
    for (; rest->length > 0 && (digit_value(*rest->text) < 16 ||
                                !(is_punctuation(*rest->text) || filler_length(*rest)));
         word_skip(rest, 1))
        put(rewriter, *rest->text);
    put(rewriter, '"');
}

static void close_bracket(struct rewriter *rewriter, char bracket) {
    if (rewriter->last_comma) rewriter->out[rewriter->last_comma] = ' ';
    put(rewriter, bracket);
    rewriter->depth--;
}

static void rewrite_token(struct rewriter *rewriter) {
    char first = *rewriter->rest.text;
    size_t comma = 0;
    if (is_punctuation(first)) word_skip(&rewriter->rest, 1);
    switch (first) {
    case '[':
    case '(':
    case '{':
        start_value(rewriter, first == '{' ? '{' : '[');
        rewriter->depth++;
        break;
    case ']':
    case ')': close_bracket(rewriter, ']'); break;
    case '}': close_bracket(rewriter, '}'); break;
    case ',':
    case ';':
        comma = rewriter->after_value ? rewriter->size : 0;
        put(rewriter, ',');
        break;
    case ':': put(rewriter, ':'); break;
    case '"':
    case '\'': copy_string(rewriter, first); break;
    default: quote_word(rewriter);
    }
    rewriter->after_value = !first || !strchr("[({,;:", first);
    rewriter->last_comma = comma;
}

static struct rewriter rewrite(const struct file *text) {
    /* No character becomes more than four: a word of one gains a comma and two quotes. */
    struct rewriter rewriter = {word_of(text), .out = allocate((uint64_t)text->size + 1, 4)};
    put(&rewriter, '[');
    while (rewriter.rest.length > 0) {
        size_t filler = filler_length(rewriter.rest);
        if (filler == 0) {
            rewrite_token(&rewriter);
            continue;
        }
        if (is_line_end(*rewriter.rest.text)) put(&rewriter, '\n');
        word_skip(&rewriter.rest, filler);
    }
    if (rewriter.depth <= 0) close_bracket(&rewriter, ']');
    return rewriter;
}

static void blame(const struct file *text, const struct rewriter *rewriter, json_error_t *error,
                  struct failure *failure) {
    size_t quotes = 0;
    for (size_t at = 0; at < rewriter->size && at < (unsigned)error->position; at++)
        quotes += rewriter->out[at] == '"';
    make_printable(error->text, strlen(error->text));
    failure_set(failure, STATUS_INPUT, "%s: line %d, after %zu value%s: %s (%s)", text->name,
                error->line, quotes / 2, quotes / 2 == 1 ? "" : "s",
                json_error_code(error) == json_error_premature_end_of_input
                    ? "the file is cut short"
                    : "a value is missing, or the JSON is malformed",
                error->text);
}

json_t *json_read_values(const struct file *text, struct failure *failure) {
    struct rewriter rewriter = rewrite(text);
    json_error_t error;
    json_t *values = json_loadb(rewriter.out, rewriter.size, JSON_REJECT_DUPLICATES, &error);
    if (!values) blame(text, &rewriter, &error, failure);
    free(rewriter.out);
    return values;
}

static struct word skip_filler(struct word rest) {
    for (size_t length; rest.length > 0 && (length = filler_length(rest)) > 0;)
        word_skip(&rest, length);
    return rest;
}

/* "(1, 2)" or "[1, 2]" on a line, with more lines after it, is the first of many items. */
bool is_json(const struct file *text) {
    struct word rest = skip_filler(word_of(text));
    if (rest.length == 0 || (*rest.text != '[' && *rest.text != '('))
        return rest.length > 0 && *rest.text == '{';
    ptrdiff_t depth = 0;
    for (; rest.length > 0 && !is_line_end(*rest.text); word_skip(&rest, 1))
        depth +=
            (*rest.text == '[' || *rest.text == '(') - (*rest.text == ']' || *rest.text == ')');
    return depth != 0 || skip_filler(rest).length == 0;
}

/* Says what the file is instead, if that is known. */
static void explain_other_file(const struct file *file, struct failure *failure) {
    explain_foreign_file(file, failure);
    const char *format = looks_like_text(file) ? NULL : wmsm_format_name(recognise(file).format);
    if (format) failure_append(failure, "; it is a %s file, and JSON is needed here", format);
}

json_t *json_read_path(const char *path, struct failure *failure) {
    struct file file = {0};
    struct decoded_text text = {0};
    json_t *values = NULL;
    if (!failed(failure) && file_map(path, &file, failure) && text_decode(&file, &text, failure))
        values = json_read_values(&text.file, failure);
    if (values && (json_array_size(values) != 1 || json_is_string(json_array_get(values, 0))))
        failure_set(failure, STATUS_INPUT, "%s: is not one JSON object or list", file.name);
    if (failed(failure) && file.size) explain_other_file(&file, failure);
    json_t *value = failed(failure) ? NULL : json_incref(json_array_get(values, 0));
    json_decref(values);
    text_release(&text);
    file_unmap(&file);
    return value;
}
