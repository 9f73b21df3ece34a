#include "ntt/ntt.h"

#include <string.h>

struct transform transform_of(const struct ntt *ntt) {
    const struct field *field = ntt->field;
    const field_element one = field->constants()->one;
    struct transform transform = {
        .field = field,
        .log_count = ntt->log_count,
        .root = ntt->root,
        .before = ntt->shift,
        .after = one,
        .factor = one,
        .input_reversed = ntt->input_reversed,
        .output_reversed = ntt->output_reversed,
    };
    if (ntt->inverse) {
        transform.root = field_inverse(field, ntt->root);
        transform.before = one;
        transform.after = field_inverse(field, ntt->shift);
        transform.factor = field_power_of_two(field, -(int)ntt->log_count);
    }
    return transform;
}

void transforms_of_extension(const struct field *field, unsigned log_count, field_element root,
                             field_element shift, struct transform transforms[2]) {
    const field_element one = field->constants()->one;
    transforms[0] = transform_of(&(struct ntt){field, log_count, root, one, true, false, true});
    transforms[1] = transform_of(&(struct ntt){field, log_count, root, shift, false, true, false});
    /* 1 / n goes with the powers of the shift, where it costs no product of its own. */
    transforms[1].factor = transforms[0].factor;
    transforms[0].factor = one;
}

bool transform_equals(const struct transform *a, const struct transform *b) {
    return a->field == b->field && a->log_count == b->log_count && field_equal(a->root, b->root) &&
           field_equal(a->before, b->before) && field_equal(a->after, b->after) &&
           field_equal(a->factor, b->factor) && a->input_reversed == b->input_reversed &&
           a->output_reversed == b->output_reversed;
}

/* The table doubles at each step: its new half is the old one times the power for that index bit.
 */
void powers_write(const struct field *field, field_element first, field_element ratio,
                  unsigned log_count, bool reversed, void *powers) {
    field_element squares[32];
    for (unsigned bit = 0; bit < log_count; bit++)
        squares[bit] = bit ? field_product(field, squares[bit - 1], squares[bit - 1]) : ratio;
    memcpy(powers, &first, SCALAR_BYTES);
    for (unsigned bit = 0; bit < log_count; bit++)
        field->scale((uint8_t *)powers + ((size_t)SCALAR_BYTES << bit), powers,
                     &squares[reversed ? log_count - 1 - bit : bit], (size_t)1 << bit);
}
