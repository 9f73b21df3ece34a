/* The bulk calls of each group's two fields against GMP. */
#include <string.h>

#include "curve/registry.h"
#include "support/oracle.h"
#include "support/testing.h"

enum { COUNT = 256, WORDS = COUNT * MAX_ELEMENT_WORDS };

struct bulk_test {
    const struct field *field;
    mpz_srcptr p;
    mpz_t r_inverse, wanted, found;
};

static void read_at(const struct bulk_test *t, mpz_t value, const void *elements, size_t index) {
    const size_t bytes = t->field->element_bytes;
    mpz_import(value, bytes, -1, 1, 0, 0, (const uint8_t *)elements + index * bytes);
}

/* Long runs of ones and zeros, and p - 1; reduced unless `any`. */
static void draw(struct bulk_test *t, struct random *random, bool any, uint64_t *elements,
                 mpz_t *values) {
    const size_t words = t->field->element_bytes / 8;
    for (size_t i = 0; i < COUNT; i++) {
        random_runs(random, elements + i * words, 8 * words);
        mpz_init(values[i]);
        read_at(t, values[i], elements, i);
        if (any) continue;
        if (i % 16 == 0) mpz_set_si(values[i], -1);
        mpz_mod(values[i], values[i], t->p);
        memset(elements + i * words, 0, 8 * words);
        mpz_export(elements + i * words, NULL, -1, 8, 0, 0, values[i]);
    }
}

static void expect(struct bulk_test *t, const char *call, const void *elements, size_t index,
                   bool over_r) {
    if (over_r) mpz_mul(t->wanted, t->wanted, t->r_inverse);
    mpz_mod(t->wanted, t->wanted, t->p);
    read_at(t, t->found, elements, index);
    if (mpz_cmp(t->found, t->wanted) != 0)
        fail_test("%s: %s is wrong at %zu", t->field->name, call, index);
}

static void check_field(const struct field *field, mpz_srcptr p) {
    static uint64_t a[WORDS], b[WORDS], any[WORDS], results[4][WORDS];
    mpz_t x[COUNT], y[COUNT], z[COUNT];
    uint32_t indices[COUNT];
    struct random random = random_seeded(1);
    struct bulk_test t = {.field = field, .p = p};
    mpz_inits(t.r_inverse, t.wanted, t.found, NULL);
    mpz_setbit(t.r_inverse, 8 * field->element_bytes);
    mpz_invert(t.r_inverse, t.r_inverse, p);
    draw(&t, &random, false, a, x);
    draw(&t, &random, false, b, y);
    draw(&t, &random, true, any, z);

    field->add(results[0], a, b, COUNT);
    field->subtract(results[1], a, b, COUNT);
    field->multiply(results[2], a, b, COUNT);
    field->scale(results[3], any, b, COUNT); /* by p - 1 */
    for (size_t i = 0; i < COUNT; i++) {
        mpz_add(t.wanted, x[i], y[i]);
        expect(&t, "add", results[0], i, false);
        mpz_sub(t.wanted, x[i], y[i]);
        expect(&t, "subtract", results[1], i, false);
        mpz_mul(t.wanted, x[i], y[i]);
        expect(&t, "multiply", results[2], i, true);
        mpz_mul(t.wanted, z[i], y[0]);
        expect(&t, "scale", results[3], i, true);
    }

    mpz_set_ui(t.wanted, 0);
    for (size_t i = 0; i < COUNT; i++) {
        indices[i] = (uint32_t)random_below(&random, COUNT);
        mpz_addmul(t.wanted, x[i], y[indices[i]]);
    }
    field->dot(results[0], a, b, indices, COUNT);
    expect(&t, "dot", results[0], 0, true);

    for (size_t i = 0; i < COUNT; i++) mpz_clears(x[i], y[i], z[i], NULL);
    mpz_clears(t.r_inverse, t.wanted, t.found, NULL);
}

static void bulk_calls_match_gmp(void **state) {
    (void)state;
    for (wmsm_curve curve = WMSM_BN254; group_find(curve); curve++) {
        const struct group *group = group_find(curve);
        check_field(group->base_field, oracle_of(curve)->field.p);
        if (curve != WMSM_ED_BLS12_377) check_field(group->scalar_field, oracle_of(curve)->r);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(bulk_calls_match_gmp)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
