#include "field/emitter/columns.h"

#include <stdlib.h>

#include "base/integer.h"

const struct sum montgomery_sums[] = {
    {.name = "fp_mul", .products = 1},
    {.name = "fp_sqr", .products = 1, .square = true},
    {.name = "fp_mul_add", .products = 2},
    {.name = "fp_mix", .products = 2, .short_b = true},
    {.name = "fp_mix_divisible", .products = 2, .short_b = true, .divisible = true},
    {0},
};

const struct sum longest_sum = {.name = "fp_mul_add_sqr", .products = 2, .adds_square = true};

unsigned sum_first_result(const struct limbs *limbs, const struct sum *sum) {
    return sum->short_b ? 1 : limbs->count;
}

unsigned sum_columns(const struct limbs *limbs, const struct sum *sum) {
    return limbs->count + sum_first_result(limbs, sum) - 1;
}

unsigned column_terms(const struct limbs *limbs, const struct sum *sum, unsigned k,
                      struct term terms[MAX_TERMS]) {
    const unsigned first = k < limbs->count ? 0 : k - limbs->count + 1;
    const unsigned last = MIN(k, sum_first_result(limbs, sum) - 1);
    unsigned count = 0;
    for (unsigned part = 0; part < sum->products; part++) {
        for (unsigned j = first; j <= last; j++) {
            if (!sum->square)
                terms[count++] = (struct term){{"ac"[part], k - j}, {"bd"[part], j}, false, part};
            else if (j <= k - j)
                terms[count++] = (struct term){{'a', j}, {'a', k - j}, j < k - j, part};
        }
    }
    for (unsigned j = first; 2 * j <= k && sum->adds_square; j++)
        terms[count++] = (struct term){{'e', j}, {'e', k - j}, j < k - j, SQUARE_PART};
    for (unsigned j = first; j <= last && !sum->divisible; j++)
        if (limbs->modulus[k - j])
            terms[count++] = (struct term){{'m', j}, {'p', k - j}, false, QUOTIENT_PART};
    return count;
}

static uint64_t factor_bound(const struct limbs *limbs, const struct sum *sum, struct factor f) {
    const uint64_t half = (uint64_t)1 << (limbs->bits - 1);
    if (f.name == 'p') return (uint64_t)llabs(limbs->modulus[f.index]);
    if (f.name == 'm') return half;
    if (sum->short_b && (f.name == 'b' || f.name == 'd')) return 2 * half;
    return (f.index + 1 == limbs->count ? limbs->top_limb : half) << limbs->loose;
}

static uint64_t saturating_add(uint64_t a, uint64_t b) { return a + b < a ? UINT64_MAX : a + b; }

/* The most that one f32 operation errs on a result of at most this size, rounding either way. */
static uint64_t ulp(uint64_t size) { return (uint64_t)1 << (MAX(bit_length(size), 24) - 24); }

static int by_size_descending(const void *a, const void *b) {
    const uint64_t x = *(const uint64_t *)a;
    const uint64_t y = *(const uint64_t *)b;
    return (x < y) - (x > y);
}

/* The error of an f32 sum of products with these bounds. WGSL lets a device reorder the sum and
 * leave fma unfused. But however it is bracketed, its j-th smallest partial sum holds at most j + 1
 * terms, and so is no larger than the j + 1 largest together. */
static uint64_t estimate_error(uint64_t *bounds, unsigned count) {
    qsort(bounds, count, sizeof *bounds, by_size_descending);
    uint64_t error = 0;
    uint64_t partial = 0;
    for (unsigned j = 0; j < count; j++) {
        partial += bounds[j];
        error += ulp(bounds[j]);
        if (j > 0) error += ulp(partial + (partial >> 16)); /* earlier errors are below 2^-16 */
    }
    return error;
}

static uint64_t term_bound(const struct limbs *limbs, const struct sum *sum,
                           const struct term *term) {
    return factor_bound(limbs, sum, term->x) * factor_bound(limbs, sum, term->y) << term->doubled;
}

/* A size for the column itself, and one for what is summed apart from it. */
struct sizes {
    uint64_t column, apart;
};

static void add_size(struct sizes *sizes, const struct column_plan *plan, unsigned part,
                     uint64_t size) {
    uint64_t *total = part_is_apart(plan, part) ? &sizes->apart : &sizes->column;
    *total = saturating_add(*total, size);
}

static struct sizes term_bounds(const struct limbs *limbs, const struct sum *sum, unsigned k,
                                const struct column_plan *plan) {
    struct term terms[MAX_TERMS];
    struct sizes bounds = {0};
    for (unsigned i = 0, count = column_terms(limbs, sum, k, terms); i < count; i++)
        add_size(&bounds, plan, terms[i].part, term_bound(limbs, sum, &terms[i]));
    return bounds;
}

/* Chooses the shifts of a column's estimates, and returns the most that they err by together. */
static struct sizes plan_estimates(const struct limbs *limbs, const struct sum *sum, unsigned k,
                                   struct column_plan *plan) {
    struct term terms[MAX_TERMS];
    const unsigned count = column_terms(limbs, sum, k, terms);
    struct sizes errors = {0};
    for (unsigned part = 0; part < SUM_PARTS; part++) {
        uint64_t bounds[MAX_TERMS], size = 0;
        unsigned taken = 0;
        for (unsigned i = 0; i < count; i++)
            if ((plan->merged ? 0 : terms[i].part) == part)
                size += bounds[taken++] = term_bound(limbs, sum, &terms[i]);
        if (!taken) continue;
        const uint64_t summing = estimate_error(bounds, taken);
        const unsigned bits = MAX(bit_length(size + summing), limbs->bits + ESTIMATE_BITS);
        plan->shifts[part] = bits - ESTIMATE_BITS;
        add_size(&errors, plan, part, summing + ((uint64_t)1 << plan->shifts[part]));
    }
    return errors;
}

/* `others` is the carry and the rounding. The column's integer must hold them and its terms; under
 * `shadow`, them and the errors of its estimates. */
static bool column_fits(const struct limbs *limbs, const struct sum *sum, unsigned k,
                        uint64_t others, struct column_plan *plan) {
    const struct sizes held = limbs->layout == WMSM_FIELD_SHADOW
                                  ? plan_estimates(limbs, sum, k, plan)
                                  : term_bounds(limbs, sum, k, plan);
    const uint64_t most = limbs->layout == WMSM_FIELD_WIDE ? INT64_MAX : INT32_MAX;
    const uint64_t low_limb = (uint64_t)(plan->apart != 0) << limbs->bits;
    return saturating_add(held.column, others + low_limb) <= most && held.apart <= most;
}

/* Takes the cheapest plan that fits. Under `shadow` two products and m * p already fill a column,
 * so c * d goes apart along with e * e. */
static bool plan_column(const struct limbs *limbs, const struct sum *sum, unsigned k,
                        uint64_t others, struct column_plan *plan) {
    const unsigned second_product = limbs->layout == WMSM_FIELD_WIDE ? 0 : 1U << 1;
    const unsigned apart = sum->adds_square ? 1U << SQUARE_PART | second_product : 0;
    const struct column_plan cheapest_first[] = {
        {.merged = true}, {.merged = false}, {.apart = apart}};
    for (size_t i = 0; i < COUNT_OF(cheapest_first); i++) {
        *plan = cheapest_first[i];
        if (column_fits(limbs, sum, k, others, plan)) return true;
    }
    return false;
}

bool sum_is_exact(const struct limbs *limbs, const struct sum *sum,
                  struct column_plan plans[MAX_COLUMNS]) {
    const uint64_t half = (uint64_t)1 << (limbs->bits - 1); /* it rounds a limb of the result */
    uint64_t carry = 0;
    for (unsigned k = 0; k < sum_columns(limbs, sum); k++) {
        if (!plan_column(limbs, sum, k, carry + half, &plans[k])) return false;
        const struct sizes bounds = term_bounds(limbs, sum, k, &plans[k]);
        carry = ((bounds.column + bounds.apart + carry + half) >> limbs->bits) + 1;
    }
    return true;
}
