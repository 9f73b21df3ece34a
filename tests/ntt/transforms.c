#include "ntt/transforms.h"

#include <string.h>

#include "support/testing.h"

const wmsm_curve ntt_curves[NTT_CURVES] = {WMSM_BN254, WMSM_BLS12_381, WMSM_BLS12_377, WMSM_PALLAS,
                                           WMSM_VESTA};

void value_write(uint8_t *bytes, const mpz_t value) {
    memset(bytes, 0, VALUE_BYTES);
    mpz_export(bytes, NULL, -1, 8, -1, 0, value);
}

void value_read(mpz_t value, const uint8_t *bytes) { mpz_import(value, 4, -1, 8, -1, 0, bytes); }

struct ntt_case case_draw(struct random *random, wmsm_curve curve, unsigned log_count,
                          unsigned form, size_t batch) {
    mpz_srcptr r = oracle_of(curve)->r;
    struct ntt_case c = {curve, log_count, form, batch, .shift = {1}};
    mpz_t value, exponent;
    mpz_inits(value, exponent, NULL);
    do random_integer(random, value, r);
    while (mpz_legendre(value, r) != -1);
    mpz_sub_ui(exponent, r, 1);
    mpz_fdiv_q_2exp(exponent, exponent, log_count);
    mpz_powm(value, value, exponent, r);
    value_write(c.root, value);
    random_integer(random, value, r);
    if (random_below(random, 4) == 0) mpz_sub_ui(value, r, 1);
    if (form & COSET) value_write(c.shift, value);
    mpz_clears(value, exponent, NULL);
    return c;
}

uint8_t *values_draw(struct random *random, wmsm_curve curve, size_t count) {
    mpz_srcptr r = oracle_of(curve)->r;
    uint8_t *values = allocate(count, VALUE_BYTES);
    mpz_t value;
    mpz_init(value);
    for (size_t i = 0; i < count; i++) {
        uint8_t *bytes = values + i * VALUE_BYTES;
        const uint64_t kind = random_below(random, 16);
        (kind == 3 ? random_runs : random_bytes)(random, bytes, VALUE_BYTES);
        value_read(value, bytes);
        if (kind < 3) mpz_set_si(value, (long)kind - 1);
        mpz_mod(value, value, r);
        value_write(bytes, value);
    }
    mpz_clear(value);
    return values;
}

static size_t place_of(const struct ntt_case *c, unsigned order, size_t index) {
    if (!(c->form & order)) return index;
    size_t place = 0;
    for (unsigned bit = 0; bit < c->log_count; bit++) place = 2 * place + (index >> bit & 1);
    return place;
}

/* out[k] = the sum of in[j stride] root^(j k), from its even and its odd terms. */
/* NOLINTNEXTLINE(misc-no-recursion) */
static void evaluate(mpz_t *out, mpz_t *in, size_t count, size_t stride, mpz_t *powers,
                     mpz_srcptr r, mpz_t term) {
    if (count == 1) {
        mpz_set(out[0], in[0]);
        return;
    }
    mpz_t *even = out, *odd = out + count / 2;
    evaluate(even, in, count / 2, 2 * stride, powers, r, term);
    evaluate(odd, in + stride, count / 2, 2 * stride, powers, r, term);
    for (size_t k = 0; k < count / 2; k++) {
        mpz_mul(term, odd[k], powers[k * stride]);
        mpz_mod(term, term, r);
        mpz_sub(odd[k], even[k], term);
        mpz_add(even[k], even[k], term);
    }
}

static void fill_powers(mpz_t *powers, size_t count, const uint8_t *ratio, bool invert,
                        mpz_srcptr r) {
    mpz_t base;
    mpz_init(base);
    value_read(base, ratio);
    if (invert) mpz_invert(base, base, r);
    mpz_set_ui(powers[0], 1);
    for (size_t i = 1; i < count; i++) {
        mpz_mul(powers[i], powers[i - 1], base);
        mpz_mod(powers[i], powers[i], r);
    }
    mpz_clear(base);
}

uint8_t *case_answer(const struct ntt_case *c, const uint8_t *input) {
    mpz_srcptr r = oracle_of(c->curve)->r;
    const size_t n = (size_t)1 << c->log_count;
    const bool inverse = c->form & INVERSE;
    uint8_t *answer = allocate(case_values(c), VALUE_BYTES);
    mpz_t *in = allocate(4 * n, sizeof *in), *out = in + n, *roots = out + n, *shifts = roots + n;
    mpz_t term, one_over_n;
    for (size_t i = 0; i < 4 * n; i++) mpz_init(in[i]);
    mpz_init(term);
    mpz_init_set_ui(one_over_n, n);
    mpz_invert(one_over_n, one_over_n, r);
    fill_powers(roots, n, c->root, inverse, r);
    fill_powers(shifts, n, c->shift, inverse, r);

    for (size_t first = 0; first < case_values(c); first += n) {
        for (size_t j = 0; j < n; j++) {
            value_read(in[j], input + (first + place_of(c, INPUT_REVERSED, j)) * VALUE_BYTES);
            mpz_mul(in[j], in[j], inverse ? one_over_n : shifts[j]);
            mpz_mod(in[j], in[j], r);
        }
        evaluate(out, in, n, 1, roots, r, term);
        for (size_t k = 0; k < n; k++) {
            if (inverse) mpz_mul(out[k], out[k], shifts[k]);
            mpz_mod(out[k], out[k], r);
            value_write(answer + (first + place_of(c, OUTPUT_REVERSED, k)) * VALUE_BYTES, out[k]);
        }
    }
    for (size_t i = 0; i < 4 * n; i++) mpz_clear(in[i]);
    mpz_clears(term, one_over_n, NULL);
    free(in);
    return answer;
}

void case_compare(const struct ntt_case *c, const uint8_t *output, const uint8_t *answer) {
    for (size_t i = 0; i < case_values(c); i++)
        if (memcmp(output + i * VALUE_BYTES, answer + i * VALUE_BYTES, VALUE_BYTES) != 0)
            fail_test("%s, %zu of 2^%u, form %u: value %zu is wrong", oracle_of(c->curve)->name,
                      c->batch, c->log_count, c->form, i);
}

void case_check(const struct ntt_case *c, const uint8_t *input, const uint8_t *output) {
    uint8_t *answer = case_answer(c, input);
    case_compare(c, output, answer);
    free(answer);
}

void case_spot_check(const struct ntt_case *c, struct random *random, const uint8_t *input,
                     const uint8_t *output) {
    mpz_srcptr r = oracle_of(c->curve)->r;
    const size_t n = (size_t)1 << c->log_count, k = random_below(random, n);
    const size_t last = (case_values(c) - n) * VALUE_BYTES;
    const bool inverse = c->form & INVERSE;
    const uint8_t *coefficients = (inverse ? output : input) + last;
    const uint8_t *values = (inverse ? input : output) + last;
    mpz_t x, sum, term;
    mpz_inits(x, sum, term, NULL);
    value_read(x, c->root);
    mpz_powm_ui(x, x, k, r);
    value_read(term, c->shift);
    mpz_mul(x, x, term);
    mpz_mod(x, x, r);
    for (size_t j = n; j-- > 0;) {
        const size_t place = place_of(c, inverse ? OUTPUT_REVERSED : INPUT_REVERSED, j);
        value_read(term, coefficients + place * VALUE_BYTES);
        mpz_addmul(term, sum, x);
        mpz_mod(sum, term, r);
    }
    const size_t place = place_of(c, inverse ? INPUT_REVERSED : OUTPUT_REVERSED, k);
    value_read(term, values + place * VALUE_BYTES);
    if (!mpz_congruent_p(sum, term, r))
        fail_test("2^%u, form %u: value %zu is not the polynomial's", c->log_count, c->form, k);
    mpz_clears(x, sum, term, NULL);
}
