#include "groth16/forecast.h"

#include "msm/cpu/cpu.h"
#include "ntt/forecast.h"

/* Two for each of three vectors, and about one more for the rows. */
enum { TRANSFORMS = 7 };

static uint64_t query_length(const struct proving_key *key, enum query query) {
    return query_start(key, query + 1) - query_start(key, query);
}

static double sum_cpu_ms(const struct group *group, uint64_t count, double density,
                         unsigned threads) {
    const struct msm_batch batch = {.group = group,
                                    .in_subgroup = true,
                                    .msms = &(struct msm_terms){.count = count},
                                    .count = 1};
    return cpu_forecast_ms(threads, &batch, density);
}

struct work proof_work(const struct proving_key *key, const struct query_densities *densities,
                       unsigned threads) {
    double ms = ntt_cpu_ms(key->log_domain, TRANSFORMS, threads) +
                sum_cpu_ms(key->g2, key->signal_count, densities->of[QUERY_B1], threads);
    for (enum query query = 0; query < QUERY_END; query++)
        ms += sum_cpu_ms(key->g1, query_length(key, query), densities->of[query], threads);
    const double live_terms = proof_g1_sizes(key, densities).live_terms;
    return (struct work){work_class_of(WORK_PROOF, key->g1->element_bytes, 1, live_terms), ms};
}

struct msm_sizes proof_g1_sizes(const struct proving_key *key,
                                const struct query_densities *densities) {
    struct msm_sizes sizes = {.msms = QUERY_END, .terms = (double)query_start(key, QUERY_END)};
    for (enum query query = 0; query < QUERY_END; query++)
        sizes.live_terms += (double)query_length(key, query) * densities->of[query];
    return sizes;
}

struct msm_sizes proof_g2_sizes(const struct proving_key *key,
                                const struct query_densities *densities) {
    return (struct msm_sizes){.msms = 1,
                              .terms = key->signal_count,
                              .live_terms = key->signal_count * densities->of[QUERY_B1]};
}

double quotient_gpu_ms(const struct family *family, const struct proving_key *key) {
    return router_upload_ms((double)key->signal_count * SCALAR_BYTES) +
           ntt_gpu_ms(family, key->log_domain, TRANSFORMS, 0);
}

double proof_gpu_ms(const struct family *family, const struct proving_key *key,
                    const struct query_densities *densities) {
    const struct msm_sizes g1 = proof_g1_sizes(key, densities), g2 = proof_g2_sizes(key, densities);
    return quotient_gpu_ms(family, key) + msm_gpu_ms(family, key->g1, &g1) +
           msm_gpu_ms(family, key->g2, &g2);
}
