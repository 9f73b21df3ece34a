/* A transform on a GPU as passes, and the tables of powers that they read. It touches no device.
 *
 * With `done` levels behind it, a pass of k levels sees an index as (block, row, column): done, k
 * and the remaining bits. The rows of one block and column are a line. The pass multiplies row r by
 * its twist, w^(f r), where f is the block bit-reversed and w has order 2^(done + k), and then
 * takes a transform of size 2^k along the line, which leaves its rows bit-reversed. So the passes
 * take natural order to bit-reversed.
 *
 * If every index is stored at its reverse, the same passes do the opposite. And if the first pass
 * loads in one way and stores in the other, the output has the order of the input. No order takes a
 * pass of its own, unless the transform is longer than a segment. */
#ifndef WMSM_NTT_PLAN_H
#define WMSM_NTT_PLAN_H

#include "field/emitter/limbs.h"
#include "ntt/ntt.h"

enum { MOST_PASSES = 8 };

/* factor ratio^e for e < 2^bits, from `first_entry` on. A long one comes in two parts: every
 * 2^low_bits-th power with the factor, and then the first 2^low_bits without. */
struct power_table {
    bool exists;
    field_element factor, ratio;
    unsigned bits, low_bits;
    uint32_t first_entry;
};

enum { TABLE_BEFORE, TABLE_TWIDDLES, TABLE_AFTER, PASS_TABLES };

struct ntt_pass {
    unsigned done, levels;
    bool across_segments; /* its rows are the segments, so it works on gathered copies */
    struct power_table tables[PASS_TABLES];
};

struct ntt_plan {
    struct transform transform;
    struct limbs limbs;
    unsigned log_segment;
    unsigned pass_count;
    struct ntt_pass passes[MOST_PASSES];
    uint32_t entries; /* of all tables */
};

/* For workgroups of `lanes`, and vectors in segments of `segment_items`: powers of two. */
wmsm_status ntt_plan_make(const struct transform *transform, wmsm_field layout, uint32_t lanes,
                          uint64_t segment_items, struct ntt_plan *plan, wmsm_error *error);

static inline bool ntt_plan_is_segmented(const struct ntt_plan *plan) {
    return plan->transform.log_count > plan->log_segment;
}

static inline uint32_t table_high_entries(const struct power_table *table) {
    return 1U << (table->bits - table->low_bits);
}

/* Writes every entry as limbs, `stride` bytes apart, into zeroed memory. */
void ntt_plan_write_tables(const struct ntt_plan *plan, void *entries, size_t stride);

/* About how many products a pass takes for each value. */
static inline double pass_products(const struct ntt_pass *pass) { return pass->levels / 2.0 + 2; }

#endif
