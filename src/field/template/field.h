/* Template: a whole field. Its file defines these, then includes this header:
 *
 *   FIELD                  the name of the `const struct field` to export
 *   FIELD_NAME
 *   FP_WORDS, FP_MODULUS   see fp.h */
#include "base/once.h"
#include "field/field.h"
#include "field/template/fp.h"

extern const struct field FIELD;

static struct field_constants fp_constants;

static void fp_derive_constants(void) {
    fp_choose_instructions();
    field_derive(&FIELD, fp_modulus.words, &fp_constants);
}

static const struct field_constants *fp_derived_constants(void) {
    static once_state state = ONCE_INITIAL;
    run_once(&state, fp_derive_constants);
    return &fp_constants;
}

/* WebAssembly calls one copy of each, to keep the download short. */
#ifdef __wasm__
#define FP_SHARED NEVER_INLINE
#else
#define FP_SHARED ALWAYS_INLINE
#endif

static FP_SHARED void fp_sum(fp *r, const fp *a, const fp *b) { fp_add(r, a, b); }
static FP_SHARED void fp_difference(fp *r, const fp *a, const fp *b) { fp_sub(r, a, b); }

static void fps_add(void *r, const void *a, const void *b, size_t count) {
    for (size_t i = 0; i < count; i++) fp_sum((fp *)r + i, (const fp *)a + i, (const fp *)b + i);
}

static void fps_subtract(void *r, const void *a, const void *b, size_t count) {
    for (size_t i = 0; i < count; i++)
        fp_difference((fp *)r + i, (const fp *)a + i, (const fp *)b + i);
}

static void fps_multiply(void *r, const void *a, const void *b, size_t count) {
    for (size_t i = 0; i < count; i++) fp_mul((fp *)r + i, (const fp *)a + i, (const fp *)b + i);
}

/* Only the first operand of fp_mul has to be below p. */
static void fps_scale(void *r, const void *a, const void *factor, size_t count) {
    const fp first = *(const fp *)factor;
    for (size_t i = 0; i < count; i++) fp_mul((fp *)r + i, &first, (const fp *)a + i);
}

static void fps_dot(void *r, const void *coefficients, const void *values, const uint32_t *indices,
                    size_t count) {
    fp sum = fp_zero, product;
    for (size_t i = 0; i < count; i++) {
        fp_mul(&product, (const fp *)coefficients + i, (const fp *)values + indices[i]);
        fp_sum(&sum, &sum, &product);
    }
    *(fp *)r = sum;
}

/* The first block of a level often has the twiddle 1, which spares a product for each element of
 * the whole transform. */
static bool fp_is_first_and_one(const fp *twiddles, size_t block) {
    return block == 0 && fp_equal(twiddles, (const fp *)&fp_constants.one);
}

static void fps_split(void *values, const void *twiddles, size_t blocks, size_t half) {
    fp *x = values;
    for (size_t block = 0; block < blocks; block++, x += half) {
        const bool is_one = fp_is_first_and_one(twiddles, block);
        for (fp *y = x + half, *end = y; x < end; x++, y++) {
            fp product;
            if (is_one)
                product = *y;
            else
                fp_mul(&product, y, (const fp *)twiddles + block);
            fp_difference(y, x, &product);
            fp_sum(x, x, &product);
        }
    }
}

static void fps_join(void *values, const void *twiddles, size_t blocks, size_t half) {
    fp *x = values;
    for (size_t block = 0; block < blocks; block++, x += half) {
        const bool is_one = fp_is_first_and_one(twiddles, block);
        for (fp *y = x + half, *end = y; x < end; x++, y++) {
            fp difference;
            fp_difference(&difference, x, y);
            fp_sum(x, x, y);
            if (is_one)
                *y = difference;
            else
                fp_mul(y, &difference, (const fp *)twiddles + block);
        }
    }
}

const struct field FIELD = {
    .name = FIELD_NAME,
    .element_bytes = sizeof(fp),
    .constants = fp_derived_constants,
    .add = fps_add,
    .subtract = fps_subtract,
    .multiply = fps_multiply,
    .scale = fps_scale,
    .dot = fps_dot,
    .split = fps_split,
    .join = fps_join,
};
