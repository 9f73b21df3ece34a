#include "field/residues.h"

#include <string.h>

enum { BLOCK = 128 };

size_t residues_decode(const struct scalar_source *source, uint64_t first, size_t count,
                       void *out) {
    uint64_t r[SCALAR_WORDS], block[BLOCK][SCALAR_WORDS];
    natural_to_words(r, SCALAR_WORDS, source->order);
    for (size_t done = 0; done < count; done += BLOCK) {
        const size_t size = MIN(count - done, BLOCK);
        const size_t good = scalars_decode(source, first + done, size, block);
        if (good < size) return done + good;
        for (size_t i = 0; i < size; i++)
            while (!words_less(block[i], r, SCALAR_WORDS))
                words_sub(block[i], block[i], r, SCALAR_WORDS);
        memcpy((uint8_t *)out + done * SCALAR_BYTES, block, size * SCALAR_BYTES);
    }
    return count;
}

void residues_encode(const struct residue_target *target, uint64_t first, size_t count,
                     const void *values) {
    const struct scalar_layout *layout = &target->layout;
    uint8_t *bytes = target->bytes + first * layout->stride;
    if (layout->stride == SCALAR_BYTES && !layout->big_endian && !layout->montgomery_bits) {
        memcpy(bytes, values, count * SCALAR_BYTES);
        return;
    }
    const field_element radix = field_power_of_two(target->field, (int)layout->montgomery_bits);
    for (size_t i = 0; i < count; i++, bytes += layout->stride) {
        uint64_t value[SCALAR_WORDS];
        memcpy(value, (const uint8_t *)values + i * SCALAR_BYTES, SCALAR_BYTES);
        if (layout->montgomery_bits) target->field->scale(value, value, &radix, 1);
        if (layout->big_endian)
            words_to_big_endian(bytes, value, SCALAR_WORDS);
        else
            memcpy(bytes, value, SCALAR_BYTES);
    }
}
