#include "math/toy_groups.h"

#include "support/testing.h"

extern const struct group group_toy, group_toy_g2, group_toy_edwards, group_toy_odd;

const struct group *toy_group(enum toy toy) {
    static const struct group *const groups[TOY_COUNT] = {&group_toy, &group_toy_g2,
                                                          &group_toy_edwards, &group_toy_odd};
    groups[toy]->constants();
    return groups[toy];
}

const struct oracle *toy_oracle(enum toy toy) {
    static const struct oracle_parameters parameters[TOY_COUNT] = {
        {"toy", "43", "13", 0, false, false, {"2"}, {"24"}, {"18"}},
        {"toy-g2", "7", "13", -1, false, false, {"2", "3"}, {"5", "4"}, {"6", "3"}},
        {"toy-edwards", "41", "11", 0, true, false, {"6"}, {"2"}, {"11"}},
        {"toy-odd", "43", "13", 0, false, false, {"6"}, {"13"}, {"15"}},
    };
    static struct oracle oracles[TOY_COUNT];
    if (!oracles[toy].name) {
        oracle_init(&oracles[toy], &parameters[toy]);
        oracles[toy].element_bytes = toy_group(toy)->element_bytes;
        oracles[toy].point_bytes = group_host_point_bytes(toy_group(toy));
    }
    return &oracles[toy];
}

size_t toy_points(enum toy toy, struct oracle_point points[TOY_MOST_POINTS]) {
    const struct oracle *oracle = toy_oracle(toy);
    const unsigned long p = mpz_get_ui(oracle->field.p), q = oracle->field.degree == 2 ? p * p : p;
    size_t count = 0;
    points[count++] = oracle->identity;
    for (unsigned long x = 0; x < q; x++) {
        for (unsigned long y = 0; y < q; y++) {
            const struct oracle_point point = {{{{x % p}, {x / p}}}, {{{y % p}, {y / p}}}};
            if (oracle_equal(point, oracle->identity) || !oracle_on_curve(oracle, point)) continue;
            assert_true(count < TOY_MOST_POINTS);
            points[count++] = point;
        }
    }
    return count;
}
