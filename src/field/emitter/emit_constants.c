/* A group's constants, as limbs. */
#include "base/integer.h"
#include "field/emitter/emit.h"

static void emit_limbs(struct text *out, const struct limbs *limbs, const char *name,
                       const int32_t *values) {
    text_print(out, "const %s = Fp(", name);
    for (unsigned i = 0; i < limbs->count; i++) text_print(out, "%s%d", i ? ", " : "", values[i]);
    text_print(out, ");\n");
}

/* value * 2^exponent mod p, as the residue nearest zero: its magnitude is a half. */
static void emit_element(struct text *out, const struct limbs *limbs, const natural *p,
                         const char *name, const natural *value, unsigned exponent) {
    const natural residue = natural_scale(value, (int)exponent, p);
    const natural opposite = natural_sub(p, &residue);
    const bool negative = natural_compare(&opposite, &residue) < 0;
    int32_t values[MAX_LIMBS];
    limbs_split(limbs, negative ? &opposite : &residue, negative, values);
    emit_limbs(out, limbs, name, values);
}

/* NAME_BITS and name_bit(i). A switch, since some drivers misread an indexed constant array. */
static void emit_exponent(struct text *out, const char *upper, const char *lower,
                          const natural *value) {
    const unsigned bits = natural_bits(value);
    text_print(out,
               "\nconst %s_BITS = %uu;\nfn %s_bit(i: u32) -> bool {\n"
               "    var word = 0u;\n    switch i >> 5 {\n",
               upper, bits, lower);
    for (unsigned w = 0; w < divide_up(bits, 32); w++)
        text_print(out, "        case %uu: { word = 0x%08xu; }\n", w, value->words[w]);
    text_print(out, "        default: {}\n    }\n"
                    "    return (shift_right(word, i & 31) & 1) == 1;\n}\n");
}

/* The coordinate field has 2^TWO_ADICITY * (2 * ROOT_EXPONENT + 1) + 1 elements. */
static void emit_root_exponent(struct text *out, const struct group *group) {
    const natural *p = &group->constants()->p;
    const natural size = group->degree == 2 ? natural_mul(p, p) : *p;
    unsigned two_adicity = 1;
    while (!natural_field(&size, two_adicity, 1)) two_adicity++;
    const natural exponent = natural_shift_right(&size, two_adicity + 1);
    emit_exponent(out, "ROOT_EXPONENT", "root_exponent", &exponent);
    text_print(out, "const TWO_ADICITY = %uu;\n", two_adicity);
}

void emit_constants(struct text *out, const struct group *group, const struct limbs *limbs) {
    const struct group_constants *c = group->constants();
    const unsigned radix = limbs->count * limbs->bits;
    const natural one = natural_of(1);
    text_print(out,
               "\nconst FP_BITS = %uu;\nconst FP_HALF = %ui;\nconst FP_MASK = %ui;\n"
               "const FP_QUADS = %uu;\nconst FP_INVERSE = %uu; // -1 / p mod 2^32\n"
               "const GCD_BATCHES = %uu;\nconst DEGREE = %uu;\nconst NONRESIDUE = %uu;\n",
               limbs->bits, 1U << (limbs->bits - 1), (1U << limbs->bits) - 1,
               group->element_bytes / 16, limbs->inverse, limbs->gcd_batches, group->degree,
               group->nonresidue);
    emit_limbs(out, limbs, "FP_MODULUS", limbs->modulus);
    emit_element(out, limbs, &c->p, "FP_UNIT", &one, 0);
    emit_element(out, limbs, &c->p, "FP_ONE", &one, radix);
    emit_element(out, limbs, &c->p, "FP_R_CUBED", &one, 3 * radix);
    emit_element(out, limbs, &c->p, "FP_HOST_ONE", &one, group->montgomery_bits);
    emit_element(out, limbs, &c->p, "COEFFICIENT_0", &c->coefficient[0], radix);
    emit_element(out, limbs, &c->p, "COEFFICIENT_1", &c->coefficient[1], radix);
    emit_element(out, limbs, &c->p, "ROOT_OF_UNITY_0", &c->root_of_unity[0], radix);
    emit_element(out, limbs, &c->p, "ROOT_OF_UNITY_1", &c->root_of_unity[1], radix);
    emit_root_exponent(out, group);
    emit_exponent(out, "ORDER", "order", &c->r);
}
