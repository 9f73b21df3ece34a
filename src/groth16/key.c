#include "groth16/key.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"

/* 64 additions for a multiple of delta, from 512 points. Wider tables would slow a small key's load
 * by more than they save in its proofs. */
enum { DELTA_WIDTH = 4 };

/* So that all the points of G1 stay within WMSM_MAX_COUNT. */
enum { MAX_LOG_SIZE = 29 };

/* snarkjs takes the least number that is no square, which is 5 in both fields. */
field_element snarkjs_root(const struct field *field, unsigned log_order) {
    return field_root_of_unity(field, 5, log_order);
}

wmsm_status key_check_sizes(const struct group *g1, uint64_t signal_count, uint64_t domain,
                            wmsm_error *error) {
    if (!pairing_find(g1->id))
        return fail(error, WMSM_ERROR_LIMIT, "the key is on %s; proofs need bn254 or bls12-381",
                    g1->name);
    /* The shift is a root of twice the domain's order. */
    const unsigned most = MIN(g1->scalar_field->constants()->two_adicity - 1, MAX_LOG_SIZE);
    if (domain > (uint64_t)1 << most)
        return fail(error, WMSM_ERROR_LIMIT,
                    "a domain of %" PRIu64 " constraints is past the limit of 2^%u on %s", domain,
                    most, g1->name);
    if (signal_count > 1 << MAX_LOG_SIZE)
        return fail(error, WMSM_ERROR_LIMIT, "%" PRIu64 " signals are past the limit of 2^%d",
                    signal_count, MAX_LOG_SIZE);
    return WMSM_OK;
}

wmsm_status key_init(struct proving_key *key, const struct group *g1, uint64_t signal_count,
                     uint64_t public_count, uint64_t domain, wmsm_error *error) {
    *key = (struct proving_key){.g1 = g1, .field = g1->scalar_field};
    TRY(key_check_sizes(g1, signal_count, domain, error));
    TRY(verifier_create(g1->id, public_count, &key->verifier, error));
    key->g2 = key->verifier->g2;
    key->can_verify = true;
    key->signal_count = (uint32_t)signal_count;
    key->public_count = (uint32_t)public_count;
    key->domain = (uint32_t)domain;
    key->log_domain = log2_up(domain);
    key->shift = snarkjs_root(key->field, key->log_domain + 1);
    key->root = field_product(key->field, key->shift, key->shift);
    return WMSM_OK;
}

static uint64_t g1_bytes(const struct proving_key *key) {
    return query_start(key, QUERY_END) * group_host_point_bytes(key->g1);
}

static uint64_t b2_bytes(const struct proving_key *key) {
    return (uint64_t)key->signal_count * group_host_point_bytes(key->g2);
}

wmsm_status key_allocate_points(struct proving_key *key, wmsm_error *error) {
    const uint64_t bytes = g1_bytes(key) + b2_bytes(key);
    if (bytes == (size_t)bytes) {
        key->g1_points = malloc((size_t)g1_bytes(key));
        key->b2_points = malloc((size_t)b2_bytes(key));
    }
    if (key->g1_points && key->b2_points) return WMSM_OK;
    return fail(error, WMSM_ERROR_MEMORY,
                "out of host memory for the key's %" PRIu64 " MiB of points",
                divide_up(bytes, 1 << 20));
}

/* Before its first contribution, a key of snarkjs has gamma = delta. */
static bool is_unsafe(const struct proving_key *key) {
    const natural test_delta = natural_of(TEST_KEY_DELTA);
    uint64_t point[MAX_POINT_WORDS];
    group_point product;
    group_generator(key->g1, point);
    group_multiply(key->g1, &product, point, &test_delta);
    key->g1->to_host_point(&product, point);
    return memcmp(point, key->delta1, group_host_point_bytes(key->g1)) == 0 ||
           memcmp(key->verifier->gamma, key->verifier->delta, group_host_point_bytes(key->g2)) == 0;
}

wmsm_status key_prepare(struct proving_key *key, struct pool *pool, wmsm_error *error) {
    /* It would leave proofs without their blinding. */
    if (group_is_infinity(key->g1, key->delta1))
        return fail(error, WMSM_ERROR_POINT, "delta in G1: is at infinity");
    TRY(key->can_verify ? verifier_prepare(key->verifier, error)
                        : verifier_prepare_partly(key->verifier, error));
    key->is_unsafe = is_unsafe(key);
    TRY(fixed_base_create(&key->delta1_multiples, pool, key->g1, key->delta1, DELTA_WIDTH, error));
    return fixed_base_create(&key->delta2_multiples, pool, key->g2, key->verifier->delta,
                             DELTA_WIDTH, error);
}

void key_release(struct proving_key *key) {
    matrix_release(&key->matrix);
    free(key->g1_points);
    free(key->b2_points);
    free(key->verifier);
    fixed_base_release(&key->delta1_multiples);
    fixed_base_release(&key->delta2_multiples);
    *key = (struct proving_key){0};
}

/* The divisor, x^domain - 1, is -2 at each of those points. */
struct transform key_coefficient_transform(const struct proving_key *key) {
    const struct field *field = key->field;
    struct transform transform = transform_of(&(struct ntt){.field = field,
                                                            .log_count = key->log_domain,
                                                            .root = key->root,
                                                            .shift = key->shift,
                                                            .inverse = true});
    const field_element divisor = field_negative(field, field_from_integer(field, 2));
    transform.factor = field_product(field, transform.factor, field_inverse(field, divisor));
    return transform;
}

uint64_t key_host_bytes(const struct proving_key *key) {
    return (key->g1_points ? g1_bytes(key) + b2_bytes(key) : 0) + matrix_bytes(&key->matrix) +
           verifier_bytes(key->verifier) + fixed_base_bytes(&key->delta1_multiples) +
           fixed_base_bytes(&key->delta2_multiples);
}
