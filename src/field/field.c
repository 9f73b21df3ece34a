/* What all fields share: work on single elements, through the bulk calls. */
#include "field/field.h"

#include <string.h>

#include "field/inverse.h"

static unsigned words_of(const struct field *field) { return field->element_bytes / 8; }

void field_derive(const struct field *field, const uint64_t *p, struct field_constants *constants) {
    const unsigned radix_bits = 8 * field->element_bytes;
    constants->p = natural_from_words(p, words_of(field));
    constants->two_adicity = 1;
    while (!natural_field(&constants->p, constants->two_adicity, 1)) constants->two_adicity++;

    field_element power = {{1}};
    for (unsigned doublings = 1; doublings <= 2 * radix_bits; doublings++) {
        field->add(&power, &power, &power, 1);
        if (doublings == radix_bits) constants->one = power;
    }
    constants->r_squared = power;
}

field_element field_from_natural(const struct field *field, const natural *value) {
    field_element a = {{0}};
    natural_to_words(a.words, words_of(field), value);
    field->scale(&a, &a, &field->constants()->r_squared, 1);
    return a;
}

field_element field_from_integer(const struct field *field, uint64_t value) {
    const natural integer = natural_of(value);
    return field_from_natural(field, &integer);
}

natural field_to_natural(const struct field *field, field_element a) {
    const field_element plain = field_product(field, a, (field_element){{1}});
    return natural_from_words(plain.words, words_of(field));
}

bool field_equal(field_element a, field_element b) { return memcmp(&a, &b, sizeof a) == 0; }

field_element field_negative(const struct field *field, field_element a) {
    const field_element zero = {{0}};
    field->subtract(&a, &zero, &a, 1);
    return a;
}

field_element field_product(const struct field *field, field_element a, field_element b) {
    field->multiply(&a, &a, &b, 1);
    return a;
}

field_element field_long_power(const struct field *field, field_element a,
                               const natural *exponent) {
    field_element power = field->constants()->one;
    for (unsigned bit = natural_bits(exponent); bit-- > 0;) {
        field->multiply(&power, &power, &power, 1);
        if (natural_field(exponent, bit, 1)) field->multiply(&power, &power, &a, 1);
    }
    return power;
}

field_element field_power(const struct field *field, field_element a, uint64_t exponent) {
    const natural integer = natural_of(exponent);
    return field_long_power(field, a, &integer);
}

field_element field_power_of_two(const struct field *field, int exponent) {
    const struct field_constants *constants = field->constants();
    const int radix_bits = 8 * (int)field->element_bytes;
    const field_element r_inverse = {{1}};
    field_element power = constants->one;
    for (; exponent < 0; exponent += radix_bits) power = field_product(field, power, r_inverse);
    for (; exponent >= radix_bits; exponent -= radix_bits)
        power = field_product(field, power, constants->r_squared);
    for (; exponent > 0; exponent--) field->add(&power, &power, &power, 1);
    return power;
}

field_element field_inverse(const struct field *field, field_element a) {
    const struct field_constants *constants = field->constants();
    uint64_t p[MAX_ELEMENT_WORDS];
    natural_to_words(p, words_of(field), &constants->p);
    modular_divide(a.words, constants->r_squared.words, a.words, p, words_of(field));
    return a;
}

field_element field_root_of_unity(const struct field *field, uint64_t generator,
                                  unsigned log_order) {
    const struct field_constants *constants = field->constants();
    if (log_order == 0) return constants->one;
    const natural exponent = natural_shift_right(&constants->p, log_order); /* drops p's last 1 */
    return field_long_power(field, field_from_integer(field, generator), &exponent);
}
