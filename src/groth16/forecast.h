/* What a proof takes, in milliseconds, for choosing a device. */
#ifndef WMSM_GROTH16_FORECAST_H
#define WMSM_GROTH16_FORECAST_H

#include "groth16/density.h"
#include "msm/forecast.h"

/* The proof as the router wants it, on so many threads of the CPU. */
struct work proof_work(const struct proving_key *key, const struct query_densities *densities,
                       unsigned threads);

/* The MSMs in G1, and the one in G2. */
struct msm_sizes proof_g1_sizes(const struct proving_key *key,
                                const struct query_densities *densities);
struct msm_sizes proof_g2_sizes(const struct proving_key *key,
                                const struct query_densities *densities);

/* On a warm GPU of this family: all before the MSMs, and the whole proof. */
double quotient_gpu_ms(const struct family *family, const struct proving_key *key);
double proof_gpu_ms(const struct family *family, const struct proving_key *key,
                    const struct query_densities *densities);

#endif
