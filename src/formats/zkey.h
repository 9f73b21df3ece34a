/* snarkjs's proving keys.
 *
 * To stream a Groth16 key, zero a `struct zkey`, call zkey_open, and then zkey_next until it gives
 * ZKEY_END. Either may return WMSM_PENDING, and is then called again. Sections come in the file's
 * order, which varies, and each is read once, so a key never has to be in memory as a whole. */
#ifndef WMSM_FORMATS_ZKEY_H
#define WMSM_FORMATS_ZKEY_H

#include "curve/point_layout.h"
#include "formats/container.h"

enum zkey_protocol { ZKEY_GROTH16 = 1, ZKEY_PLONK = 2, ZKEY_FFLONK = 10 };

/* The sections of a Groth16 key, by their ids. */
enum zkey_section {
    ZKEY_END = 0,
    ZKEY_IC = 3,           /* public_signals + 1 points of G1, for the verifier */
    ZKEY_COEFFICIENTS = 4, /* the non-zero entries of the matrices A and B */
    ZKEY_A = 5,            /* one point of G1 for each signal */
    ZKEY_B1 = 6,           /* one point of G1 for each signal */
    ZKEY_B2 = 7,           /* one point of G2 for each signal */
    ZKEY_C = 8,            /* one point of G1 for each signal from public_signals + 1 on */
    ZKEY_H = 9             /* `domain` points of G1 */
};

/* Points are as the file has them: see zkey_point_layout. Nothing here checks them. */
struct zkey_header {
    enum zkey_protocol protocol;
    const struct group *g1, *g2;
    uint32_t signals;        /* with signal 0, the constant 1 */
    uint32_t public_signals; /* without it; below `signals` in a Groth16 key */
    uint32_t domain;         /* a power of two in a Groth16 key */
    /* Of a Groth16 key. The digit names the group. */
    uint64_t alpha1[MAX_POINT_WORDS], beta1[MAX_POINT_WORDS], beta2[MAX_POINT_WORDS];
    uint64_t gamma2[MAX_POINT_WORDS], delta1[MAX_POINT_WORDS], delta2[MAX_POINT_WORDS];
};

/* Items first .. first + count - 1 of a section that has `total`. A section's pieces come in order,
 * and an empty section gives one empty piece. */
struct zkey_piece {
    enum zkey_section section;
    const struct group *group; /* of its points; NULL for coefficients */
    uint64_t total, first;
    size_t count;
    const uint8_t *bytes; /* packed and unaligned; valid as reader_peek says */
};

struct zkey {
    struct zkey_header header;
    uint64_t position; /* bytes of the file that have been passed, for progress */

    struct container container;
    bool opened;
    uint32_t pending_sections; /* bit i: section i has yet to be streamed */
    struct zkey_piece next;    /* its section is ZKEY_END between sections */
};

/* Reads the header of a key of any protocol. */
wmsm_status zkey_read_header(struct zkey *zkey, struct reader *reader, wmsm_error *error);

/* The same, but it refuses all but Groth16. Does nothing if the key is open. */
wmsm_status zkey_open(struct zkey *zkey, struct reader *reader, wmsm_error *error);

/* Gives the next piece: at least one item, and otherwise at most `max_bytes`. Sizes are checked
 * against the header, and coefficients as struct zkey_coefficient says. By ZKEY_END every section
 * has come. If the source's length is unknown, `total` is only a claim until the last piece. */
wmsm_status zkey_next(struct zkey *zkey, struct reader *reader, size_t max_bytes,
                      struct zkey_piece *piece, wmsm_error *error);

/* "A", "IC", "coefficients" and so on. */
const char *zkey_section_name(enum zkey_section section);

/* The group and the number of points of a section other than the coefficients. */
const struct group *zkey_section_group(const struct zkey_header *header, enum zkey_section section);
uint64_t zkey_section_points(const struct zkey_header *header, enum zkey_section section);

/* The preset "snarkjs": little-endian Montgomery coordinates, and zeros for infinity. */
wmsm_encoding zkey_encoding(const struct group *group);
struct point_layout zkey_point_layout(const struct group *group);

enum { ZKEY_COEFFICIENT_BYTES = 12 + SNARKJS_SCALAR_BYTES };

/* Entries come in no promised order, and those at the same place add up. */
struct zkey_coefficient {
    uint32_t matrix;      /* 0 for A, 1 for B */
    uint32_t row;         /* below `domain` */
    uint32_t signal;      /* below `signals` */
    const uint8_t *value; /* 32 bytes, little-endian: the entry times 2^512 mod r, below r */
};

static inline struct zkey_coefficient zkey_coefficient_at(const struct zkey_piece *piece,
                                                          size_t index) {
    const uint8_t *bytes = piece->bytes + index * ZKEY_COEFFICIENT_BYTES;
    return (struct zkey_coefficient){load_le32(bytes), load_le32(bytes + 4), load_le32(bytes + 8),
                                     bytes + 12};
}

#endif
