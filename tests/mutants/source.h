/* A WGSL module as tokens and functions: as much of a parse as mutation needs. */
#ifndef WMSM_TESTS_MUTANTS_SOURCE_H
#define WMSM_TESTS_MUTANTS_SOURCE_H

#include <stdbool.h>
#include <stddef.h>

/* A word, a number or an operator. */
struct token {
    const char *text;
    size_t length;
    bool emitted; /* it is the field emitter's, and in no .wgsl file */
};

struct function {
    const struct token *name;
    const struct token *type;        /* of its result, up to `body`; NULL if it has none */
    const struct token *body, *last; /* its braces */
    bool is_called;                  /* by `main`, in however many steps */
    bool has_barrier;                /* in it or in what it calls */
};

enum { MOST_FUNCTIONS = 256 };

struct source {
    struct token *tokens; /* the last one is empty */
    struct function functions[MOST_FUNCTIONS];
    size_t function_count;
};

/* It borrows the text. */
void source_read(struct source *source, const char *wgsl);
void source_free(struct source *source);

bool token_is(const struct token *token, const char *text);
/* Whether it is one of these words, which spaces separate. */
bool token_among(const struct token *token, const char *words);

/* The next token that is one of `words`, from `from` on, outside any brackets that open there. */
const struct token *token_find(const struct token *from, const char *words);

/* Whether tokens from .. to - 1 reach a barrier. */
bool source_has_barrier(const struct source *source, const struct token *from,
                        const struct token *to);

/* Whether `Params` has a member of this name and of type u32. */
bool source_has_parameter(const struct source *source, const struct token *name);

#endif
