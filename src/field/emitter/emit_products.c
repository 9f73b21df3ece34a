/* Montgomery sums, column by column. `t` holds a column, and then its carry into the next. */
#include <stdio.h>

#include "base/integer.h"
#include "field/emitter/columns.h"
#include "field/emitter/emit.h"

struct emitter {
    struct text *out;
    const struct limbs *limbs;
    const struct sum *sum;
    bool merged;               /* shadow: one estimate serves all parts */
    bool estimated[SUM_PARTS]; /* shadow: this column has begun that estimate */
};

typedef struct {
    char chars[32];
} word;

/* A factor as i32. */
static word integer(const struct emitter *e, struct factor f) {
    word w;
    if (f.name == 'p')
        (void)snprintf(w.chars, sizeof w, "%di", e->limbs->modulus[f.index]);
    else
        (void)snprintf(w.chars, sizeof w, "%c%u", f.name, f.index);
    return w;
}

static void name_limbs(const struct emitter *e) {
    const struct sum *sum = e->sum;
    for (unsigned operand = 0; operand < (sum->square ? 1 : 2 * sum->products); operand++) {
        const char name = "abcd"[operand];
        text_print(e->out, "   ");
        if (sum->short_b && operand % 2) {
            text_print(e->out, " let %c0 = %c;", name, name);
        } else {
            for (unsigned i = 0; i < e->limbs->count; i++)
                text_print(e->out, " let %c%u = %c[%u];", name, i, name, i);
        }
        text_print(e->out, "\n");
    }
}

static void add_term(struct emitter *e, const struct term *term) {
    const word x = integer(e, term->x);
    const word y = integer(e, term->y);
    const char *twice = term->doubled ? "2 * " : "";
    if (e->limbs->layout == WMSM_FIELD_WIDE) {
        text_print(e->out, "    t += u64(i64(%s%s) * i64(%s));\n", twice, x.chars, y.chars);
        return;
    }
    text_print(e->out, "    t += u32(%s%s) * u32(%s);", twice, x.chars, y.chars);
    if (e->limbs->layout == WMSM_FIELD_SHADOW) {
        const unsigned part = e->merged ? 0 : term->part;
        if (e->estimated[part])
            text_print(e->out, " f%u = fma(%sf32(%s), f32(%s), f%u);", part, twice, x.chars,
                       y.chars, part);
        else
            text_print(e->out, " f%u = %sf32(%s) * f32(%s);", part, twice, x.chars, y.chars);
        e->estimated[part] = true;
    }
    text_print(e->out, "\n");
}

/* The limb of m that clears the low bits of the column. */
static void find_quotient(const struct emitter *e, unsigned k) {
    const unsigned spare = 32 - e->limbs->bits;
    text_print(e->out, "    let m%u = i32(u32(t) * %uu) >> %u;\n", k, e->limbs->inverse << spare,
               spare);
}

static void carry_out(struct emitter *e) {
    const unsigned bits = e->limbs->bits;
    if (e->limbs->layout == WMSM_FIELD_WIDE) {
        text_print(e->out, "    t = u64(i64(t) >> %u);\n", bits);
    } else if (e->limbs->layout == WMSM_FIELD_NARROW) {
        text_print(e->out, "    t = u32(i32(t) >> %u);\n", bits);
    } else {
        /* The estimates give most of the carry; what they leave fits the exact low 32 bits. */
        text_print(e->out, "    h = u32(0i");
        for (unsigned part = 0; part < SUM_PARTS; part++) {
            if (e->estimated[part]) text_print(e->out, " + i32(f%u * 0x1p-%uf)", part, bits);
            e->estimated[part] = false;
        }
        text_print(e->out, "); t = h + u32(i32(t - (h << %u)) >> %u);\n", bits, bits);
    }
}

/* The column holds an extra half of the radix, so its low bits less that half are a signed limb. */
static void take_limb(const struct emitter *e, unsigned i) {
    const uint32_t half = 1U << (e->limbs->bits - 1);
    text_print(e->out, "    let r%u = i32(u32(t) & %uu) - %u;\n", i, 2 * half - 1, half);
}

static void schoolbook_column(struct emitter *e, unsigned k) {
    const unsigned first_result = sum_first_result(e->limbs, e->sum);
    struct term terms[MAX_TERMS];
    const unsigned count = column_terms(e->limbs, e->sum, k, terms);
    for (unsigned i = 0; i < count; i++) {
        if (terms[i].x.name == 'm' && terms[i].x.index == k) find_quotient(e, k);
        add_term(e, &terms[i]);
    }
    if (k >= first_result) {
        text_print(e->out, "    t += %u;\n", 1U << (e->limbs->bits - 1));
        take_limb(e, k - first_result);
    }
}

/* Karatsuba's identity trades multiplications for subtractions, which cost a third as much:
 *     X[i] Y[j] + X[j] Y[i] = (X[i] - X[j]) (Y[j] - Y[i]) + X[i] Y[i] + X[j] Y[j].
 * X[i] is a block of limbs, so that each difference serves several products. Limb 0 is in no block,
 * since its partner m[k] is not known in time. */
static unsigned block_limbs(const struct limbs *limbs) {
    unsigned block = 3; /* longer ones add more multiplications than they spare subtractions */
    while ((limbs->count - 1) % block) block--;
    return block;
}

/* x[i] - x[j] as i32. */
static word difference(const struct emitter *e, char x, unsigned i, unsigned j) {
    word w;
    if (x == 'p')
        (void)snprintf(w.chars, sizeof w, "%di", e->limbs->modulus[i] - e->limbs->modulus[j]);
    else
        (void)snprintf(w.chars, sizeof w, "%c%u - %c%u", x, i, x, j);
    return w;
}

static void add_product(const struct emitter *e, const char *target, word x, word y) {
    text_print(e->out, "    %s += u64(i64(%s) * i64(%s));\n", target, x.chars, y.chars);
}

/* Adds to `diagonal` column k of the sum of all X[i] Y[i], each in the place of X[i] Y[0]. */
static void add_diagonal(const struct emitter *e, char x, char y, unsigned k) {
    const unsigned block = block_limbs(e->limbs);
    for (unsigned i = 1; i < MIN(k, e->limbs->count); i++)
        if (k - i <= block)
            add_product(e, "diagonal", integer(e, (struct factor){x, i}),
                        integer(e, (struct factor){y, k - 1 - (i - 1) % block}));
}

/* Adds the rest of column k of x y, but for x[k] y[0]. The newest limbs of m come last, so that the
 * others need not wait for them. */
static void add_off_diagonal(const struct emitter *e, char x, char y, unsigned k) {
    const unsigned n = e->limbs->count;
    const unsigned block = block_limbs(e->limbs);
    if (k > 0 && k < n)
        add_product(e, "t", integer(e, (struct factor){x, 0}), integer(e, (struct factor){y, k}));
    for (unsigned i = k < n ? 1 : k - n + 1; i < MIN(k, n); i++) {
        const unsigned j = k - i;
        const unsigned x_block = (i - 1) / block, y_block = (j - 1) / block;
        if (x_block <= y_block) continue;
        const unsigned apart = (x_block - y_block) * block;
        add_product(e, "t", difference(e, x, i, i - apart), difference(e, y, j, j + apart));
    }
}

/* A column needs the X[i] Y[i] of a range of i: `diagonal` sums them as the range grows, and its
 * earlier values take them out as it shrinks. Sums wrap on the way; the column's true value is the
 * proven one. */
static void karatsuba_column(struct emitter *e, unsigned k) {
    const unsigned n = e->limbs->count;
    const unsigned block = block_limbs(e->limbs);
    const unsigned products = e->sum->square ? 0 : e->sum->products;

    if (k > 0) text_print(e->out, "    diagonal = diagonal%u;\n", k - MIN(k, block));
    if (k >= n && k < n + block)
        text_print(e->out, "    diagonal += %u;\n", 1U << (e->limbs->bits - 1));
    for (unsigned i = k < n ? 0 : k - n + 1; 2 * i <= k && e->sum->square; i++)
        add_term(e, &(struct term){{'a', i}, {'a', k - i}, 2 * i < k, 0});
    for (unsigned part = 0; part < products; part++) {
        const char x = "ac"[part], y = "bd"[part];
        add_diagonal(e, x, y, k);
        add_off_diagonal(e, x, y, k);
        if (k < n) add_term(e, &(struct term){{x, k}, {y, 0}, false, part});
    }
    add_diagonal(e, 'm', 'p', k);
    add_off_diagonal(e, 'm', 'p', k);
    text_print(e->out, "    let diagonal%u = diagonal;\n", k);

    if (k >= n) {
        text_print(e->out, "    t += diagonal - diagonal%u;\n", k - n + 1);
        take_limb(e, k - n);
        return;
    }
    text_print(e->out, "    t += diagonal;\n");
    find_quotient(e, k);
    add_term(e, &(struct term){{'m', k}, {'p', 0}, false, 2});
}

static void emit_sum(struct text *out, const struct limbs *limbs, const struct sum *sum) {
    struct emitter e = {out, limbs, sum, sum_is_exact(limbs, sum, true), {false}};
    const bool wide = limbs->layout == WMSM_FIELD_WIDE;
    const bool karatsuba = wide && !sum->short_b; /* a subtraction is cheaper only than these */
    const char *b = sum->short_b ? "i32" : "Fp";

    text_print(out, "\nfn %s(a: Fp", sum->name);
    if (!sum->square) text_print(out, ", b: %s", b);
    if (sum->products == 2) text_print(out, ", c: Fp, d: %s", b);
    text_print(out, ") -> Fp {\n");
    name_limbs(&e);
    text_print(out, "    var t = %s;\n", wide ? "0lu" : "0u");
    if (karatsuba) text_print(out, "    var diagonal = 0lu;\n");
    if (limbs->layout == WMSM_FIELD_SHADOW)
        text_print(out, "    var h = 0u; var f0 = 0f; var f1 = 0f; var f2 = 0f;\n");

    for (unsigned k = 0; k < sum_columns(limbs, sum); k++) {
        (karatsuba ? karatsuba_column : schoolbook_column)(&e, k);
        carry_out(&e);
    }
    text_print(out, "    return Fp(");
    for (unsigned i = 0; i + 1 < limbs->count; i++) text_print(out, "r%u, ", i);
    text_print(out, "i32(t));\n}\n");
}

void emit_products(struct text *out, const struct limbs *limbs) {
    for (const struct sum *sum = montgomery_sums; sum->name; sum++) emit_sum(out, limbs, sum);
}
