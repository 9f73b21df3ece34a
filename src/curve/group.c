#include "curve/group.h"

void group_add_host_point(const struct group *group, group_point *a, const uint64_t *host_point) {
    if (!group_is_infinity(group, host_point))
        group->add_operand(a, (struct operand){.point = host_point});
}

void group_negate_host_point(const struct group *group, uint64_t *host_point) {
    static const uint64_t zero[2 * MAX_ELEMENT_WORDS];
    uint64_t *y = host_point + group->degree * group->element_bytes / 8;
    group->base_field->subtract(y, zero, y, group->degree);
}

void group_generator(const struct group *group, uint64_t *host_point) {
    const struct group_constants *constants = group->constants();
    const unsigned words = group->element_bytes / 8, count = 2 * group->degree;
    for (unsigned i = 0; i < group->degree; i++) {
        natural_to_words(host_point + i * words, words, &constants->generator_x[i]);
        natural_to_words(host_point + (group->degree + i) * words, words,
                         &constants->generator_y[i]);
    }
    group->base_field->scale(host_point, host_point, &group->base_field->constants()->r_squared,
                             count);
}

/* The non-adjacent form of k is (3k - k) / 2, bit by bit: a third of its digits are not zero. */
void group_multiply(const struct group *group, group_point *a, const void *host_point,
                    const natural *k) {
    const natural twice = natural_add(k, k), thrice = natural_add(&twice, k);
    unsigned doublings = 0;
    group->set_identity(a);
    for (unsigned bit = natural_bits(&thrice); bit-- > 1;) {
        const bool minus = natural_field(k, bit, 1);
        doublings++;
        if (natural_field(&thrice, bit, 1) == minus) continue;
        group->double_times(a, doublings);
        group->add_operand(a, (struct operand){.point = host_point, .negated = minus});
        doublings = 0;
    }
    group->double_times(a, doublings);
}
