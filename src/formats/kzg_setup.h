/* Ethereum's trusted_setup.txt: the number of points of G1 and of G2, and then one compressed point
 * in hex on each line. They are the Lagrange basis in G1, the powers of tau in G2, and, in newer
 * files, the powers of tau in G1. */
#ifndef WMSM_FORMATS_KZG_SETUP_H
#define WMSM_FORMATS_KZG_SETUP_H

#include "formats/catalog.h"

/* "0x" and a point of G2. */
enum { LONGEST_KZG_WORD = 2 + 192 };

/* Zero it to start. */
struct kzg_setup {
    uint64_t offset, line_ends; /* of the text that has been parsed */
    uint8_t previous;           /* its last character */
    bool in_comment, line_has_point;
    char word[LONGEST_KZG_WORD];
    size_t word_length; /* may be more than `word` holds */

    uint64_t words; /* complete ones: the two counts, then the points */
    uint64_t g1_count, g2_count;
    uint8_t *points; /* grows as they arrive, since the counts could be false */
    size_t size, capacity;
};

/* Whether the text starts with two counts and a point. */
bool is_kzg_setup(const uint8_t *start, size_t size);

/* The sections point into `setup`. May return WMSM_PENDING, and is then called again. */
wmsm_status kzg_setup_list(struct kzg_setup *setup, struct reader *reader, struct catalog *catalog,
                           wmsm_error *error);
void kzg_setup_release(struct kzg_setup *setup);

#endif
