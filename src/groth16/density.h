/* How much work a witness makes for each MSM, judged from a sample. It steers speed only. */
#ifndef WMSM_GROTH16_DENSITY_H
#define WMSM_GROTH16_DENSITY_H

#include "groth16/key.h"

/* The share of scalar bits that are significant and meet a finite point, from 0 to about 1. B2's is
 * that of B1. */
struct query_densities {
    double of[QUERY_END];
};

/* Reads a few hundred signals at most. */
struct query_densities witness_densities(const struct proving_key *key,
                                         const struct scalar_source *witness);

#endif
