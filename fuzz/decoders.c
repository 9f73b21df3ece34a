/* The point and scalar decoders, under every preset and under descriptors near them. */
#include "fuzz.h"

#include <stdbool.h>
#include <string.h>

/* More would only slow the square roots and subgroup checks. */
#define MAX_ITEMS 2

static void change(wmsm_encoding *encoding, const uint8_t field_and_value[2]) {
    uint32_t fields[sizeof *encoding / sizeof(uint32_t)];
    const size_t field = field_and_value[0] % (sizeof fields / sizeof *fields);
    const uint32_t value = field_and_value[1];
    memcpy(fields, encoding, sizeof fields);
    /* Large values reach the Montgomery widths, and the edge of 32 bits. */
    if (field) fields[field] = value < 160 ? value : value < 250 ? 2 * value - 64 : 249 - value;
    memcpy(encoding, fields, sizeof fields);
}

static size_t count_items(size_t size, size_t item_bytes, size_t stride) {
    const size_t count = size < item_bytes ? 0 : (size - item_bytes) / stride + 1;
    return count < MAX_ITEMS ? count : MAX_ITEMS;
}

/* A point that passes its check must come back the same through its own encoding. */
static void decode_points(wmsm_curve curve, const wmsm_encoding *encoding, wmsm_check check,
                          const uint8_t *bytes, size_t count) {
    uint8_t plain[MAX_ITEMS * WMSM_MAX_POINT_BYTES] = {0}, again[WMSM_MAX_POINT_BYTES] = {0};
    uint8_t encoded[WMSM_MAX_POINT_BYTES];
    wmsm_error error;
    if (wmsm_points_convert(curve, encoding, bytes, count, check, NULL, plain, &error) != WMSM_OK) {
        require(error.status == WMSM_ERROR_POINT && error.index < count);
        return;
    }
    if (check == WMSM_CHECK_NONE) return;
    size_t plain_bytes;
    require(wmsm_encoding_sizes(curve, NULL, &plain_bytes, NULL, NULL) == WMSM_OK);
    require(wmsm_points_convert(curve, NULL, plain, 1, WMSM_CHECK_CURVE, encoding, encoded, NULL) ==
            WMSM_OK);
    require(wmsm_points_convert(curve, encoding, encoded, 1, WMSM_CHECK_CURVE, NULL, again, NULL) ==
            WMSM_OK);
    require(memcmp(plain, again, plain_bytes) == 0);
}

/* The CPU's MSM and the known sum must agree on what the scalars mean, or both refuse them. */
static void decode_scalars(wmsm_curve curve, const wmsm_encoding *encoding, size_t point_bytes,
                           const uint8_t *bytes, size_t count) {
    static wmsm_context *context;
    static wmsm_bases *bases[CURVES + 1];
    const wmsm_options options = {sizeof options, WMSM_DEVICE_CPU, .threads = 1};
    require(context || wmsm_context_create(&options, &context, NULL) == WMSM_OK);
    if (!bases[curve]) {
        uint8_t known[MAX_ITEMS * WMSM_MAX_POINT_BYTES];
        const wmsm_points points = {sizeof points, curve, MAX_ITEMS, .bytes = known};
        require(wmsm_known_points(curve, 0, 0, MAX_ITEMS, NULL, known, NULL) == WMSM_OK);
        require(wmsm_bases_load(context, &points, &bases[curve], NULL) == WMSM_OK);
    }

    uint8_t sum[WMSM_MAX_POINT_BYTES], expected[WMSM_MAX_POINT_BYTES];
    const wmsm_msm msm = {sizeof msm, .count = count, .scalars = bytes, .result = sum};
    const wmsm_request request = {sizeof request, 1, &msm, bases[curve], encoding, encoding, NULL};
    const wmsm_status status = wmsm_compute(context, &request, NULL, NULL);
    require(status == WMSM_OK || status == WMSM_ERROR_SCALAR);
    require(wmsm_known_sum(curve, 0, 0, count, encoding, bytes, expected, NULL) == status);
    require(status != WMSM_OK || memcmp(sum, expected, point_bytes) == 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct decoder_choice choice;
    if (size < sizeof choice) return 0;
    memcpy(&choice, data, sizeof choice);
    data += sizeof choice;
    size -= sizeof choice;

    const wmsm_curve curve = (wmsm_curve)(choice.curve % CURVES + 1);
    const char *preset = wmsm_encoding_name(choice.preset % 32);
    wmsm_encoding encoding = WMSM_INIT(wmsm_encoding);
    if (!preset || wmsm_encoding_preset(preset, curve, &encoding, NULL) != WMSM_OK) return 0;
    change(&encoding, choice.changes[0]);
    change(&encoding, choice.changes[1]);
    size_t point_bytes, scalar_bytes;
    if (wmsm_encoding_sizes(curve, &encoding, &point_bytes, &scalar_bytes, NULL) != WMSM_OK)
        return 0;

    const bool scalars = choice.scalars == 1;
    const size_t item_bytes = scalars ? scalar_bytes : point_bytes;
    const size_t stride = scalars ? encoding.scalar_stride : encoding.point_stride;
    const size_t count = count_items(size, item_bytes, stride ? stride : item_bytes);
    if (count == 0) return 0;
    if (scalars) {
        decode_scalars(curve, &encoding, point_bytes, data, count);
    } else {
        decode_points(curve, &encoding, (wmsm_check)(choice.check % 3), data, count);
    }
    return 0;
}
