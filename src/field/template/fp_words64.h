/* Template: the target's part of fp.h in plain C, with a 64 x 64 -> 128 multiply. */
#include "field/template/fp_add.h"
#include "field/template/fp_rows.h"

static inline void fp_choose_instructions(void) {}

static inline void fp_mul(fp *r, const fp *a, const fp *b) { fp_plain_mul(r, a, b); }

static inline void fp_sqr(fp *r, const fp *a) { fp_plain_mul(r, a, a); }

static inline void fp_dot(fp *r, const fp *a, const fp *b, const fp *c, const fp *d) {
    fp_plain_dot(r, a, b, c, d);
}
