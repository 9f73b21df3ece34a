/* The stages of a proof that a GPU replaces: rows, quotient and sums. Each is a function over plain
 * memory, so workers that share none can divide them. */
#ifndef WMSM_GROTH16_CPU_H
#define WMSM_GROTH16_CPU_H

#include "groth16/finish.h"

/* For `count` constraints from `first` on, writes A w, B w and their product, which a valid
 * witness makes C w. `signals` are plain, and the results are in Montgomery form. */
void cpu_rows(struct pool *pool, const struct proving_key *key, const uint64_t *signals,
              uint32_t first, uint32_t count, uint64_t *a, uint64_t *b, uint64_t *c);

/* Moves `batch` such vectors, which follow each other, from the domain to its shifted twin. */
wmsm_status cpu_extend(struct pool *pool, const struct proving_key *key, uint64_t *vectors,
                       uint32_t batch, struct control *control, wmsm_error *error);

/* a = a b - c, plain. For a key of snarkjs those are the scalars of H, whose points have the
 * division by the vanishing polynomial built in. */
void cpu_join(struct pool *pool, const struct field *field, uint64_t *a, const uint64_t *b,
              const uint64_t *c, size_t count);

/* All of the above after the rows, for any key: the scalars of H replace the first of the three
 * vectors. */
wmsm_status cpu_quotient(struct pool *pool, const struct proving_key *key, uint64_t *vectors,
                         struct control *control, wmsm_error *error);

enum proof_sum { SUM_A, SUM_B1, SUM_B2, SUM_C, SUM_COUNT };

/* One of the sums. `scalars` are the signals and then the scalars of H, all plain. */
wmsm_status cpu_sum(struct pool *pool, const struct proving_key *key, const uint64_t *scalars,
                    enum proof_sum which, struct proof_sums *sums, struct control *control,
                    wmsm_error *error);

#endif
