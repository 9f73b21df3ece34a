#include "gpu/family.h"

#include <stdio.h>
#include <string.h>

#include "base/integer.h"

struct family_row {
    uint32_t vendor_ids[2]; /* what native implementations give */
    const char *words[3];   /* what browsers give, as a word of any of the adapter's strings */
    const char *models[4];  /* if any, the adapter's name or architecture must hold one as well */
    struct family family;
};

#define NVIDIA_FAMILY(multiprocessors)                                                             \
    {                                                                                              \
        .reason = "NVIDIA: xyzz, the fastest in our measurements on an H200",                      \
        .accumulator = WMSM_ACCUMULATOR_XYZZ, .coop_g = 1, .stream_s = 8,                          \
        .threads = (multiprocessors)*768, .heavy_wave = (multiprocessors)*256, .workgroup = 128,   \
        .unrolled = true, .sorts_by_bins = true, .kernels_read_uploads = true, .polling_ms = 5,    \
        .additions_per_ms = 4e5, .call_ms = 0.6, .start_ms = 2000                                  \
    }

/* Aztec's figures are from AztecProtocol/aztec-packages, pull request 23739. */
static const struct family_row rows[] = {
    /* These have 132 multiprocessors, which `threads` fill exactly once. */
    {{0x10DE},
     {"nvidia"},
     {"H200", "H100 80GB HBM3"},
     {.reason = "NVIDIA H100 or H200: xyzz, the fastest in our measurements on an H200",
      .accumulator = WMSM_ACCUMULATOR_XYZZ,
      .coop_g = 1,
      .stream_s = 8,
      .threads = 132 * 384,
      .light_threads = 132 * 512,
      .heavy_threads = 132 * 256,
      .short_wave = 132 * 256,
      .is_measured = true,
      .workgroup = 128,
      .unrolled = true,
      .sorts_by_bins = true,
      .kernels_read_uploads = true,
      .polling_ms = 5,
      .additions_per_ms = 3e6,
      .call_ms = 0.5,
      .start_ms = 1200}},
    /* Only browsers name these. An unrolled addition may not fit their instruction caches. */
    {{0x10DE},
     {"nvidia"},
     {"kepler", "maxwell", "pascal", "turing"},
     {.reason = "an older NVIDIA GPU: xyzz, the fastest in our measurements on an H200",
      .accumulator = WMSM_ACCUMULATOR_XYZZ,
      .coop_g = 1,
      .stream_s = 8,
      .threads = 132 * 768,
      .additions_per_ms = 4e5,
      .call_ms = 0.6,
      .start_ms = 2000}},
    /* The RTX 4090 has 128 multiprocessors, so a wave for 132 would take it twice as long. */
    {{0x10DE}, {"nvidia"}, {"lovelace", "RTX 40"}, NVIDIA_FAMILY(128)},
    /* Chromium names no architecture for an H200, so it comes here too. */
    {{0x10DE}, {"nvidia"}, {0}, NVIDIA_FAMILY(132)},
    {{0x5143, 0x4D4F4351},
     {"qualcomm", "adreno"},
     {0},
     {.reason = "Adreno: coop with G = 1, 1.7 to 2 times as fast as stream in Aztec's published "
                "measurements on a Galaxy S25 Ultra",
      .accumulator = WMSM_ACCUMULATOR_COOP,
      .coop_g = 1,
      .stream_s = 8,
      .threads = 16384,
      .serial_compiles = true,
      .additions_per_ms = 8e3,
      .call_ms = 20,
      .start_ms = 5000}},
    {{0x13B5},
     {"arm", "mali", "immortalis"},
     {0},
     {.reason = "Mali: stream, the fastest from 2^14 points in Aztec's published measurements on a "
                "Pixel 9 Pro XL",
      .accumulator = WMSM_ACCUMULATOR_STREAM,
      .coop_g = 1,
      .stream_s = 8,
      .threads = 8192,
      .serial_compiles = true,
      .additions_per_ms = 5e3,
      .call_ms = 40,
      .start_ms = 5000}},
    {{0x106B},
     {"apple"},
     {0},
     {.reason = "Apple: stream, the fastest from 2^14 points in Aztec's published measurements on "
                "an M2",
      .accumulator = WMSM_ACCUMULATOR_STREAM,
      .coop_g = 1,
      .stream_s = 8,
      .threads = 16384,
      .additions_per_ms = 3e4,
      .call_ms = 8,
      .start_ms = 3000}},
};

static const struct family software = {
    .reason = "a software adapter: stream, as for any unknown GPU",
    .accumulator = WMSM_ACCUMULATOR_STREAM,
    .coop_g = 1,
    .stream_s = 8,
    .threads = 256,
    .kernels_read_uploads = true,
    .additions_per_ms = 2e3,
    .call_ms = 20,
    .start_ms = 10000,
};

static const struct family unknown = {
    .reason = "an unknown GPU: stream, which Aztec's published measurements favour on most",
    .accumulator = WMSM_ACCUMULATOR_STREAM,
    .coop_g = 1,
    .stream_s = 8,
    .threads = 16384,
    .additions_per_ms = 1e4,
    .call_ms = 10,
    .start_ms = 4000,
};

static bool is_letter(char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; }

/* Whether the lower-case `word` is a whole run of letters in `text`, in either case. */
static bool has_word(const char *text, size_t size, const char *word) {
    const size_t length = strlen(word);
    for (size_t start = 0; start < size && text[start];) {
        size_t end = start;
        size_t matched = 0;
        for (; end < size && is_letter(text[end]); end++)
            matched += end - start < length && (text[end] | 0x20) == word[end - start];
        if (matched == length && end - start == length) return true;
        start = MAX(end, start + 1);
    }
    return false;
}

static bool is_of_vendor(const wmsm_adapter *adapter, const struct family_row *row) {
    if (adapter->vendor_id)
        return adapter->vendor_id == row->vendor_ids[0] || adapter->vendor_id == row->vendor_ids[1];
    for (size_t i = 0; i < COUNT_OF(row->words) && row->words[i]; i++)
        if (has_word(adapter->vendor, sizeof adapter->vendor, row->words[i]) ||
            has_word(adapter->architecture, sizeof adapter->architecture, row->words[i]) ||
            has_word(adapter->name, sizeof adapter->name, row->words[i]) ||
            has_word(adapter->driver, sizeof adapter->driver, row->words[i]))
            return true;
    return false;
}

static bool is_of_model(const wmsm_adapter *adapter, const struct family_row *row) {
    char name[sizeof adapter->name + sizeof adapter->architecture + 2];
    (void)snprintf(name, sizeof name, "%.*s %.*s", (int)sizeof adapter->name, adapter->name,
                   (int)sizeof adapter->architecture, adapter->architecture);
    for (size_t i = 0; i < COUNT_OF(row->models) && row->models[i]; i++)
        if (strstr(name, row->models[i])) return true;
    return !row->models[0];
}

const struct family *family_find(const wmsm_adapter *adapter) {
    if (adapter->software) return &software;
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (is_of_vendor(adapter, &rows[i]) && is_of_model(adapter, &rows[i]))
            return &rows[i].family;
    return &unknown;
}
