/* Montgomery sums, column by column. `t` holds a column, and then its carry into the next. */
#include <stdio.h>

#include "wgsl/columns.h"
#include "wgsl/emit.h"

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
    if (e->limbs->field == WMSM_FIELD_WIDE) {
        text_print(e->out, "    t += u64(i64(%s%s) * i64(%s));\n", twice, x.chars, y.chars);
        return;
    }
    text_print(e->out, "    t += u32(%s%s) * u32(%s);", twice, x.chars, y.chars);
    if (e->limbs->field == WMSM_FIELD_SHADOW) {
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
    if (e->limbs->field == WMSM_FIELD_WIDE) {
        text_print(e->out, "    t = u64(i64(t) >> %u);\n", bits);
    } else if (e->limbs->field == WMSM_FIELD_NARROW) {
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

/* The same column with half the multiplications, by Karatsuba's identity
 *     x[i] y[j] + x[j] y[i] = (x[i] - x[j]) (y[j] - y[i]) + x[i] y[i] + x[j] y[j].
 * A column then needs the x[i] y[i] of a range of i: `diagonal` sums them as the range grows, and
 * its earlier values take them out as it shrinks. m[0] stays outside, since its partner m[k] is not
 * known in time. Sums wrap on the way; the column's true value is the proven one. */
static void karatsuba_column(struct emitter *e, unsigned k) {
    const unsigned n = e->limbs->count;
    const int32_t *p = e->limbs->modulus;
    const unsigned first = k < n ? 0 : k - n + 1;
    const unsigned products = e->sum->square ? 0 : e->sum->products;

    for (unsigned part = 0; part < products && k < n; part++)
        text_print(e->out, "    diagonal += u64(i64(%c%u) * i64(%c%u));\n", "ac"[part], k,
                   "bd"[part], k);
    if (k == n) text_print(e->out, "    diagonal += %u;\n", 1U << (e->limbs->bits - 1));
    if (k < n)
        text_print(e->out, "    t += diagonal;\n");
    else
        text_print(e->out, "    t += diagonal - diagonal%u;\n", k - n);

    for (unsigned i = first; 2 * i <= k && e->sum->square; i++)
        add_term(e, &(struct term){{'a', i}, {'a', k - i}, 2 * i < k, 0});
    for (unsigned part = 0; part < products; part++) {
        const char x = "ac"[part];
        const char y = "bd"[part];
        for (unsigned i = first; 2 * i < k; i++)
            text_print(e->out, "    t += u64(i64(%c%u - %c%u) * i64(%c%u - %c%u));\n", x, i, x,
                       k - i, y, k - i, y, i);
    }
    if (k > 0 && k < n) add_term(e, &(struct term){{'m', 0}, {'p', k}, false, 2});
    /* The newest limb of m comes last, so that the rest need not wait for it. */
    for (unsigned i = (k + 1) / 2; i-- > (first ? first : 1);)
        text_print(e->out, "    t += u64(i64(m%u - m%u) * i64(%di));\n", i, k - i, p[k - i] - p[i]);

    if (k >= n) {
        take_limb(e, k - n);
        return;
    }
    find_quotient(e, k);
    add_term(e, &(struct term){{'m', k}, {'p', 0}, false, 2});
    if (k > 0) text_print(e->out, "    diagonal += u64(i64(m%u) * i64(%di));\n", k, p[k]);
    text_print(e->out, "    let diagonal%u = diagonal;\n", k);
}

static void emit_sum(struct text *out, const struct limbs *limbs, const struct sum *sum) {
    struct emitter e = {out, limbs, sum, sum_is_exact(limbs, sum, true), {false}};
    const bool wide = limbs->field == WMSM_FIELD_WIDE;
    const bool karatsuba = wide && !sum->short_b; /* a subtraction is cheaper only than these */
    const char *b = sum->short_b ? "i32" : "Fp";

    text_print(out, "\nfn %s(a: Fp", sum->name);
    if (!sum->square) text_print(out, ", b: %s", b);
    if (sum->products == 2) text_print(out, ", c: Fp, d: %s", b);
    text_print(out, ") -> Fp {\n");
    name_limbs(&e);
    text_print(out, "    var t = %s;\n", wide ? "0lu" : "0u");
    if (karatsuba) text_print(out, "    var diagonal = 0lu;\n");
    if (limbs->field == WMSM_FIELD_SHADOW)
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
