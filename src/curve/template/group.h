/* Template: a whole group. Its file defines these, then includes this header:
 *
 *   GROUP                  the name of the `const struct group` to export
 *   GROUP_ID, GROUP_NAME, GROUP_PRIME_ORDER
 *   GROUP_BASE_FIELD       a `const struct field`
 *   GROUP_SCALAR_FIELD     another, if the library has it
 *   FP_WORDS, FP_MODULUS   of the base field, whose arithmetic the group inlines: see fp.h
 *   FP2_NONRESIDUE         only if coordinates lie in Fp2
 *   GROUP_EDWARDS          only for that shape
 *   GROUP_SMALL_B          only if `small_b` is not 0
 *   definition             a static struct group_definition
 *
 * Each group is its own translation unit, so the templates are static functions with plain names.
 */
#include "base/once.h"
#include "curve/group.h"
#include "curve/template/fe.h"

extern const struct group GROUP;

/* A host point. */
typedef struct __attribute__((may_alias)) affine {
    fe x, y;
} affine;

/* Set by derive. */
static struct group_constants constants;
static fe curve_coefficient;

#ifdef GROUP_EDWARDS
#include "curve/template/edwards.h"
#else
#include "curve/template/weierstrass.h"
#include "curve/template/weierstrass_pairs.h"
#endif

_Static_assert(FP_WORDS <= MAX_ELEMENT_WORDS && sizeof(point) <= sizeof(group_point),
               "the field is wider than the library's buffers");

static void derive(void) {
    if (GROUP.scalar_field) GROUP.scalar_field->constants();
    constants.p = GROUP.base_field->constants()->p;
    constants.r = natural_from_hex(definition.order);
    for (unsigned i = 0; i < 2; i++) {
        constants.coefficient[i] = natural_from_hex(definition.coefficient[i]);
        constants.generator_x[i] = natural_from_hex(definition.generator_x[i]);
        constants.generator_y[i] = natural_from_hex(definition.generator_y[i]);
        constants.lattice[i] = natural_from_hex(definition.lattice[i]);
    }
    fe_derive(constants.root_of_unity);
    curve_coefficient = fe_from_naturals(constants.coefficient);
#ifndef GROUP_EDWARDS
    curve_derive();
#endif
}

static const struct group_constants *derived_constants(void) {
    static once_state state = ONCE_INITIAL;
    run_once(&state, derive);
    return &constants;
}

static void set_identity(group_point *a) { point_set_identity((point *)a); }

static bool import(group_point *a, const void *coordinates) {
    fp elements[4 * FE_DEGREE];
    memcpy(elements, coordinates, sizeof elements);
    for (size_t i = 0; i < COUNT_OF(elements); i++)
        if (!fp_is_reduced(&elements[i])) return false;
    memcpy(a, elements, sizeof elements);
    if (words_are_zero(a->words + 2 * sizeof(fe) / 8, sizeof(fe) / 8)) set_identity(a);
    return true;
}

static void add(group_point *a, const group_point *b) { point_add((point *)a, (const point *)b); }

static void add_operand(group_point *a, struct operand b) { point_add_operand((point *)a, b); }

static void double_times(group_point *a, unsigned times) { point_double_times((point *)a, times); }

static bool is_valid(const group_point *a) { return point_is_valid((const point *)a); }

static void to_host_point(const group_point *a, void *host_point) {
    const affine result = point_to_affine((const point *)a);
    memcpy(host_point, &result, sizeof result);
}

const struct group GROUP = {
    .id = GROUP_ID,
    .name = GROUP_NAME,
#ifdef GROUP_EDWARDS
    .shape = SHAPE_EDWARDS,
#else
    .shape = SHAPE_WEIERSTRASS,
    .endomorphism = affine_endomorphism,
#endif
    .base_field = &GROUP_BASE_FIELD,
#ifdef GROUP_SCALAR_FIELD
    .scalar_field = &GROUP_SCALAR_FIELD,
#endif
    .element_bytes = sizeof(fp),
    .degree = FE_DEGREE,
    .nonresidue = FE_NONRESIDUE,
    .prime_order = GROUP_PRIME_ORDER,
#ifdef GROUP_SMALL_B
    .small_b = GROUP_SMALL_B,
#endif
    .montgomery_bits = 64 * FP_WORDS,
    .constants = derived_constants,
    .set_identity = set_identity,
    .import = import,
    .add = add,
    .double_times = double_times,
    .is_valid = is_valid,
    .to_host_point = to_host_point,
    .decompress = affine_decompress,
    .is_on_curve = affine_is_on_curve,
    .is_in_subgroup = affine_is_in_subgroup,
    .cell_bytes = sizeof(cell),
    .add_pairs = cells_add_pairs,
    .add_operand = add_operand,
    .cells_to_host_points = cells_to_affine,
};
