#include "mutants/source.h"

#include <ctype.h>
#include <string.h>

#include "support/testing.h"

bool token_is(const struct token *token, const char *text) {
    return token->length == strlen(text) && memcmp(token->text, text, token->length) == 0;
}

bool token_among(const struct token *token, const char *words) {
    while (*words) {
        const size_t length = strcspn(words, " ");
        if (length == token->length && memcmp(words, token->text, length) == 0) return true;
        words += length + (words[length] == ' ');
    }
    return false;
}

static bool same_text(const struct token *a, const struct token *b) {
    return a->length == b->length && memcmp(a->text, b->text, a->length) == 0;
}

const struct token *token_find(const struct token *from, const char *words) {
    for (int depth = 0; from->length; from++) {
        if (depth == 0 && token_among(from, words)) return from;
        depth += token_among(from, "( [ {") - token_among(from, ") ] }");
    }
    fail_test("the module ends where \"%s\" should come", words);
}

static size_t token_length(const char *text) {
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_') length++;
    if (length) return length;
    return token_among(&(struct token){.text = text, .length = 2}, "-> == != <= >= << >> && ||")
               ? 2
               : 1;
}

/* The assembler heads each piece of a module with such a comment. */
static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

static struct token *tokens_of(const char *text) {
    struct token *tokens = allocate(strlen(text) + 1, sizeof *tokens), *next = tokens;
    for (bool emitted = false; *text;) {
        if (starts_with(text, "// ---- ")) emitted = starts_with(text, "// ---- emitted");
        if (starts_with(text, "//")) {
            text += strcspn(text, "\n");
        } else if (isspace((unsigned char)*text)) {
            text++;
        } else {
            *next = (struct token){text, token_length(text), emitted};
            text += next++->length;
        }
    }
    return tokens;
}

/* The index of the function that this token calls, or -1. */
static int callee(const struct source *source, const struct token *token) {
    for (size_t i = 0; i < source->function_count && token_is(token + 1, "("); i++)
        if (same_text(source->functions[i].name, token)) return (int)i;
    return -1;
}

bool source_has_barrier(const struct source *source, const struct token *from,
                        const struct token *to) {
    for (; from < to; from++) {
        const int called = callee(source, from);
        if (token_among(from, "workgroupBarrier storageBarrier workgroupUniformLoad") ||
            (called >= 0 && source->functions[called].has_barrier))
            return true;
    }
    return false;
}

/* NOLINTNEXTLINE(misc-no-recursion): WGSL has none, so this ends. */
static void follow_calls(struct source *source, struct function *function) {
    if (function->is_called) return;
    function->is_called = true;
    for (const struct token *token = function->body; token < function->last; token++) {
        const int called = callee(source, token);
        if (called >= 0) follow_calls(source, &source->functions[called]);
    }
    function->has_barrier = source_has_barrier(source, function->body, function->last);
}

void source_read(struct source *source, const char *wgsl) {
    source->tokens = tokens_of(wgsl);
    source->function_count = 0;
    for (const struct token *token = source->tokens; token->length; token++) {
        if (!token_is(token, "fn")) continue;
        assert_true(source->function_count < MOST_FUNCTIONS);
        const struct token *arrow = token_find(token, "-> {"), *body = token_find(arrow, "{");
        source->functions[source->function_count++] = (struct function){
            .name = token + 1,
            .type = arrow == body ? NULL : arrow + 1,
            .body = body,
            .last = token_find(body + 1, "}"),
        };
    }
    for (size_t i = 0; i < source->function_count; i++)
        if (token_is(source->functions[i].name, "main"))
            follow_calls(source, &source->functions[i]);
}

void source_free(struct source *source) { free(source->tokens); }

bool source_has_parameter(const struct source *source, const struct token *name) {
    const struct token *token = source->tokens;
    while (token->length && !(token_is(token, "struct") && token_is(token + 1, "Params"))) token++;
    for (; token->length && !token_is(token, "}"); token++)
        if (same_text(token, name) && token_is(token + 1, ":")) return token_is(token + 2, "u32");
    return false;
}
