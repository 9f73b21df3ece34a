#include "curve/library.h"

#include "base/embedded.h"
#include "base/error.h"
#include "field/emitter/library.h"

/* The limbs of the coordinate field, with room for the sums of products that Fp2 needs. */
wmsm_status group_limbs(const struct group *group, wmsm_field layout, struct limbs *limbs,
                        wmsm_error *error) {
    return limbs_choose(group->base_field, layout, group_limb_products(group), limbs, error);
}

/* Prints the WGSL constant NAME_BITS and function name_bit(i). The function is a switch, since some
 * drivers misread an indexed constant array. */
static void print_exponent(struct text *out, const char *upper, const char *lower,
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
static void print_root_exponent(struct text *out, const struct group *group) {
    const natural *p = &group->constants()->p;
    const natural size = group->degree == 2 ? natural_mul(p, p) : *p;
    unsigned two_adicity = 1;
    while (!natural_field(&size, two_adicity, 1)) two_adicity++;
    const natural exponent = natural_shift_right(&size, two_adicity + 1);
    print_exponent(out, "ROOT_EXPONENT", "root_exponent", &exponent);
    text_print(out, "const TWO_ADICITY = %uu;\n", two_adicity);
}

static void print_constants(struct text *out, const struct group *group,
                            const struct limbs *limbs) {
    const struct group_constants *c = group->constants();
    text_print(out, "\n// ---- emitted for %s\nconst DEGREE = %uu;\nconst NONRESIDUE = %uu;\n",
               group->name, group->degree, group->nonresidue);
    field_print_element(out, limbs, "COEFFICIENT_0", &c->coefficient[0]);
    field_print_element(out, limbs, "COEFFICIENT_1", &c->coefficient[1]);
    field_print_element(out, limbs, "ROOT_OF_UNITY_0", &c->root_of_unity[0]);
    field_print_element(out, limbs, "ROOT_OF_UNITY_1", &c->root_of_unity[1]);
    const natural one = natural_of(1), half = natural_scale(&one, -1, &c->p);
    field_print_element(out, limbs, "ONE_HALF", &half);
    print_root_exponent(out, group);
    print_exponent(out, "ORDER", "order", &c->r);
}

static void print_file(struct text *out, const char *name) {
    embedded_print(out, "curve/wgsl", name);
}

static wmsm_status print_projective(struct text *out, const struct group *group,
                                    const struct limbs *limbs, wmsm_error *error) {
    TRY(field_print_extras(out, limbs, error));
    text_print(out, "\nconst SMALL_B = %di;\n", group->small_b);
    print_file(out, "projective");
    print_file(out, "anchored");
    return WMSM_OK;
}

static void print_xyzz(struct text *out, bool unrolled) {
    print_file(out, "xyzz");
    print_file(out, "xyzz_looped");
    print_file(out, unrolled ? "weierstrass_unrolled" : "weierstrass_looped");
}

wmsm_status group_print_library(struct text *out, const struct group *group,
                                const struct limbs *limbs, enum formulas formulas,
                                wmsm_error *error) {
    const bool unrolled = formulas == FORMULAS_UNROLLED;
    field_print_library(out, limbs);
    embedded_print(out, "field/wgsl", "invert");
    print_constants(out, group, limbs);
    print_file(out, group->degree == 2 ? "quadratic" : "prime");
    if (group->degree == 2) print_file(out, unrolled ? "quadratic_unrolled" : "quadratic_looped");
    print_file(out, "root");
    print_file(out, "points");
    print_file(out, group->shape == SHAPE_EDWARDS ? "edwards" : "weierstrass");
    if (formulas == FORMULAS_PROJECTIVE) return print_projective(out, group, limbs, error);
    if (group->shape == SHAPE_EDWARDS)
        print_file(out, unrolled ? "edwards_unrolled" : "edwards_looped");
    else
        print_xyzz(out, unrolled && group->degree == 1);
    return WMSM_OK;
}
