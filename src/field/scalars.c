#include "field/scalars.h"

#include <inttypes.h>
#include <string.h>

#include "base/error.h"
#include "field/words.h"

enum { MAX_MONTGOMERY_BITS = 1024, READER_BLOCK = 128 };

wmsm_status scalar_layout_resolve(const wmsm_encoding *encoding, struct scalar_layout *layout,
                                  wmsm_error *error) {
    const uint32_t bytes = encoding->scalar_bytes ? encoding->scalar_bytes : SCALAR_BYTES;
    *layout = (struct scalar_layout){
        .bytes = bytes,
        .stride = encoding->scalar_stride ? encoding->scalar_stride : bytes,
        .montgomery_bits = encoding->scalar_montgomery_bits,
        .big_endian = encoding->byte_order == WMSM_BIG_ENDIAN,
        .range = encoding->scalar_range,
    };
    const char *problem = NULL;
    if (layout->stride < bytes) problem = "scalar_stride is less than the bytes of a scalar";
    if (bytes > SCALAR_BYTES) problem = "scalar_bytes is more than 32";
    if (layout->montgomery_bits > MAX_MONTGOMERY_BITS)
        problem = "scalar_montgomery_bits is more than 1024";
    if ((uint32_t)encoding->byte_order > WMSM_BIG_ENDIAN) problem = "byte_order is unknown";
    if ((uint32_t)layout->range > WMSM_SCALARS_BELOW_2R) problem = "scalar_range is unknown";
    return problem ? fail(error, WMSM_ERROR_ARGUMENT, "encoding: %s", problem) : WMSM_OK;
}

/* A scalar layout, with the constants derived from it. */
struct decoder {
    struct scalar_layout layout;
    uint64_t r[SCALAR_WORDS], limit[SCALAR_WORDS];
    uint64_t factor; /* -1 / r mod 2^64 */
};

static struct decoder decoder_of(const struct scalar_source *source) {
    struct decoder decoder = {.layout = source->layout};
    natural_to_words(decoder.r, SCALAR_WORDS, source->order);
    memcpy(decoder.limit, decoder.r, sizeof decoder.limit);
    if (source->layout.range == WMSM_SCALARS_BELOW_2R)
        words_add(decoder.limit, decoder.r, decoder.r, SCALAR_WORDS);
    decoder.factor = montgomery_factor(decoder.r[0]);
    return decoder;
}

/* s = (s + m r) / 2^bits for the m below 2^bits that makes it whole; bits is 1 to 64. */
static inline void halve_times(const struct decoder *decoder, uint64_t *s, unsigned bits) {
    uint64_t sum[SCALAR_WORDS + 1];
    memcpy(sum, s, SCALAR_BYTES);
    const uint64_t m = s[0] * decoder->factor & UINT64_MAX >> (64 - bits);
    sum[SCALAR_WORDS] = words_add_multiple(sum, decoder->r, m, SCALAR_WORDS);
    UNROLLED for (unsigned i = 0; i < SCALAR_WORDS; i++) s[i] =
        words_field(sum, SCALAR_WORDS + 1, 64 * i + bits);
}

static void leave_montgomery_form(const struct decoder *decoder, uint64_t *s) {
    unsigned bits = decoder->layout.montgomery_bits;
    for (; bits >= 64; bits -= 64) halve_times(decoder, s, 64);
    if (bits) halve_times(decoder, s, bits);
    while (!words_less(s, decoder->r, SCALAR_WORDS)) words_sub(s, s, decoder->r, SCALAR_WORDS);
}

static inline void load(const struct scalar_layout *layout, const uint8_t *bytes, uint64_t *s) {
    uint8_t widened[SCALAR_BYTES];
    if (layout->bytes < SCALAR_BYTES) {
        memset(widened, 0, sizeof widened);
        memcpy(widened + (layout->big_endian ? SCALAR_BYTES - layout->bytes : 0), bytes,
               layout->bytes);
        bytes = widened;
    }
    if (layout->big_endian)
        words_from_big_endian(s, bytes, SCALAR_WORDS);
    else
        memcpy(s, bytes, SCALAR_BYTES);
}

/* Returns how many were in range before the first that was not. */
static size_t decode(const struct decoder *decoder, const uint8_t *bytes, size_t stride,
                     size_t count, uint8_t *out) {
    const struct scalar_layout layout = decoder->layout;
    for (size_t i = 0; i < count; i++) {
        uint64_t s[SCALAR_WORDS];
        load(&layout, bytes + i * stride, s);
        if (layout.range != WMSM_SCALARS_ANY && !words_less(s, decoder->limit, SCALAR_WORDS))
            return i;
        if (layout.montgomery_bits && !words_are_zero(s, SCALAR_WORDS))
            leave_montgomery_form(decoder, s);
        memcpy(out + i * SCALAR_BYTES, s, SCALAR_BYTES);
    }
    return count;
}

static size_t decode_from_reader(const struct decoder *decoder, const struct scalar_source *source,
                                 uint64_t first, size_t count, uint8_t *out) {
    uint64_t block[READER_BLOCK * SCALAR_WORDS]; /* words, so that the reader gets it aligned */
    for (size_t done = 0; done < count; done += READER_BLOCK) {
        const size_t size = MIN(count - done, READER_BLOCK);
        source->read(source->user, first + done, size, block);
        const size_t good = decode(decoder, (const uint8_t *)block, decoder->layout.bytes, size,
                                   out + done * SCALAR_BYTES);
        if (good < size) return done + good;
    }
    return count;
}

size_t scalars_decode(const struct scalar_source *source, uint64_t first, size_t count, void *out) {
    const struct scalar_layout *layout = &source->layout;
    const bool is_plain = layout->bytes == SCALAR_BYTES && !layout->big_endian &&
                          !layout->montgomery_bits && layout->range == WMSM_SCALARS_ANY;
    if (count == 0) return 0;
    if (is_plain && !source->bytes) {
        source->read(source->user, first, count, out);
        return count;
    }
    if (is_plain && layout->stride == SCALAR_BYTES) {
        memcpy(out, source->bytes + first * SCALAR_BYTES, count * SCALAR_BYTES);
        return count;
    }
    const struct decoder decoder = decoder_of(source);
    if (!source->bytes) return decode_from_reader(&decoder, source, first, count, out);
    return decode(&decoder, source->bytes + first * layout->stride, layout->stride, count, out);
}

wmsm_status scalars_fail_range(const struct scalar_layout *layout, const char *member,
                               uint32_t number, uint64_t index, wmsm_error *error) {
    const char *twice = layout->range == WMSM_SCALARS_BELOW_2R ? "twice " : "";
    if (member)
        error_describe(error, WMSM_ERROR_SCALAR,
                       "%s %" PRIu32 ", scalar %" PRIu64 ": not below %sthe group order r", member,
                       number, index, twice);
    else
        error_describe(error, WMSM_ERROR_SCALAR,
                       "scalar %" PRIu64 ": not below %sthe group order r", index, twice);
    if (error) error->msm = number, error->index = index;
    return WMSM_ERROR_SCALAR;
}
