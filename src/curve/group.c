#include "curve/group.h"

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
