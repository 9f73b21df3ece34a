#include "trickle.h"

#include <stdio.h>
#include <string.h>

struct blob load_vector(const char *path) {
    char name[4096];
    snprintf(name, sizeof name, "%s/%s", vectors_folder(), path);
    FILE *file = fopen(name, "rb");
    if (!file || fseek(file, 0, SEEK_END) != 0) fail_test("cannot open %s", name);
    const long size = ftell(file);
    if (size < 0 || fseek(file, 0, SEEK_SET) != 0) fail_test("cannot measure %s", name);
    const struct blob blob = {allocate((size_t)size, 1), (size_t)size};
    assert_int_equal(fread(blob.bytes, 1, blob.size, file), blob.size);
    fclose(file);
    return blob;
}

static wmsm_status read_slowly(void *user, uint64_t offset, size_t count, void *out,
                               size_t *copied) {
    struct trickle *trickle = user;
    assert_true(offset >= trickle->position);
    if (trickle->calls++ % 2 == 0) return WMSM_PENDING;
    if (trickle->fails_at && offset >= trickle->fails_at) return WMSM_ERROR_DEVICE;
    const size_t left = offset < trickle->file.size ? trickle->file.size - (size_t)offset : 0;
    const size_t packet = 1 + (size_t)(trickle->calls * 7 % 97);
    *copied = count < packet ? count : packet;
    if (*copied > left) *copied = left;
    if (left) memcpy(out, trickle->file.bytes + offset, *copied);
    trickle->position = offset + *copied;
    return WMSM_OK;
}

wmsm_source trickle_source(struct trickle *trickle, uint64_t length) {
    return (wmsm_source){sizeof(wmsm_source), .length = length, .read = read_slowly,
                         .user = trickle};
}

wmsm_source memory_source(struct blob file) {
    return (wmsm_source){sizeof(wmsm_source), .length = file.size, .bytes = file.bytes};
}
