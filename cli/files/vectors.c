/* Files that start with a 64-bit length. Setups go on after their first vector; that is ignored. */
#include "files/readers.h"

#include <inttypes.h>

#define LENGTH_BYTES 8

enum unit { ITEMS, BYTES };

static bool read_vector(struct items *items, const char *preset, enum unit unit,
                        struct failure *failure) {
    const struct file *file = items->file;
    if (!items_use_preset(items, preset, failure)) return false;
    if (file->size < LENGTH_BYTES)
        return fail_input(failure, "%s: ends before its 8-byte length", file->name);
    uint64_t length = 0;
    for (size_t i = LENGTH_BYTES; i-- > 0;) length = length << 8 | file->bytes[i];
    size_t unit_bytes = unit == BYTES ? 1 : items->stride;
    size_t room = (file->size - LENGTH_BYTES) / unit_bytes;
    if (length > room)
        return fail_input(failure, "%s: its header claims %" PRIu64 " %ss, but it holds only %zu",
                          file->name, length, unit == BYTES ? "byte" : kind_name(items->kind),
                          room);
    return items_take_all(items, file->bytes + LENGTH_BYTES, (size_t)length * unit_bytes, failure);
}

bool read_arkworks_vector(struct items *items, struct failure *failure) {
    return read_vector(items, "arkworks", ITEMS, failure);
}

bool read_compressed_arkworks_vector(struct items *items, struct failure *failure) {
    return read_vector(items, "arkworks-compressed", ITEMS, failure);
}

bool read_snarkvm_vector(struct items *items, struct failure *failure) {
    return read_vector(items, "snarkvm", ITEMS, failure);
}

bool read_noir_srs(struct items *items, struct failure *failure) {
    return read_vector(items, "barretenberg", BYTES, failure);
}
