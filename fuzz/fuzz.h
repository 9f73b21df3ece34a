/* What the targets and their seeds agree on. An input starts with bytes that pick what to run. */
#ifndef WMSM_FUZZ_FUZZ_H
#define WMSM_FUZZ_FUZZ_H

#include <stdio.h>
#include <stdlib.h>
#include <wmsm/wmsm.h>

#define CURVES 10

/* files.c. A format past the last, and curve 0, are left to the file. */
struct file_choice {
    uint8_t format, curve, kind, section;
};

/* decoders.c. Each change is a field's number, or 0 for none, and its new value. */
struct decoder_choice {
    uint8_t preset, curve, scalars, check;
    uint8_t changes[2][2];
};

#define require(condition)                                                                         \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            fprintf(stderr, "%s:%d: untrue: %s\n", __FILE__, __LINE__, #condition);                \
            abort();                                                                               \
        }                                                                                          \
    } while (0)

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#endif
