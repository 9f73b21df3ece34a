#include "curve/registry.h"

extern const struct group group_bn254, group_bn254_g2, group_bls12_381, group_bls12_381_g2,
    group_bls12_377, group_bls12_377_g2, group_ed_bls12_377, group_grumpkin, group_pallas,
    group_vesta;

static const struct group *const groups[] = {
    &group_bn254,     &group_bn254_g2,     &group_bls12_381,    &group_bls12_381_g2,
    &group_bls12_377, &group_bls12_377_g2, &group_ed_bls12_377, &group_grumpkin,
    &group_pallas,    &group_vesta,
};

const struct group *group_find(wmsm_curve id) {
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        if (groups[i]->id != id) continue;
        groups[i]->constants();
        return groups[i];
    }
    return NULL;
}

const char *group_name(wmsm_curve id) {
    for (size_t i = 0; i < COUNT_OF(groups); i++)
        if (groups[i]->id == id) return groups[i]->name;
    return NULL;
}
