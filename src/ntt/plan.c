#include "ntt/plan.h"

#include <inttypes.h>
#include <string.h>

#include "base/error.h"

/* A table in one part spares a product for each value, but the host has to make it, and the GPU's
 * cache to hold it. */
static unsigned most_whole_bits(unsigned log_count) {
    return log_count < 16 ? 10 : MIN(log_count - 6, 16);
}

static struct power_table add_table(struct ntt_plan *plan, field_element factor,
                                    field_element ratio, unsigned bits) {
    const bool whole = bits <= most_whole_bits(plan->transform.log_count);
    const struct power_table table = {true,         factor, ratio, bits, whole ? 0 : bits / 2,
                                      plan->entries};
    plan->entries += table_high_entries(&table) + (whole ? 0 : 1U << table.low_bits);
    return table;
}

static field_element root_of_order(const struct transform *transform, unsigned log_order) {
    return field_power(transform->field, transform->root,
                       (uint64_t)1 << (transform->log_count - log_order));
}

static void add_tables(struct ntt_plan *plan) {
    const struct transform *transform = &plan->transform;
    const struct field *field = transform->field;
    const field_element one = field->constants()->one;
    /* Each pass divides by 2^bits as it stores. The first table that scales makes up for all. */
    field_element factor =
        field_product(field, transform->factor,
                      field_power_of_two(field, (int)(plan->limbs.bits * plan->pass_count)));
    for (unsigned i = 0; i < plan->pass_count; i++) {
        struct ntt_pass *pass = &plan->passes[i];
        const unsigned reached = pass->done + pass->levels;
        if (i > 0)
            pass->tables[TABLE_BEFORE] =
                add_table(plan, factor, root_of_order(transform, reached), reached);
        else if (plan->pass_count == 1 || !field_equal(transform->before, one))
            pass->tables[TABLE_BEFORE] =
                add_table(plan, factor, transform->before, transform->log_count);
        if (pass->tables[TABLE_BEFORE].exists) factor = one;

        if (pass->levels > 1)
            pass->tables[TABLE_TWIDDLES] =
                add_table(plan, one, root_of_order(transform, pass->levels), pass->levels - 1);
        if (i + 1 == plan->pass_count && !field_equal(transform->after, one))
            pass->tables[TABLE_AFTER] =
                add_table(plan, one, transform->after, transform->log_count);
    }
}

static void add_pass(struct ntt_plan *plan, unsigned levels, bool across_segments) {
    const struct ntt_pass *last = plan->pass_count ? &plan->passes[plan->pass_count - 1] : NULL;
    plan->passes[plan->pass_count++] =
        (struct ntt_pass){.done = last ? last->done + last->levels : 0,
                          .levels = levels,
                          .across_segments = across_segments};
}

wmsm_status ntt_plan_make(const struct transform *transform, wmsm_field layout, uint32_t lanes,
                          uint64_t segment_items, struct ntt_plan *plan, wmsm_error *error) {
    *plan = (struct ntt_plan){.transform = *transform, .log_segment = log2_up(segment_items)};
    TRY(limbs_choose(transform->field, layout, 1, &plan->limbs, error));

    const unsigned most_levels = log2_up(lanes) + 1;
    const unsigned within = MIN(transform->log_count, plan->log_segment);
    const unsigned across = transform->log_count - within;
    const unsigned passes = MAX(1, (unsigned)divide_up(within, most_levels));
    if (across > MIN(most_levels, within) || passes >= MOST_PASSES)
        return fail(error, WMSM_ERROR_LIMIT,
                    "a transform of 2^%u values is too long for workgroups of %" PRIu32
                    " lanes and bindings of %" PRIu64 " values",
                    transform->log_count, lanes, segment_items);

    /* The top bits of an address are the first levels, or the last if indices are stored reversed,
     * as they are when the output is in natural order. */
    if (across && transform->output_reversed) add_pass(plan, across, true);
    for (unsigned i = 0; i < passes; i++)
        add_pass(plan, within * (i + 1) / passes - within * i / passes, false);
    if (across && !transform->output_reversed) add_pass(plan, across, true);
    add_tables(plan);
    return WMSM_OK;
}

static void write_powers(const struct limbs *limbs, field_element first, field_element ratio,
                         uint32_t count, uint8_t *entry, size_t stride) {
    /* From the host's Montgomery form to the shader's. */
    const struct field *field = limbs->field;
    field_element power = field_product(
        field, first, field_power_of_two(field, (int)limbs_radix_bits(limbs) - SCALAR_BITS));
    for (; count > 0; count--, entry += stride) {
        const natural value = natural_from_words(power.words, SCALAR_WORDS);
        int32_t split[MAX_LIMBS];
        limbs_split(limbs, &value, false, split);
        memcpy(entry, split, limbs->count * sizeof *split);
        field->multiply(&power, &power, &ratio, 1);
    }
}

void ntt_plan_write_tables(const struct ntt_plan *plan, void *entries, size_t stride) {
    const struct field *field = plan->transform.field;
    for (const struct ntt_pass *pass = plan->passes; pass < plan->passes + plan->pass_count;
         pass++) {
        for (const struct power_table *table = pass->tables; table < pass->tables + PASS_TABLES;
             table++) {
            if (!table->exists) continue;
            uint8_t *high = (uint8_t *)entries + table->first_entry * stride;
            const uint32_t low_entries = 1U << table->low_bits;
            write_powers(&plan->limbs, table->factor, field_power(field, table->ratio, low_entries),
                         table_high_entries(table), high, stride);
            if (table->low_bits)
                write_powers(&plan->limbs, field->constants()->one, table->ratio, low_entries,
                             high + table_high_entries(table) * stride, stride);
        }
    }
}
