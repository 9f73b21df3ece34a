#include "mutants/mutate.h"

#include <stdio.h>
#include <string.h>

#include "base/integer.h"
#include "base/text.h"
#include "mutants/source.h"
#include "support/testing.h"

enum { MOST_SITES = 4096 };

/* After a hang a thread leaves every loop at once, but for those that its workgroup shares. */
static const char runtime[] =
    "\nvar<private> mutant_is_here: bool;\n"
    "var<private> mutant_hung: bool;\n"
    "fn mutant_enter(workgroup: u32, lane: u32) {\n"
    "    let scope = params.launch.unused.y;\n"
    "    mutant_is_here = ((scope & 1) == 0 || lane >= 32) && ((scope & 2) == 0 || workgroup > "
    "0);\n"
    "    mutant_hung = false;\n"
    "}\n"
    "fn broken(site: u32) -> bool { return mutant_is_here & (params.launch.unused.x == site); }\n"
    "fn forced(site: u32, c: bool) -> bool { return (c | broken(site)) & !broken(site + 1); }\n"
    "fn lost(site: u32, value: u32) -> u32 { return select(value, 0u, broken(site)); }\n"
    "fn gives_up(site: u32, turns: u32, has_barrier: bool) -> bool {\n"
    "    let hangs = turns > 4096;\n"
    "    if hangs { atomicAdd(&tally.cut_loops, 1u); mutant_hung = true; }\n"
    "    return hangs | (mutant_hung & !has_barrier) | (broken(site) & (turns > 1));\n"
    "}\n";

/* The module is copied from front to back, with insertions. */
struct mutator {
    struct source source;
    const struct function *function;
    const char *copied; /* up to here */
    struct text out;
    struct site *sites;
    size_t site_count;
    bool steers_barrier; /* said of the sites that are added now */
};

static struct text *copy_to(struct mutator *m, const char *end) {
    text_print(&m->out, "%.*s", (int)(end - m->copied), m->copied);
    m->copied = end;
    return &m->out;
}

static struct text *before(struct mutator *m, const struct token *token) {
    return copy_to(m, token->text);
}

static struct text *after(struct mutator *m, const struct token *token) {
    return copy_to(m, token->text + token->length);
}

/* The length of the text of tokens from .. to - 1. */
static int span(const struct token *from, const struct token *to) {
    return (int)(to[-1].text + to[-1].length - from->text);
}

static unsigned add_site(struct mutator *m, const struct token *from, const struct token *to,
                         const char *fault) {
    assert_true(m->site_count < MOST_SITES);
    struct site *site = &m->sites[m->site_count++];
    const struct token *name = m->function->name;
    const int length = MIN(MIN(span(from, to), (int)strcspn(from->text, "\n")), 100);
    (void)snprintf(site->description, sizeof site->description, "%.*s: `%.*s` %s",
                   (int)name->length, name->text, length, from->text, fault);
    site->steers_barrier = m->steers_barrier;
    return (unsigned)m->site_count;
}

static bool mentions(const struct token *from, const struct token *to, const char *words) {
    while (from < to && !token_among(from, words)) from++;
    return from < to;
}

/* NOLINTBEGIN(misc-no-recursion): it follows the nesting of the module. */

static void mutate_expression(struct mutator *m, const struct token *from, const struct token *to);

static void mutate_condition(struct mutator *m, const struct token *from, const struct token *to) {
    text_print(before(m, from), "forced(%u, ", add_site(m, from, to, "is always true"));
    add_site(m, from, to, "is always false");
    mutate_expression(m, from, to);
    text_print(after(m, to - 1), ")");
}

static void mutate_read(struct mutator *m, const struct token *from, const struct token *to) {
    text_print(before(m, from), "lost(%u, ", add_site(m, from, to, "reads zero"));
    mutate_expression(m, from + 1, to);
    text_print(after(m, to - 1), ")");
}

static void mutate_expression(struct mutator *m, const struct token *from, const struct token *to) {
    for (const struct token *token = from; token < to; token++) {
        if (token_is(token, "params") && source_has_parameter(&m->source, token + 2)) {
            mutate_read(m, token, token + 3);
        } else if (token_among(token, "atomicLoad atomicAdd")) {
            const struct token *last = token_find(token + 2, ")");
            mutate_read(m, token, last + 1);
            token = last;
        } else if (token_is(token, "select")) {
            const struct token *condition = token_find(token_find(token + 2, ",") + 1, ",") + 1;
            const struct token *last = token_find(condition, ")");
            if (mentions(condition, last, "vec2u vec3u vec4u vec4i")) continue; /* not one bool */
            mutate_expression(m, token + 2, condition);
            mutate_condition(m, condition, last);
            token = last;
        }
    }
}

static const struct token *mutate_block(struct mutator *m, const struct token *brace);

/* Of an `if` or a loop, with all its branches. */
static const struct token *end_of_compound(const struct token *first) {
    const struct token *end = token_find(token_find(first, "{") + 1, "}") + 1;
    return token_is(end, "else") ? end_of_compound(end) : end;
}

static const struct token *mutate_if(struct mutator *m, const struct token *first) {
    const struct token *brace = token_find(first, "{");
    m->steers_barrier = source_has_barrier(&m->source, first, end_of_compound(first));
    mutate_condition(m, first + 1, brace);
    m->steers_barrier = false;
    const struct token *next = mutate_block(m, brace);
    if (!token_is(next, "else")) return next;
    return token_is(next + 1, "if") ? mutate_if(m, next + 1) : mutate_block(m, next + 1);
}

static const struct token *mutate_loop(struct mutator *m, const struct token *first) {
    const struct token *brace = token_find(first, "{");
    const bool has_barrier = source_has_barrier(&m->source, first, end_of_compound(first));
    m->steers_barrier = has_barrier;
    const unsigned site = add_site(m, first, brace, "ends after one turn");
    text_print(before(m, first), "var turns%u = 0u; ", site);
    mutate_expression(m, first, brace);
    m->steers_barrier = false;
    text_print(after(m, brace), " turns%u++; if gives_up(%u, turns%u, %s) { break; }", site, site,
               site, has_barrier ? "true" : "false");
    return mutate_block(m, brace);
}

static const struct token *mutate_switch(struct mutator *m, const struct token *first) {
    const struct token *next = token_find(first, "{") + 1;
    while (!token_is(next, "}")) next = mutate_block(m, token_find(next, "{"));
    return next + 1;
}

/* Only a number has `x - x` for its zero, and only its outermost operator says that it is one. */
static void mutate_declaration(struct mutator *m, const struct token *first,
                               const struct token *last) {
    const struct token *name = first + 1;
    if (token_find(name, "+ - * ;") == last ||
        token_find(name, "< > <= >= == != && || ;") != last) {
        mutate_expression(m, name, last);
        return;
    }
    const unsigned site = add_site(m, first, last, "gives zero");
    text_print(after(m, name), "_whole");
    mutate_expression(m, name + 1, last);
    const int length = (int)name->length;
    text_print(after(m, last),
               " %.3s %.*s = select(%.*s_whole, %.*s_whole - %.*s_whole, broken(%u));", first->text,
               length, name->text, length, name->text, length, name->text, length, name->text,
               site);
}

static void mutate_return(struct mutator *m, const struct token *first, const struct token *last) {
    const struct function *function = m->function;
    text_print(before(m, first), "if broken(%u) { return %.*s(); } ",
               add_site(m, first, last, "gives zero"), span(function->type, function->body),
               function->type->text);
    mutate_expression(m, first, last);
}

/* Each of these returns the token after its statement. */
static const struct token *mutate_statement(struct mutator *m, const struct token *first) {
    if (token_is(first, "if")) return mutate_if(m, first);
    if (token_among(first, "for while loop")) return mutate_loop(m, first);
    if (token_is(first, "switch")) return mutate_switch(m, first);
    if (token_is(first, "{")) return mutate_block(m, first);

    const struct token *last = token_find(first, ";");
    if (token_is(first, "const")) return last + 1;
    if (token_among(first, "let var")) {
        mutate_declaration(m, first, last);
    } else if (source_has_barrier(&m->source, first, last)) {
        mutate_expression(m, first,
                          last); /* without its barrier it would be a race, and no mutant */
    } else if (token_is(first, "return") && m->function->type) {
        mutate_return(m, first, last);
    } else {
        text_print(before(m, first), "if !broken(%u) { ", add_site(m, first, last, "is skipped"));
        mutate_expression(m, first + 1, last);
        text_print(after(m, last), " }");
    }
    return last + 1;
}

static const struct token *mutate_block(struct mutator *m, const struct token *brace) {
    const struct token *next = brace + 1;
    while (!token_is(next, "}")) next = mutate_statement(m, next);
    return next + 1;
}

/* NOLINTEND(misc-no-recursion) */

struct mutated mutate(const char *wgsl) {
    struct mutator m = {.copied = wgsl, .sites = allocate(MOST_SITES, sizeof *m.sites)};
    source_read(&m.source, wgsl);
    for (size_t i = 0; i < m.source.function_count; i++) {
        m.function = &m.source.functions[i];
        if (token_is(m.function->name, "main"))
            text_print(after(&m, m.function->body), " mutant_enter(id.x, lane);");
        else if (m.function->is_called && !m.function->name->emitted &&
                 !token_is(m.function->name, "opaque"))
            mutate_block(&m, m.function->body);
    }
    text_print(&m.out, "%s%s", m.copied, runtime);
    source_free(&m.source);

    struct mutated mutated = {.sites = m.sites, .site_count = m.site_count};
    wmsm_error error;
    assert_ok(text_finish(&m.out, &mutated.wgsl, &error), &error);
    return mutated;
}

void mutated_free(struct mutated *mutated) {
    free(mutated->wgsl);
    free(mutated->sites);
}
