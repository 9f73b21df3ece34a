#include "formats/magic.h"

#include <string.h>

#include "base/integer.h"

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
    {SIGNATURE("\0asm\1\0\0\0"), "a WebAssembly module"},
    {SIGNATURE("\x1f\x8b\x08"), "compressed with gzip; unpack it first"},
    {SIGNATURE("\x28\xb5\x2f\xfd"), "compressed with zstd; unpack it first"},
    {SIGNATURE("\xfd\x37zXZ\0"), "compressed with xz; unpack it first"},
    {SIGNATURE("\x93NUMPY"), "a NumPy array; write its bytes with tofile()"},
    {SIGNATURE("PK\x03\x04"), "a zip archive or a spreadsheet; unpack it, or save it as CSV"},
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

const char *describe_signature(const uint8_t *bytes, size_t size) {
    for (size_t i = 0; i < COUNT_OF(signatures); i++)
        if (starts_with(bytes, size, signatures[i].bytes, signatures[i].size))
            return signatures[i].description;
    return NULL;
}

wmsm_status expect_magic(struct reader *reader, const char *magic, wmsm_error *error) {
    const uint8_t *bytes;
    size_t size;
    TRY(reader_peek(reader, 0, LONGEST_SIGNATURE, &bytes, &size, error));
    if (starts_with(bytes, size, magic, strlen(magic))) return WMSM_OK;
    if (size == 0) return fail_format(error, "the file is empty");
    const char *description = describe_signature(bytes, size);
    if (description)
        return fail_format(error, "the file is not a .%s: it is %s", magic, description);
    return fail_format(error, "the file is not a .%s: it does not start with \"%s\"", magic, magic);
}
