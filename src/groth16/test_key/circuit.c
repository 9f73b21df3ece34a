/* Each constraint defines the next signal as the product of two sums of earlier ones. Both sums
 * take the signal just before it, so nearly every point of the key is finite: the slowest case.
 *
 *   dense   (w_last + two more terms) (w_last + one more), with coefficients from a small set
 *   bits    (w_last - w_other)^2, their exclusive or
 *
 * One constraint in WIDE_PERIOD has a row of A with 0 to 4096 terms instead. Among bits its row of
 * B is empty, so that its product is a bit too. */
#include "groth16/test_key/circuit.h"

#include <stdlib.h>
#include <string.h>

#include "base/first_failure.h"

enum { WIDE_PERIOD = 512, WIDE_LENGTHS = 14, COEFFICIENTS = 256, ONE = 0, MINUS_ONE = 1 };

struct maker {
    struct circuit *circuit;
    const struct field *field;
    struct matrix_builder ab, c;
    field_element coefficients[COEFFICIENTS];
    field_element sums[2]; /* of the current constraint's rows */
    uint32_t constraint;
    uint64_t state;
};

/* The high half of a linear congruential generator, with Knuth's constants. */
static uint32_t next_below(struct maker *maker, uint32_t bound) {
    maker->state = maker->state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((maker->state >> 32) * bound >> 32);
}

static wmsm_status add_term(struct maker *maker, unsigned side, uint32_t signal,
                            uint32_t coefficient, wmsm_error *error) {
    const field_element *value = &maker->coefficients[coefficient];
    field_element product;
    maker->field->multiply(&product, value, maker->circuit->signals + (size_t)signal * SCALAR_WORDS,
                           1);
    maker->field->add(&maker->sums[side], &maker->sums[side], &product, 1);
    return matrix_add(&maker->ab, 2 * maker->constraint + side, signal, value, error);
}

static wmsm_status add_random_terms(struct maker *maker, unsigned side, uint32_t known,
                                    uint32_t count, wmsm_error *error) {
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t signal = next_below(maker, known);
        TRY(add_term(maker, side, signal, next_below(maker, COEFFICIENTS), error));
    }
    return WMSM_OK;
}

static wmsm_status add_rows(struct maker *maker, uint32_t known, bool bits, wmsm_error *error) {
    const bool is_wide = maker->constraint % WIDE_PERIOD == WIDE_PERIOD / 16;
    const uint32_t other = next_below(maker, known);
    if (is_wide) { /* longest first, so that a small circuit has one */
        const unsigned turn = maker->constraint / WIDE_PERIOD % WIDE_LENGTHS;
        TRY(add_random_terms(maker, 0, known, 1U << (WIDE_LENGTHS - 2) >> turn, error));
        if (bits) return WMSM_OK;
    }
    for (unsigned side = is_wide; side < 2; side++) {
        TRY(add_term(maker, side, known - 1, ONE, error));
        TRY(bits ? add_term(maker, side, other, MINUS_ONE, error)
                 : add_random_terms(maker, side, known, 2 - side, error));
    }
    return WMSM_OK;
}

static wmsm_status add_constraints(struct maker *maker, bool bits, struct control *control,
                                   wmsm_error *error) {
    static const field_element plain_one = {{1}};
    struct circuit *circuit = maker->circuit;
    for (uint32_t known = circuit->public_count + 1; known < circuit->signal_count; known++) {
        TRY(check_cancelled(control, error));
        memset(maker->sums, 0, sizeof maker->sums);
        TRY(add_rows(maker, known, bits, error));
        const field_element product = field_product(maker->field, maker->sums[0], maker->sums[1]);
        maker->field->multiply(circuit->signals + (size_t)known * SCALAR_WORDS, &product,
                               &plain_one, 1);
        TRY(matrix_add(&maker->c, maker->constraint++, known, &maker->coefficients[ONE], error));
    }
    /* As snarkjs does: w_i * 0 = 0 gives each public signal a point of its own in IC. */
    for (uint32_t signal = 0; signal <= circuit->public_count; signal++, maker->constraint++)
        TRY(add_term(maker, 0, signal, ONE, error));
    TRY(matrix_finish(&maker->ab, 2 * circuit->domain, &circuit->ab, error));
    return matrix_finish(&maker->c, circuit->domain, &circuit->c, error);
}

wmsm_status circuit_create(struct circuit *circuit, const struct group *g1, uint32_t size,
                           wmsm_witness_kind kind, struct control *control, wmsm_error *error) {
    const struct field *field = g1->scalar_field;
    const bool bits = kind == WMSM_WITNESS_BITS;
    *circuit = (struct circuit){.g1 = g1,
                                .signal_count = size,
                                .public_count = CIRCUIT_PUBLIC_SIGNALS,
                                .domain = 1U << log2_up(size),
                                .signals = calloc(size, SCALAR_BYTES)};
    if (!circuit->signals) return fail_memory(error);

    struct maker maker = {.circuit = circuit, .field = field};
    maker.coefficients[ONE] = field->constants()->r_squared;
    maker.coefficients[MINUS_ONE] = field_negative(field, maker.coefficients[ONE]);
    for (unsigned i = MINUS_ONE + 1; i < COEFFICIENTS; i++)
        maker.coefficients[i] = field_inverse(field, field_from_integer(field, i));
    circuit->signals[0] = 1;
    if (bits)
        circuit->signals[2 * SCALAR_WORDS] = 1;
    else
        for (size_t i = 1; i <= CIRCUIT_PUBLIC_SIGNALS; i++)
            memcpy(circuit->signals + i * SCALAR_WORDS, &maker.coefficients[10 + i], SCALAR_BYTES);

    const wmsm_status status = add_constraints(&maker, bits, control, error);
    matrix_builder_release(&maker.ab);
    matrix_builder_release(&maker.c);
    return status;
}

void circuit_release(struct circuit *circuit) {
    matrix_release(&circuit->ab);
    matrix_release(&circuit->c);
    free(circuit->signals);
    *circuit = (struct circuit){0};
}
