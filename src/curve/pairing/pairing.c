#include "curve/pairing/pairing.h"

extern const struct pairing pairing_bn254, pairing_bls12_381;

const struct pairing *pairing_find(wmsm_curve g1) {
    static const struct pairing *const pairings[] = {&pairing_bn254, &pairing_bls12_381};
    for (size_t i = 0; i < COUNT_OF(pairings); i++) {
        if (pairings[i]->g1 != g1) continue;
        pairings[i]->derive();
        return pairings[i];
    }
    return NULL;
}
