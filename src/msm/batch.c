#include "msm/batch.h"

#include <inttypes.h>
#include <string.h>

#include "base/error.h"

enum { MAX_MONTGOMERY_BITS = 1024, READER_BLOCK = 128 };

/* A tenth of the terms may be all the work, and a large job can afford to count them well. */
enum { LEAST_SAMPLES = 64, MOST_SAMPLES = 512, TERMS_A_SAMPLE = 32 };

wmsm_status scalar_layout_resolve(const struct group *group, const wmsm_encoding *encoding,
                                  struct scalar_layout *layout, wmsm_error *error) {
    (void)group;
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

/* A layout with the numbers that it implies. */
struct decoder {
    struct scalar_layout layout;
    uint64_t r[SCALAR_WORDS], limit[SCALAR_WORDS];
    uint64_t factor; /* -1 / r mod 2^64 */
};

static struct decoder decoder_of(const struct msm_batch *batch) {
    struct decoder decoder = {.layout = batch->layout};
    natural_to_words(decoder.r, SCALAR_WORDS, &batch->group->constants()->r);
    memcpy(decoder.limit, decoder.r, sizeof decoder.limit);
    if (batch->layout.range == WMSM_SCALARS_BELOW_2R)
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

static size_t decode_from_reader(const struct decoder *decoder, const struct msm_terms *terms,
                                 uint64_t first, size_t count, uint8_t *out) {
    uint64_t block[READER_BLOCK * SCALAR_WORDS]; /* words, so that the reader gets it aligned */
    for (size_t done = 0; done < count; done += READER_BLOCK) {
        const size_t size = MIN(count - done, READER_BLOCK);
        terms->read(terms->user, first + done, size, block);
        const size_t good = decode(decoder, (const uint8_t *)block, decoder->layout.bytes, size,
                                   out + done * SCALAR_BYTES);
        if (good < size) return done + good;
    }
    return count;
}

static wmsm_status fail_range(const struct msm_batch *batch, uint32_t msm, uint64_t index,
                              wmsm_error *error) {
    const char *twice = batch->layout.range == WMSM_SCALARS_BELOW_2R ? "twice " : "";
    if (batch->count > 1)
        error_describe(error, WMSM_ERROR_SCALAR,
                       "MSM %" PRIu32 ", scalar %" PRIu64 ": not below %sthe group order r", msm,
                       index, twice);
    else
        error_describe(error, WMSM_ERROR_SCALAR,
                       "scalar %" PRIu64 ": not below %sthe group order r", index, twice);
    if (error) error->msm = msm, error->index = index;
    return WMSM_ERROR_SCALAR;
}

wmsm_status scalars_read(const struct msm_batch *batch, uint32_t msm, uint64_t first, size_t count,
                         void *out, wmsm_error *error) {
    const struct scalar_layout *layout = &batch->layout;
    const struct msm_terms *terms = &batch->msms[msm];
    const bool is_plain = layout->bytes == SCALAR_BYTES && !layout->big_endian &&
                          !layout->montgomery_bits && layout->range == WMSM_SCALARS_ANY;
    first += terms->first_scalar;
    if (count == 0) return WMSM_OK;
    if (is_plain && !terms->scalars) {
        terms->read(terms->user, first, count, out);
        return WMSM_OK;
    }
    if (is_plain && layout->stride == SCALAR_BYTES) {
        memcpy(out, terms->scalars + first * SCALAR_BYTES, count * SCALAR_BYTES);
        return WMSM_OK;
    }
    const struct decoder decoder = decoder_of(batch);
    const size_t good = terms->scalars ? decode(&decoder, terms->scalars + first * layout->stride,
                                                layout->stride, count, out)
                                       : decode_from_reader(&decoder, terms, first, count, out);
    return good == count ? WMSM_OK : fail_range(batch, msm, first + good, error);
}

/* One term from each equal stretch, at a varying place, so that no period in the data hides. */
static double sample_density(const struct msm_batch *batch, uint64_t total, uint64_t samples) {
    uint64_t bits = 0, msm_start = 0;
    uint32_t msm = 0;
    for (uint64_t i = 0; i < samples; i++) {
        const uint64_t start = total * i / samples, end = total * (i + 1) / samples;
        const uint64_t term = start + (i * 0x9E3779B97F4A7C15 >> 16) % (end - start);
        for (; term - msm_start >= batch->msms[msm].count; msm++)
            msm_start += batch->msms[msm].count;
        uint64_t s[SCALAR_WORDS];
        if (scalars_read(batch, msm, term - msm_start, 1, s, NULL) != WMSM_OK) return 1;
        bits += words_bits(s, SCALAR_WORDS);
    }
    const unsigned full = natural_bits(&batch->group->constants()->r);
    return MIN(1.0, (double)bits / (double)(samples * full));
}

double scalars_density(const struct msm_batch *batch) {
    uint64_t total = 0;
    for (uint32_t msm = 0; msm < batch->count; msm++) total += batch->msms[msm].count;
    if (total == 0) return 0;

    /* Every sample misses the cache while the GPU waits, and a few tell uniform scalars. */
    const double rough = sample_density(batch, total, MIN(total, LEAST_SAMPLES));
    const uint64_t samples = MIN(total / TERMS_A_SAMPLE, MOST_SAMPLES);
    return rough > 0.95 || samples <= LEAST_SAMPLES ? rough : sample_density(batch, total, samples);
}
