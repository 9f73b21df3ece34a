#include "formats/magic.h"

#include <string.h>

#include "base/integer.h"

enum { LONGEST_SIGNATURE = 32 };

#define SIGNATURE(bytes) bytes, sizeof(bytes) - 1

static const struct signature {
    const char *bytes;
    size_t size;
    const char *description;
} signatures[] = {
    {SIGNATURE("zkey"), "a proving key (.zkey)"},
    {SIGNATURE("wtns"), "a witness (.wtns)"},
    {SIGNATURE("ptau"), "a powers-of-tau file (.ptau)"},
    {SIGNATURE("r1cs"), "a constraint system (.r1cs)"},
    {SIGNATURE("\0asm"), "a WebAssembly module"},
    {SIGNATURE("\x1f\x8b\x08"), "compressed with gzip; unpack it first"},
    {SIGNATURE("\x28\xb5\x2f\xfd"), "compressed with zstd; unpack it first"},
    {SIGNATURE("\xfd\x37zXZ\0"), "compressed with xz; unpack it first"},
    {SIGNATURE("PK\x03\x04"), "a zip archive; unpack it first"},
    {SIGNATURE("version https://git-lfs"),
     "a Git LFS pointer; fetch its content with git lfs pull"},
    {SIGNATURE("<!DOCTYPE"), "a web page; check the address that it was downloaded from"},
    {SIGNATURE("<!doctype"), "a web page; check the address that it was downloaded from"},
    {SIGNATURE("<html"), "a web page; check the address that it was downloaded from"},
    {SIGNATURE("<?xml"), "XML, such as a server's error; check where it was downloaded from"},
};

static bool starts_with(const uint8_t *bytes, size_t size, const char *prefix, size_t prefix_size) {
    return size >= prefix_size && memcmp(bytes, prefix, prefix_size) == 0;
}

wmsm_status expect_magic(struct reader *reader, const char *magic, wmsm_error *error) {
    const uint8_t *bytes;
    size_t size;
    TRY(reader_peek(reader, 0, LONGEST_SIGNATURE, &bytes, &size, error));
    if (starts_with(bytes, size, magic, strlen(magic))) return WMSM_OK;
    if (size == 0) return fail_format(error, "the file is empty");
    for (const struct signature *known = signatures; known < signatures + COUNT_OF(signatures);
         known++)
        if (starts_with(bytes, size, known->bytes, known->size))
            return fail_format(error, "the file is not a .%s: it is %s", magic, known->description);
    return fail_format(error, "the file is not a .%s: it does not start with \"%s\"", magic, magic);
}
