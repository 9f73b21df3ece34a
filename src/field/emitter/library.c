#include "field/emitter/library.h"

#include "base/embedded.h"
#include "base/error.h"
#include "field/emitter/emit.h"

static void emit_limbs(struct text *out, const struct limbs *limbs, const char *name,
                       const int32_t *values) {
    text_print(out, "const %s = Fp(", name);
    for (unsigned i = 0; i < limbs->count; i++) text_print(out, "%s%d", i ? ", " : "", values[i]);
    text_print(out, ");\n");
}

/* value * 2^exponent mod p, as the residue nearest zero: its magnitude is a half. */
static void emit_element(struct text *out, const struct limbs *limbs, const char *name,
                         const natural *value, unsigned exponent) {
    const natural *p = &limbs->field->constants()->p;
    const natural residue = natural_scale(value, (int)exponent, p);
    const natural opposite = natural_sub(p, &residue);
    const bool negative = natural_compare(&opposite, &residue) < 0;
    int32_t values[MAX_LIMBS];
    limbs_split(limbs, negative ? &opposite : &residue, negative, values);
    emit_limbs(out, limbs, name, values);
}

void field_print_element(struct text *out, const struct limbs *limbs, const char *name,
                         const natural *value) {
    emit_element(out, limbs, name, value, limbs_radix_bits(limbs));
}

static void emit_constants(struct text *out, const struct limbs *limbs) {
    const unsigned element_bytes = limbs->field->element_bytes;
    const natural one = natural_of(1);
    text_print(out,
               "\nconst FP_BITS = %uu;\nconst FP_HALF = %ui;\nconst FP_MASK = %ui;\n"
               "const FP_QUADS = %uu;\nconst FP_INVERSE = %uu; // -1 / p mod 2^32\n"
               "const GCD_BATCHES = %uu;\nconst FP_LOOSE = %s;\n",
               limbs->bits, 1U << (limbs->bits - 1), (1U << limbs->bits) - 1, element_bytes / 16,
               limbs->inverse, limbs->gcd_batches, limbs->loose ? "true" : "false");
    emit_limbs(out, limbs, "FP_MODULUS", limbs->modulus);
    emit_element(out, limbs, "FP_UNIT", &one, 0);
    emit_element(out, limbs, "FP_ONE", &one, limbs_radix_bits(limbs));
    emit_element(out, limbs, "FP_R_CUBED", &one, 3 * limbs_radix_bits(limbs));
    emit_element(out, limbs, "FP_HOST_ONE", &one, 8 * element_bytes);
}

void field_print_library(struct text *out, const struct limbs *limbs) {
    text_print(out, "\n// ---- emitted for %s: %u limbs of %u bits\n", limbs->field->name,
               limbs->count, limbs->bits);
    emit_constants(out, limbs);
    emit_linear(out, limbs);
    for (const struct sum *sum = montgomery_sums; sum->name; sum++)
        (void)emit_sum(out, limbs, sum); /* limbs_prove has proven these */
    embedded_print(out, "field/wgsl", "fp");
}

wmsm_status field_print_extras(struct text *out, const struct limbs *limbs, wmsm_error *error) {
    emit_times(out, limbs);
    if (emit_sum(out, limbs, &longest_sum)) return WMSM_OK;
    return fail(error, WMSM_ERROR_LIMIT, "a column of %s can overflow %u limbs of %u bits",
                longest_sum.name, limbs->count, limbs->bits);
}
