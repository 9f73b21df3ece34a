#include "msm/inputs.h"

#include <string.h>

#include "support/oracle_encoding.h"
#include "support/testing.h"

const char *base_shape_name(enum base_shape shape) {
    static const char *const names[BASE_SHAPES] = {
        "distinct", "equal",  "opposite", "counting", "few",
        "O first",  "O last", "mostly O", "all O",
    };
    return names[shape];
}

const char *scalar_shape_name(enum scalar_shape shape) {
    static const char *const names[SCALAR_SHAPES] = {
        "uniform",
        "full-width",
        "runs",
        "zero",
        "one",
        "equal",
        "signs",
        "single",
        "r - 1",
        "r",
        "near halves of r",
        "maximal",
        "2^k",
        "2^k - 1",
        "half digits",
        "full digits",
        "bits",
        "small",
        "witness",
        "cancelling",
    };
    return names[shape];
}

/* A point beside its logarithm. */
struct multiple {
    int32_t log;
    struct oracle_point point;
};

static struct multiple multiple_of(const struct base_set *set, int32_t log) {
    mpz_t k;
    mpz_init_set_si(k, log);
    const struct multiple multiple = {log, oracle_multiply(set->oracle, set->unit, k)};
    mpz_clear(k);
    return multiple;
}

static struct multiple multiple_add(const struct oracle *o, struct multiple a, struct multiple b) {
    return (struct multiple){a.log + b.log, oracle_add(o, a.point, b.point)};
}

/* Bases repeat after this prime, which keeps large sets cheap and their logarithms below 2^31. */
enum { PERIOD = 4093, STEPS = 8, MAX_STEP = 1 << 18 };

static bool is_infinity(enum base_shape shape, struct random *random, size_t i, size_t count) {
    return shape == BASES_ALL_INFINITY || (shape == BASES_INFINITY_FIRST && i == 0) ||
           (shape == BASES_INFINITY_LAST && i + 1 == count) ||
           (shape == BASES_MOSTLY_INFINITY && random_below(random, 3) != 0);
}

struct base_set base_set_create(const struct oracle *o, struct random *random,
                                enum base_shape shape, struct oracle_point unit, size_t count) {
    struct base_set set = {
        o, shape, unit, count, allocate(count, sizeof(int32_t)), allocate(count, o->point_bytes)};
    struct multiple steps[STEPS], small[7];
    for (size_t i = 0; i < STEPS; i++)
        steps[i] = multiple_of(&set, 1 + (int32_t)random_below(random, MAX_STEP));
    for (int32_t i = 0; i < 7; i++) small[i] = multiple_of(&set, i - 3);
    const struct multiple minus_one = small[2], zero = small[3], one = small[4];

    struct multiple walk = zero;
    for (size_t i = 0; i < count && i < PERIOD; i++) {
        switch (shape) {
        case BASES_EQUAL: walk = steps[0]; break;
        case BASES_OPPOSITE: walk = i % 2 ? minus_one : one; break;
        case BASES_COUNTING: walk = multiple_add(o, walk, one); break;
        case BASES_FEW: walk = small[random_below(random, COUNT_OF(small))]; break;
        default: walk = multiple_add(o, walk, steps[random_below(random, STEPS)]);
        }
        const struct multiple *base = is_infinity(shape, random, i, count) ? &zero : &walk;
        set.logs[i] = base->log;
        oracle_write(o, &base->point, 1, set.bytes + i * o->point_bytes);
    }
    for (size_t i = PERIOD; i < count; i++) {
        uint8_t *point = set.bytes + i * o->point_bytes;
        set.logs[i] = set.logs[i - PERIOD];
        memcpy(point, point - PERIOD * o->point_bytes, o->point_bytes);
    }
    return set;
}

void base_set_destroy(struct base_set *set) {
    free(set->logs);
    free(set->bytes);
}

/* The sum of scalar * logarithm, over the integers. */
static void weigh(mpz_t total, const struct base_set *set, struct terms terms,
                  const uint8_t *scalars) {
    mpz_t term;
    mpz_init(term);
    mpz_set_ui(total, 0);
    for (size_t i = 0; i < terms.count; i++) {
        mpz_import(term, ORACLE_SCALAR_BYTES / 8, -1, 8, -1, 0, scalars + i * ORACLE_SCALAR_BYTES);
        mpz_mul_si(term, term, set->logs[terms.offset + i]);
        mpz_add(total, total, term);
    }
    mpz_clear(term);
}

struct oracle_point expected_sum(const struct base_set *set, struct terms terms,
                                 const uint8_t *scalars) {
    mpz_t total;
    mpz_init(total);
    weigh(total, set, terms, scalars);
    const struct oracle_point sum = oracle_multiply(set->oracle, set->unit, total);
    mpz_clear(total);
    return sum;
}

/* Changes the scalar of the last finite base so that the total is a multiple of r. */
static void cancel(const struct base_set *set, struct terms terms, uint8_t *scalars) {
    size_t last = terms.count;
    while (last > 0 && set->logs[terms.offset + last - 1] == 0) last--;
    if (last-- == 0) return;

    uint8_t *scalar = scalars + last * ORACLE_SCALAR_BYTES;
    memset(scalar, 0, ORACLE_SCALAR_BYTES);
    mpz_t total, factor;
    mpz_init(total);
    weigh(total, set, terms, scalars);
    mpz_init_set_si(factor, -set->logs[terms.offset + last]);
    mpz_invert(factor, factor, set->oracle->r);
    mpz_mul(total, total, factor);
    mpz_mod(total, total, set->oracle->r);
    integer_write(total, WMSM_LITTLE_ENDIAN, scalar, ORACLE_SCALAR_BYTES);
    mpz_clears(total, factor, NULL);
}

static void set_mask(mpz_t s, size_t bits) {
    mpz_ui_pow_ui(s, 2, bits);
    mpz_sub_ui(s, s, 1);
}

/* `s` holds the scalar before this one. */
static void next_scalar(mpz_t s, const mpz_t r, struct random *random, struct terms terms, size_t i,
                        unsigned window) {
    const size_t order_bits = mpz_sizeinbase(r, 2);
    uint8_t bytes[ORACLE_SCALAR_BYTES];
    switch (terms.shape) {
    case SCALARS_FULL_WIDTH:
    case SCALARS_RUNS:
        (terms.shape == SCALARS_RUNS ? random_runs : random_bytes)(random, bytes, sizeof bytes);
        integer_read(s, WMSM_LITTLE_ENDIAN, bytes, sizeof bytes);
        break;
    case SCALARS_ZERO: mpz_set_ui(s, 0); break;
    case SCALARS_ONE: mpz_set_ui(s, 1); break;
    case SCALARS_EQUAL:
        if (i == 0) random_integer(random, s, r);
        break;
    case SCALARS_SIGNS:
        mpz_set_si(s, (long)random_below(random, 3) - 1);
        mpz_mod(s, s, r);
        break;
    case SCALARS_SINGLE:
        mpz_set_ui(s, 0);
        if (i == terms.count * 2 / 3) random_integer(random, s, r);
        break;
    case SCALARS_BELOW_R: mpz_sub_ui(s, r, 1); break;
    case SCALARS_R: mpz_set(s, r); break;
    case SCALARS_NEAR_HALVES:
        mpz_mul_ui(s, r, 1 + i % 4);
        mpz_fdiv_q_2exp(s, s, 1);
        mpz_add_ui(s, s, i % 3);
        mpz_sub_ui(s, s, 1);
        break;
    case SCALARS_MAXIMAL: set_mask(s, 256); break;
    case SCALARS_POWERS:
        mpz_ui_pow_ui(s, 2, i % 2 ? random_below(random, 256) : 255 - i % 256);
        break;
    case SCALARS_MASKS: set_mask(s, random_below(random, 257)); break;
    case SCALARS_HALF_DIGITS:
        mpz_set_ui(s, 0);
        for (size_t bit = window - 1; bit < order_bits - 2; bit += window) mpz_setbit(s, bit);
        break;
    case SCALARS_FULL_DIGITS: set_mask(s, (order_bits - 2) / window * window); break;
    case SCALARS_BITS: mpz_set_ui(s, (unsigned long)random_below(random, 2)); break;
    case SCALARS_SMALL: mpz_set_ui(s, (uint32_t)random_u64(random)); break;
    case SCALARS_WITNESS:
        mpz_set_ui(s, (unsigned long)random_below(random, i % 8 ? 2 : 256));
        if (random_below(random, 32) == 0) random_integer(random, s, r);
        break;
    default: random_integer(random, s, r);
    }
}

uint8_t *scalars_create(const struct base_set *set, struct random *random, struct terms terms,
                        unsigned window) {
    uint8_t *scalars = allocate(terms.count, ORACLE_SCALAR_BYTES);
    mpz_t s;
    mpz_init(s);
    for (size_t i = 0; i < terms.count; i++) {
        next_scalar(s, set->oracle->r, random, terms, i, window);
        integer_write(s, WMSM_LITTLE_ENDIAN, scalars + i * ORACLE_SCALAR_BYTES,
                      ORACLE_SCALAR_BYTES);
    }
    mpz_clear(s);
    if (terms.shape == SCALARS_CANCELLING) cancel(set, terms, scalars);
    return scalars;
}
