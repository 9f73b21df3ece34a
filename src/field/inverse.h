#ifndef WMSM_FIELD_INVERSE_H
#define WMSM_FIELD_INVERSE_H

#include <stdint.h>

/* numerator / a mod p, for an odd prime p and both below it; 0 if a is 0. Each has `words` words,
 * at most MAX_ELEMENT_WORDS, and `quotient` may be either input. Variable time. */
void modular_divide(uint64_t *quotient, const uint64_t *numerator, const uint64_t *a,
                    const uint64_t *p, unsigned words);

#endif
