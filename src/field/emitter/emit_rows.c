/* A Montgomery sum row by row. Row j adds a b[j] and m[j] p to the columns t<j>, t<j + 1>, ...,
 * which completes column j. Each limb of b and of m is then done with, so this needs fewer
 * registers than a sum column by column, and the products of a row do not wait for each other. What
 * is summed apart has the columns s<j>. */
#include <limits.h>

#include "base/integer.h"
#include "field/emitter/products.h"

/* Near 1.5 * 2^23, neighbouring f32 values are 1 apart and so are their bit patterns. Adding it
 * rounds a sum to an integer in one instruction, where i32() clamps first and is slow. */
#define ROUNDER "0x1.8p23f"
#define ROUNDER_BITS 0x4B400000U

struct rows {
    struct text *out;
    const struct limbs *limbs;
    const struct sum *sum;
    const struct column_plan *plans;
    bool begun[MAX_COLUMNS][SUM_PARTS]; /* the variable f<column>_<part> exists */
};

static expression column_name(unsigned k) {
    expression text;
    (void)snprintf(text.chars, sizeof text, "t%u", k);
    return text;
}

static void add_term(struct rows *rows, unsigned k, const struct term *term) {
    const expression x = factor_text(rows->limbs, term->x), y = factor_text(rows->limbs, term->y);
    const char *twice = term->doubled ? "2 * " : "";
    const char column = part_is_apart(&rows->plans[k], term->part) ? 's' : 't';
    if (rows->limbs->layout == WMSM_FIELD_WIDE)
        text_print(rows->out, "    t%u += u64(i64(%s%s) * i64(%s));", k, twice, x.chars, y.chars);
    else
        text_print(rows->out, "    %c%u += u32(%s%s) * u32(%s);", column, k, twice, x.chars,
                   y.chars);

    if (rows->limbs->layout == WMSM_FIELD_SHADOW) {
        const unsigned part = rows->plans[k].merged ? 0 : term->part;
        if (rows->begun[k][part])
            text_print(rows->out, " f%u_%u = fma(%sf32(%s), f32(%s), f%u_%u);", k, part, twice,
                       x.chars, y.chars, k, part);
        else
            text_print(rows->out, " var f%u_%u = %sf32(%s) * f32(%s);", k, part, twice, x.chars,
                       y.chars);
        rows->begun[k][part] = true;
    }
    text_print(rows->out, "\n");
}

/* Where b is one integer, its single row would keep every column open at once. Each limb of a makes
 * a row instead. */
static unsigned row_of(const struct sum *sum, const struct term *term) {
    if (sum->short_b) return term->x.index + term->y.index;
    return sum->square || term->part >= SQUARE_PART ? term->x.index : term->y.index;
}

static void add_row(struct rows *rows, unsigned row, unsigned part) {
    const unsigned end = MIN(row + rows->limbs->count, sum_columns(rows->limbs, rows->sum));
    for (unsigned k = row; k < end; k++) {
        struct term terms[MAX_TERMS];
        for (unsigned i = 0, count = column_terms(rows->limbs, rows->sum, k, terms); i < count; i++)
            if (terms[i].part == part && row_of(rows->sum, &terms[i]) == row)
                add_term(rows, k, &terms[i]);
    }
}

/* The estimates, times 2^shift, give most of the carry. What they miss fits the column's exact low
 * 32 bits, and gives the rest. ROUNDER_BITS shifts out of that difference by itself. */
static void carry_by_estimates(const struct rows *rows, char column, unsigned k) {
    const unsigned bits = rows->limbs->bits;
    unsigned shifts[SUM_PARTS] = {0}, shift = UINT_MAX;
    for (unsigned part = 0; part < SUM_PARTS; part++) {
        if (part_is_apart(&rows->plans[k], part) == (column == 's'))
            shifts[part] = rows->plans[k].shifts[part];
        if (shifts[part]) shift = MIN(shift, shifts[part]);
    }

    uint32_t excess = 0;
    text_print(rows->out, "    { let h = 0u");
    for (unsigned part = 0; part < SUM_PARTS; part++) {
        if (!shifts[part]) continue;
        text_print(rows->out, " + (bitcast<u32>(fma(f%u_%u, 0x1p-%uf, " ROUNDER ")) << %u)", k,
                   part, shifts[part], shifts[part] - shift);
        excess += ROUNDER_BITS << (shifts[part] - bits);
    }
    text_print(rows->out, ";\n      t%u += (h << %u) - %uu + u32(i32(%c%u - (h << %u)) >> %u); }\n",
               k + 1, shift - bits, excess, column, k, shift, bits);
}

static void carry_out(const struct rows *rows, char column, unsigned k) {
    const unsigned bits = rows->limbs->bits;
    if (rows->limbs->layout == WMSM_FIELD_WIDE)
        text_print(rows->out, "    t%u += u64(i64(t%u) >> %u);\n", k + 1, k, bits);
    else if (rows->limbs->layout == WMSM_FIELD_NARROW)
        text_print(rows->out, "    t%u += u32(i32(%c%u) >> %u);\n", k + 1, column, k, bits);
    else
        carry_by_estimates(rows, column, k);
}

void emit_rows(struct text *out, const struct limbs *limbs, const struct sum *sum,
               const struct column_plan *plans) {
    struct rows rows = {.out = out, .limbs = limbs, .sum = sum, .plans = plans};
    const unsigned first_result = sum_first_result(limbs, sum), columns = sum_columns(limbs, sum);
    for (unsigned k = 0; k <= columns; k++) {
        text_print(out, "    var t%u = %u%s;\n", k,
                   k >= first_result && k < columns ? 1U << (limbs->bits - 1) : 0,
                   limbs->layout == WMSM_FIELD_WIDE ? "lu" : "u");
        if (k < columns && plans[k].apart) text_print(out, "    var s%u = 0u;\n", k);
    }

    for (unsigned k = 0; k < columns; k++) {
        for (unsigned part = 0; part < QUOTIENT_PART; part++) add_row(&rows, k, part);
        if (plans[k].apart) {
            text_print(out, "    t%u += s%u & u32(FP_MASK);\n", k, k);
            carry_out(&rows, 's', k);
        }
        if (k < first_result && !sum->divisible) emit_quotient(out, limbs, k, column_name(k).chars);
        add_row(&rows, k, QUOTIENT_PART);
        if (k >= first_result) emit_result_limb(out, limbs, k - first_result, column_name(k).chars);
        carry_out(&rows, 't', k);
    }
    text_print(out, "    let r%u = i32(t%u);\n", limbs->count - 1, columns);
}
