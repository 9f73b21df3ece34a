/* Transforms to test with, and their answers by the textbook's recursion on GMP. It shares no code
 * and no constant with the library. Values are 32 bytes each, plain and little-endian. */
#ifndef WMSM_TESTS_NTT_TRANSFORMS_H
#define WMSM_TESTS_NTT_TRANSFORMS_H

#include "support/oracle.h"

enum { VALUE_BYTES = 32, NTT_CURVES = 5 };
extern const wmsm_curve ntt_curves[NTT_CURVES];

/* The bits of a test's form. */
enum { INVERSE = 1, INPUT_REVERSED = 2, OUTPUT_REVERSED = 4, COSET = 8, FORMS = 16 };

struct ntt_case {
    wmsm_curve curve;
    unsigned log_count, form;
    size_t batch;
    uint8_t root[VALUE_BYTES], shift[VALUE_BYTES];
};

/* With a random primitive root. The shift of a COSET is random, or one time in four -1. */
struct ntt_case case_draw(struct random *, wmsm_curve, unsigned log_count, unsigned form,
                          size_t batch);

static inline size_t case_values(const struct ntt_case *c) { return c->batch << c->log_count; }

/* Values below r for free(), with 0, 1 and r - 1 among them. */
uint8_t *values_draw(struct random *, wmsm_curve, size_t count);
void value_write(uint8_t *bytes, const mpz_t value);
void value_read(mpz_t value, const uint8_t *bytes);

/* The whole answer, for free(). Inputs count modulo r. */
uint8_t *case_answer(const struct ntt_case *, const uint8_t *input);
/* Fails the test at the first value that differs. */
void case_compare(const struct ntt_case *, const uint8_t *output, const uint8_t *answer);
/* Both of the above. */
void case_check(const struct ntt_case *, const uint8_t *input, const uint8_t *output);
/* For long transforms: checks one random value of the last one by Horner's rule. */
void case_spot_check(const struct ntt_case *, struct random *, const uint8_t *input,
                     const uint8_t *output);

#endif
