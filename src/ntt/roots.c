#include "ntt/roots.h"

static const char *const names[] = {"arkworks", "snarkjs", "gnark", "halo2"};

/* Each library takes g^((r - 1) / n) for its own g, which is 0 here where it lacks the field.
 * docs/ntt.md says where each states it. */
static const struct {
    const struct field *field;
    uint8_t generators[COUNT_OF(names)];
} conventions[] = {
    {&field_bn254_r, {5, 5, 5, 7}},       {&field_bls12_381_r, {7, 5, 7, 7}},
    {&field_bls12_377_r, {22, 0, 22, 0}}, {&field_pallas_p, {5, 0, 0, 5}},
    {&field_vesta_p, {5, 0, 0, 5}},
};

const char *wmsm_ntt_convention_name(wmsm_ntt_convention convention) {
    return (size_t)convention < COUNT_OF(names) ? names[convention] : NULL;
}

bool conventional_root(const struct field *field, wmsm_ntt_convention convention,
                       unsigned log_count, field_element *root) {
    for (size_t i = 0; i < COUNT_OF(conventions); i++) {
        if (conventions[i].field != field || !conventions[i].generators[convention]) continue;
        *root = field_root_of_unity(field, conventions[i].generators[convention], log_count);
        return true;
    }
    return false;
}

/* Its order is exactly n if its power n / 2 is -1. */
bool root_is_primitive(const struct field *field, field_element root, unsigned log_count) {
    const field_element one = field->constants()->one;
    if (log_count == 0) return field_equal(root, one);
    return field_equal(field_power(field, root, (uint64_t)1 << (log_count - 1)),
                       field_negative(field, one));
}
