/* What a kernel comes to once a driver has inlined every call, as drivers do. */
#include "modules.h"

#include <ctype.h>
#include <string.h>

#include "support/testing.h"

enum { MOST_MULTIPLICATIONS = 16 }; /* that Mali is known to compile */
enum { MOST_FUNCTIONS = 256 };

struct function {
    const char *name, *body, *end;
    size_t name_length;
};

struct module {
    struct function functions[MOST_FUNCTIONS];
    size_t count;
};

struct weight {
    const char *name;
    unsigned weight;
};

static const struct weight multiplications[] = {
    {"fp_mul", 1}, {"fp_sqr", 1}, {"fp_mul_add", 2}, {"fp_mul_add_sqr", 3}, {0}};
static const struct weight barriers[] = {
    {"workgroupBarrier", 1}, {"storageBarrier", 1}, {"workgroupUniformLoad", 1}, {0}};

static size_t word_length(const char *text) {
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_') length++;
    return length;
}

/* Functions start in the first column, and no call stands between two of them. */
static void find_functions(const char *wgsl, struct module *module) {
    module->count = 0;
    for (const char *at = strstr(wgsl, "\nfn "); at;) {
        assert_true(module->count < MOST_FUNCTIONS);
        const char *name = at + strlen("\nfn ");
        at = strstr(name, "\nfn ");
        module->functions[module->count++] = (struct function){
            name, strchr(name, '{'), at ? at : strchr(name, '\0'), word_length(name)};
    }
}

/* NOLINTNEXTLINE(misc-no-recursion): WGSL has none, so this ends. */
static unsigned weigh(const struct module *module, const struct weight *leaves, const char *name,
                      size_t length) {
    for (const struct weight *leaf = leaves; leaf->name; leaf++)
        if (strlen(leaf->name) == length && !memcmp(leaf->name, name, length)) return leaf->weight;
    unsigned total = 0;
    for (const struct function *f = module->functions; f < module->functions + module->count; f++) {
        if (f->name_length != length || memcmp(f->name, name, length) != 0) continue;
        for (const char *at = f->body; at < f->end;) {
            const size_t word = word_length(at);
            if (word && at[word] == '(') total += weigh(module, leaves, at, word);
            at += at[0] == '/' && at[1] == '/' ? strcspn(at, "\n") : word ? word : 1;
        }
    }
    return total;
}

static unsigned inlined(const char *wgsl, const struct weight *leaves) {
    static struct module module;
    find_functions(wgsl, &module);
    return weigh(&module, leaves, "main", strlen("main"));
}

static void calls_count_once_for_each_path_to_them(void **state) {
    (void)state;
    assert_int_equal(inlined("\nfn twice() { fp_mul(fp_sqr(a), b); } // not fp_mul(a, b)"
                             "\nfn unused() { fp_mul(a, b); }"
                             "\nfn main() { twice(); if c { twice(); } fp_mul_add(a, b, c, d); }",
                             multiplications),
                     6);
}

static void check_size(const struct shader *shader, const char *name, const char *wgsl,
                       void *user) {
    (void)user;
    const unsigned count = inlined(wgsl, multiplications);
    if (count > MOST_MULTIPLICATIONS || (count > 0) != (shader->subject != NULL))
        fail_test("%s inlines %u multiplications", name, count);
    if (shader->kernel != &kernel_infos[KERNEL_COOP].kernel) return;
    assert_int_equal(inlined(wgsl, barriers) > 0, shader->options[OPTION_COOP_G] > 1);
    assert_int_equal(strstr(wgsl, "var<workgroup>") != NULL, shader->options[OPTION_COOP_G] > 1);
}

static void kernels_are_small_and_coop_alone_shares_nothing(void **state) {
    (void)state;
    check_every_module(check_size, NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(calls_count_once_for_each_path_to_them),
        cmocka_unit_test(kernels_are_small_and_coop_alone_shares_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
