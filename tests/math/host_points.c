#include "math/host_points.h"

#include <string.h>

#include "curve/registry.h"
#include "math/toy_groups.h"
#include "support/testing.h"

struct subject subject_at(unsigned index) {
    if (index >= ORACLE_CURVES) {
        const enum toy toy = (enum toy)(index - ORACLE_CURVES);
        return (struct subject){toy_group(toy), toy_oracle(toy)};
    }
    const wmsm_curve curve = (wmsm_curve)(index + 1);
    return (struct subject){group_find(curve), oracle_of(curve)};
}

uint64_t *host_coordinate(struct subject subject, struct oracle_element a, uint64_t *words) {
    mpz_t value, view;
    mpz_init(value);
    for (unsigned part = 0; part < subject.group->degree; part++) {
        mpz_mul_2exp(value, element_part(view, &a, part), subject.group->montgomery_bits);
        mpz_mod(value, value, subject.oracle->field.p);
        memset(words, 0, subject.group->element_bytes);
        mpz_export(words, NULL, -1, sizeof *words, 0, 0, value);
        words += subject.group->element_bytes / sizeof *words;
    }
    mpz_clear(value);
    return words;
}

void host_point(struct subject subject, struct oracle_point point, uint64_t *words) {
    host_coordinate(subject, point.y, host_coordinate(subject, point.x, words));
}

void assert_point(struct subject subject, const group_point *point, struct oracle_point expected) {
    uint64_t got[MAX_POINT_WORDS], wanted[MAX_POINT_WORDS];
    subject.group->to_host_point(point, got);
    host_point(subject, expected, wanted);
    if (!subject.group->is_valid(point)) fail_test("%s: an invalid point", subject.group->name);
    if (memcmp(got, wanted, group_host_point_bytes(subject.group)) != 0)
        fail_test("%s: a wrong point", subject.group->name);
}
