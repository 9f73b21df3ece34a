/* The function of a Montgomery sum: its head and end, around a body from products.h. */
#include "field/emitter/emit.h"
#include "field/emitter/products.h"

static void name_limbs(struct text *out, const struct limbs *limbs, const struct sum *sum) {
    const unsigned operands = sum->square ? 1 : 2 * sum->products + sum->adds_square;
    for (unsigned operand = 0; operand < operands; operand++) {
        const char name = "abcde"[operand];
        text_print(out, "   ");
        if (sum->short_b && operand % 2) {
            text_print(out, " let %c0 = %c;", name, name);
        } else {
            for (unsigned i = 0; i < limbs->count; i++)
                text_print(out, " let %c%u = %c[%u];", name, i, name, i);
        }
        text_print(out, "\n");
    }
}

bool emit_sum(struct text *out, const struct limbs *limbs, const struct sum *sum) {
    struct column_plan plans[MAX_COLUMNS];
    if (!sum_is_exact(limbs, sum, plans)) return false;
    const char *b = sum->short_b ? "i32" : "Fp";
    text_print(out, "\nfn %s(a: Fp", sum->name);
    if (!sum->square) text_print(out, ", b: %s", b);
    if (sum->products == 2) text_print(out, ", c: Fp, d: %s", b);
    if (sum->adds_square) text_print(out, ", e: Fp");
    text_print(out, ") -> Fp {\n");
    name_limbs(out, limbs, sum);

    /* Only a 64-bit product costs enough more than a subtraction for Karatsuba to pay. */
    if (limbs->layout == WMSM_FIELD_WIDE && !sum->short_b)
        emit_karatsuba(out, limbs, sum, plans);
    else
        emit_rows(out, limbs, sum, plans);

    text_print(out, "    return Fp(");
    for (unsigned i = 0; i < limbs->count; i++) text_print(out, "%sr%u", i ? ", " : "", i);
    text_print(out, ");\n}\n");
    return true;
}
