#include "field/emitter/limbs.h"

#include "base/error.h"
#include "base/integer.h"
#include "field/emitter/columns.h"

enum { NARROW_BITS = 13 };

/* A sum of two limbs and a carry must fit i32; a shadow limb must be exact in f32. */
static unsigned widest_limb(wmsm_field layout) {
    return layout == WMSM_FIELD_WIDE ? 30 : layout == WMSM_FIELD_SHADOW ? 24 : NARROW_BITS;
}

/* A Montgomery sum S comes out as |S| / R + p / 2 or less, so R above 2 |S| / p gives magnitude 1.
 */
static unsigned radix_bits(const struct field *field, unsigned products) {
    const natural factor = natural_of((uint64_t)2 * PRODUCT_BUDGET * products + 1);
    const natural least = natural_mul(&field->constants()->p, &factor);
    return natural_bits(&least);
}

static uint32_t negative_inverse(uint32_t odd) {
    uint32_t inverse = odd; /* right to 3 bits; each Newton step doubles that */
    for (int step = 0; step < 4; step++) inverse *= 2 - odd * inverse;
    return 0 - inverse;
}

void limbs_split(const struct limbs *limbs, const natural *value, bool negate,
                 int32_t out[MAX_LIMBS]) {
    int64_t carry = 0;
    for (unsigned i = 0; i < limbs->count; i++) {
        const int64_t limb = natural_field(value, i * limbs->bits, limbs->bits) + carry;
        carry = i + 1 < limbs->count && limb >> (limbs->bits - 1);
        const int64_t balanced = limb - (carry << limbs->bits);
        out[i] = (int32_t)(negate ? -balanced : balanced);
    }
}

static const struct sum *first_inexact_sum(const struct limbs *limbs) {
    struct column_plan plans[MAX_COLUMNS];
    for (const struct sum *sum = montgomery_sums; sum->name; sum++)
        if (!sum_is_exact(limbs, sum, plans)) return sum;
    return NULL;
}

wmsm_status limbs_prove(const struct field *field, wmsm_field layout, unsigned products,
                        unsigned count, unsigned bits, struct limbs *limbs, wmsm_error *error) {
    if (count < 2 || count > MAX_LIMBS || bits < NARROW_BITS || bits > widest_limb(layout))
        return fail(error, WMSM_ERROR_LIMIT, "%u limbs of %u bits are no shape of this layout",
                    count, bits);
    if (count * bits < radix_bits(field, products))
        return fail(error, WMSM_ERROR_LIMIT, "%u limbs of %u bits leave %s no room for lazy sums",
                    count, bits, field->name);

    const natural *p = &field->constants()->p;
    const natural magnitude = natural_of(MAX_MAGNITUDE);
    const natural largest = natural_mul(p, &magnitude);
    /* Bernstein and Yang, "Fast constant-time gcd computation", theorem 11.2. */
    const unsigned division_steps = (49 * (natural_bits(p) + 1) + 80) / 17;
    *limbs = (struct limbs){
        .field = field,
        .layout = layout,
        .count = count,
        .bits = bits,
        .inverse = negative_inverse(p->words[0]),
        .top_limb = (uint64_t)natural_field(&largest, (count - 1) * bits, 32) + 2,
        .gcd_batches = (unsigned)divide_up(division_steps, bits),
    };
    limbs_split(limbs, p, false, limbs->modulus);

    /* Each batch adds up to a half to the magnitude of the cofactor. */
    if (limbs->gcd_batches / 2 + 2 > MAX_MAGNITUDE)
        return fail(error, WMSM_ERROR_LIMIT, "an inversion outgrows %u limbs of %u bits", count,
                    bits);
    const struct sum *inexact = first_inexact_sum(limbs);
    if (inexact)
        return fail(error, WMSM_ERROR_LIMIT, "a column of %s can overflow %u limbs of %u bits",
                    inexact->name, count, bits);

    /* Only `wide` has bits to spare. Karatsuba's differences of loose limbs must fit i32 too. */
    limbs->loose = layout == WMSM_FIELD_WIDE && bits < widest_limb(layout);
    if (limbs->loose && first_inexact_sum(limbs)) limbs->loose = false;
    return WMSM_OK;
}

wmsm_status limbs_choose(const struct field *field, wmsm_field layout, unsigned products,
                         struct limbs *limbs, wmsm_error *error) {
    const unsigned needed = radix_bits(field, products);
    for (unsigned count = MAX(2, (unsigned)divide_up(needed, widest_limb(layout)));; count++) {
        const unsigned bits = MAX(NARROW_BITS, (unsigned)divide_up(needed, count));
        if (count >= MAX_LIMBS)
            return limbs_prove(field, layout, products, count, bits, limbs, error);
        if (limbs_prove(field, layout, products, count, bits, limbs, NULL) == WMSM_OK)
            return WMSM_OK;
    }
}
