/* Ethereum's files: the blobs of EIP-4844, and the call data of EIP-2537. */
#include "files/readers.h"

#include "base/curves.h"
#include "files/lines.h"

/* If `*file` is text, it becomes the bytes that the text spells. */
static bool unwrap_hex(struct items *items, const struct file **file, struct failure *failure) {
    if (!looks_like_text(*file)) return true;
    *file = &items->text.file;
    return hex_decode(items->file, &items->text, failure);
}

bool read_blob(struct items *items, struct failure *failure) {
    const struct file *file = items->file;
    const size_t wanted = (size_t)BLOB_SCALARS * SCALAR_BYTES;
    if (items->curve != WMSM_BLS12_381 && items->curve != WMSM_BLS12_381_G2)
        return fail_input(failure, "%s: a blob holds scalars of bls12-381, not of %s", file->name,
                          curve_name(items->curve));
    if (file->size != wanted && !unwrap_hex(items, &file, failure)) return false;
    size_t size = file->size;
    if (size != wanted)
        return fail_input(failure, "%s: holds %zu bytes, but a blob is exactly %zu, raw or in hex",
                          file->name, size, wanted);
    if (!items_use_preset(items, "be", failure)) return false;
    items->encoding.scalar_range = WMSM_SCALARS_BELOW_R;
    return items_take_all(items, file->bytes, size, failure);
}

bool read_call_data(struct items *items, struct failure *failure) {
    const struct file *file = items->file;
    if (!unwrap_hex(items, &file, failure)) return false;
    size_t size = file->size;
    if (size == 0) return fail_input(failure, "%s: the call data is empty", file->name);

    size_t point_bytes = 0;
    if (!items_use_preset(items, "eip2537", failure)) return false;
    wmsm_encoding_sizes(items->curve, &items->encoding, &point_bytes, NULL, NULL);
    items->stride = point_bytes + SCALAR_BYTES;
    items->encoding.point_stride = items->encoding.scalar_stride = (uint32_t)items->stride;
    if (size % items->stride)
        return fail_input(failure,
                          "%s: record %zu is cut short: it has %zu bytes, and a point and a scalar "
                          "on %s take %zu",
                          file->name, size / items->stride, size % items->stride,
                          curve_name(items->curve), items->stride);
    items->count = size / items->stride;
    items->bytes = file->bytes + (items->kind == SCALARS ? point_bytes : 0);
    /* EIP-2537 demands this; EIP-2539, the same layout on BLS12-377, does not. */
    if (items->curve == WMSM_BLS12_381 || items->curve == WMSM_BLS12_381_G2)
        items->check = WMSM_CHECK_SUBGROUP;
    return true;
}
