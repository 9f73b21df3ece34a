/* A Montgomery sum under `wide`, column by column: `t` holds a column, and `carry` the rest of
 * the one before it.
 *
 * Karatsuba's identity trades multiplications for subtractions, which cost a third as much:
 *     X[i] Y[j] + X[j] Y[i] = (X[i] - X[j]) (Y[j] - Y[i]) + X[i] Y[i] + X[j] Y[j].
 * X[i] is a block of limbs, so that each difference serves several products. Limb 0 is in no block,
 * since its partner m[k] is not known in time. */
#include "base/integer.h"
#include "field/emitter/products.h"

struct karatsuba {
    struct text *out;
    const struct limbs *limbs;
    const struct sum *sum;
    const struct column_plan *plans;
    unsigned block; /* its limbs */
};

static unsigned block_limbs(const struct limbs *limbs) {
    unsigned block = 3; /* longer ones add more multiplications than they spare subtractions */
    while ((limbs->count - 1) % block) block--;
    return block;
}

static expression limb(const struct karatsuba *e, char x, unsigned i) {
    return factor_text(e->limbs, (struct factor){x, i});
}

/* x[i] - x[j] as i32. */
static expression difference(const struct karatsuba *e, char x, unsigned i, unsigned j) {
    expression text;
    if (x == 'p')
        (void)snprintf(text.chars, sizeof text, "%di", e->limbs->modulus[i] - e->limbs->modulus[j]);
    else
        (void)snprintf(text.chars, sizeof text, "%c%u - %c%u", x, i, x, j);
    return text;
}

static void add_product(const struct karatsuba *e, const char *target, expression x, expression y) {
    text_print(e->out, "    %s += u64(i64(%s) * i64(%s));\n", target, x.chars, y.chars);
}

/* Adds column k of x^2, which has few enough products without the identity. */
static void add_square(const struct karatsuba *e, const char *target, char x, unsigned k) {
    const unsigned n = e->limbs->count;
    for (unsigned i = k < n ? 0 : k - n + 1; 2 * i <= k; i++)
        text_print(e->out, "    %s += u64(i64(%s%c%u) * i64(%c%u));\n", target,
                   2 * i < k ? "2 * " : "", x, i, x, k - i);
}

/* Adds to `diagonal` column k of the sum of all X[i] Y[i], each in the place of X[i] Y[0]. */
static void add_diagonal(const struct karatsuba *e, char x, char y, unsigned k) {
    for (unsigned i = 1; i < MIN(k, e->limbs->count); i++)
        if (k - i <= e->block)
            add_product(e, "diagonal", limb(e, x, i), limb(e, y, k - 1 - (i - 1) % e->block));
}

/* Adds the rest of column k of x y, but for x[k] y[0]. The newest limbs of m come last, so that the
 * others need not wait for them. */
static void add_off_diagonal(const struct karatsuba *e, char x, char y, unsigned k) {
    const unsigned n = e->limbs->count;
    if (k > 0 && k < n) add_product(e, "t", limb(e, x, 0), limb(e, y, k));
    for (unsigned i = k < n ? 1 : k - n + 1; i < MIN(k, n); i++) {
        const unsigned j = k - i;
        const unsigned x_block = (i - 1) / e->block, y_block = (j - 1) / e->block;
        if (x_block <= y_block) continue;
        const unsigned apart = (x_block - y_block) * e->block;
        add_product(e, "t", difference(e, x, i, i - apart), difference(e, y, j, j + apart));
    }
}

/* A column needs the X[i] Y[i] of a range of i: `diagonal` sums them as the range grows, and its
 * earlier values take them out as it shrinks. Sums wrap on the way; the column's true value is the
 * proven one. */
static void start_column(const struct karatsuba *e, unsigned k) {
    const unsigned n = e->limbs->count;
    if (k > 0) text_print(e->out, "    diagonal = diagonal%u;\n", k - MIN(k, e->block));
    if (k >= n && k < n + e->block)
        text_print(e->out, "    diagonal += %u;\n", 1U << (e->limbs->bits - 1));
    for (unsigned part = 0; part < e->sum->products && !e->sum->square; part++)
        add_diagonal(e, "ac"[part], "bd"[part], k);
    add_diagonal(e, 'm', 'p', k);
    text_print(e->out, "    let diagonal%u = diagonal;\n", k);
    if (k < n)
        text_print(e->out, "    t = diagonal;\n");
    else
        text_print(e->out, "    t = diagonal - diagonal%u;\n", k - n + 1);
}

/* The carry comes last, so that NVIDIA's compiler makes one operation of its shift and its sum. */
static void add_column(const struct karatsuba *e, unsigned k) {
    const unsigned n = e->limbs->count;
    start_column(e, k);
    if (e->sum->square) add_square(e, "t", 'a', k);
    if (e->plans[k].apart) {
        text_print(e->out, "    square = 0;\n");
        add_square(e, "square", 'e', k);
        text_print(e->out, "    t += square & u64(FP_MASK);\n");
    } else if (e->sum->adds_square) {
        add_square(e, "t", 'e', k);
    }
    for (unsigned part = 0; part < e->sum->products && !e->sum->square; part++) {
        const char x = "ac"[part], y = "bd"[part];
        add_off_diagonal(e, x, y, k);
        if (k < n) add_product(e, "t", limb(e, x, k), limb(e, y, 0));
    }
    add_off_diagonal(e, 'm', 'p', k);
    text_print(e->out, "    t += carry;\n");

    if (k < n) {
        emit_quotient(e->out, e->limbs, k, "t");
        add_product(e, "t", limb(e, 'm', k), limb(e, 'p', 0));
    } else {
        emit_result_limb(e->out, e->limbs, k - n, "t");
    }
}

void emit_karatsuba(struct text *out, const struct limbs *limbs, const struct sum *sum,
                    const struct column_plan *plans) {
    const struct karatsuba e = {out, limbs, sum, plans, block_limbs(limbs)};
    text_print(out, "    var t = 0lu;\n    var carry = 0lu;\n    var diagonal = 0lu;\n");
    if (sum->adds_square) text_print(out, "    var square = 0lu;\n");
    for (unsigned k = 0; k < sum_columns(limbs, sum); k++) {
        add_column(&e, k);
        text_print(out, "    carry = u64(i64(t) >> %u);\n", limbs->bits);
        if (plans[k].apart) text_print(out, "    carry += u64(i64(square) >> %u);\n", limbs->bits);
    }
    text_print(out, "    let r%u = i32(carry);\n", limbs->count - 1);
}
