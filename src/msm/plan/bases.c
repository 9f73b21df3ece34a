#include "msm/plan/bases.h"

#include <string.h>

#include "base/integer.h"
#include "msm/plan/windows.h"

enum {
    MIB = 1 << 20,
    LOAD_CHUNK_BYTES = 4 * MIB, /* mappable memory is slow to allocate, and more gains nothing */
    NO_FILL = 256,
};

uint32_t base_bytes(const struct group *group) {
    return (group->shape == SHAPE_EDWARDS ? 3 : 2) * group->degree * group->element_bytes;
}

uint64_t segment_points(const struct group *group, const wmsm_limits *limits, uint32_t copies) {
    const uint64_t most = binding_limit(limits) / ((uint64_t)base_bytes(group) * copies);
    /* A power of two lets chunks end where segments do. With multiples a segment is one chunk. */
    const uint64_t step = (uint64_t)1 << bit_length(most >> (copies > 1 ? 5 : 1));
    return MAX(most / step, 1) * step;
}

bool bases_fit(uint64_t bytes, uint64_t budget) {
    const uint64_t room = MAX(MIN(budget / 4, (uint64_t)256 * MIB), MIB);
    return budget >= room && bytes <= budget - room;
}

/* Multiples shorten the reduction, which is a small part of a long sum. They also shorten its
 * chunks and scatter its loads, and beside anchored additions that costs more: 8 multiples of BN254
 * gain 1% at 512 MiB, and lose 2% at 1 GiB. */
bool multiples_can_pay(const struct variant *variant, uint64_t count, uint32_t copies) {
    return !variant_has_anchors(variant) ||
           count * copies * base_bytes(variant->group) <= (uint64_t)768 * MIB;
}

uint32_t load_chunk_points(const struct load_plan *plan, double additions, uint64_t budget) {
    /* The work on one point, in additions: a power or a multiple takes a step or two a bit. */
    const double bits = 8.0 * plan->variant.group->element_bytes;
    double work = 2;
    if (plan->layout.compressed) work += bits;
    if (plan->check == WMSM_CHECK_SUBGROUP) work += 2 * bits;
    if (plan->copies > 1) work += 2 * bits;
    const uint64_t by_memory = MIN(LOAD_CHUNK_BYTES, budget / 4) / plan->layout.bytes;
    return (uint32_t)MAX(MIN((double)by_memory, additions / work), 1);
}

static void decode_step(const struct load_plan *plan, uint32_t count, uint32_t first_point,
                        uint32_t first_base, struct steps *steps) {
    const struct point_layout *layout = &plan->layout;
    const struct group *group = plan->variant.group;
    const uint32_t *first = layout->offsets[layout->compressed && group->shape == SHAPE_EDWARDS];
    uint32_t tags = 0;
    for (unsigned i = 0; i < COUNT_OF(layout->tags); i++)
        tags |= (uint32_t)layout->tags[i] << 4 * i;
    struct launch launch = {
        .kernel = layout->compressed ? KERNEL_DECOMPRESS : KERNEL_DECODE,
        .stage = WMSM_STAGE_UPLOAD,
        .threads = count,
        .buffers = {BUFFER_INPUT, BUFFER_BASES},
        .params.raw_points = {.offsets = {first[0], first[1], layout->offsets[1][0],
                                          layout->offsets[1][1]},
                              .count = count,
                              .first_point = first_point,
                              .first_base = first_base,
                              .copies = plan->copies,
                              .point_bytes = layout->bytes,
                              .padding = layout->padding,
                              .big_endian = layout->big_endian,
                              .unreduced = layout->unreduced,
                              .flag_offset = layout->flag_offset,
                              .flag_mask = layout->flag_mask,
                              .flag_shift = layout->flag_shift,
                              .tags = tags,
                              .fill = layout->fill_is_infinity ? layout->fill : NO_FILL,
                              .checks_curve = plan->check != WMSM_CHECK_NONE,
                              .sign_is_parity = layout->sign_is_parity},
    };

    const natural one = natural_of(1);
    const int radix_bits = (int)(plan->limbs->count * plan->limbs->bits);
    const natural scale =
        natural_scale(&one, 2 * radix_bits - (int)layout->montgomery_bits, &group->constants()->p);
    memcpy(launch.params.raw_points.to_montgomery, scale.words, group->element_bytes);
    steps_add(steps, &launch);
}

void load_steps(const struct load_plan *plan, uint32_t count, uint32_t first_point,
                uint32_t first_base, struct steps *steps) {
    const struct group *group = plan->variant.group;
    decode_step(plan, count, first_point, first_base, steps);
    if (plan->check == WMSM_CHECK_SUBGROUP && !group->prime_order)
        steps_add(steps, &(struct launch){
                             .kernel = KERNEL_SUBGROUP,
                             .stage = WMSM_STAGE_UPLOAD,
                             .threads = count,
                             .buffers = {BUFFER_BASES},
                             .params.subgroup = {.count = count,
                                                 .first_point = first_point,
                                                 .first_base = first_base,
                                                 .copies = plan->copies},
                         });
    if (plan->copies > 1) {
        const unsigned bits = bits_per_copy(group, plan->in_subgroup, plan->copies);
        steps_add(steps, &(struct launch){
                             .kernel = KERNEL_MULTIPLES,
                             .stage = WMSM_STAGE_UPLOAD,
                             .threads = count,
                             .buffers = {BUFFER_BASES},
                             .params.multiples = {.count = count,
                                                  .first_base = first_base,
                                                  .copies = plan->copies,
                                                  .bits = bits},
                         });
    }
}
