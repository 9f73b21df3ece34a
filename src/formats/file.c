#include "formats/file.h"

#include <string.h>

#include "base/integer.h"
#include "formats/magic.h"
#include "formats/srs.h"

const char *file_format_name(wmsm_format format) {
    static const char *const names[] = {NULL,        "zkey",      "ptau",     "wtns",
                                        "kzg-setup", "halo2-srs", "gnark-srs"};
    return (size_t)format < COUNT_OF(names) ? names[format] : NULL;
}

static wmsm_status gather_evidence(struct wmsm_file *file, struct srs_evidence *evidence,
                                   wmsm_error *error) {
    *evidence =
        (struct srs_evidence){.length = file->reader.source.length, .preferred = file->preferred};
    return reader_peek(&file->reader, 0, SRS_START_BYTES, &evidence->start, &evidence->start_size,
                       error);
}

static wmsm_format recognise(const struct srs_evidence *file) {
    /* The names of snarkjs's formats are also their magics. */
    for (wmsm_format format = WMSM_FORMAT_ZKEY; format <= WMSM_FORMAT_WTNS; format++)
        if (file->start_size >= 4 && memcmp(file->start, file_format_name(format), 4) == 0)
            return format;
    if (is_kzg_setup(file->start, file->start_size)) return WMSM_FORMAT_KZG_SETUP;
    if (file->length == WMSM_UNKNOWN_LENGTH) return WMSM_FORMAT_UNKNOWN;
    if (is_halo2_srs(file)) return WMSM_FORMAT_HALO2_SRS;
    return is_gnark_srs(file) ? WMSM_FORMAT_GNARK_SRS : WMSM_FORMAT_UNKNOWN;
}

static wmsm_status list_srs(struct wmsm_file *file, wmsm_error *error) {
    if (!reader_knows_length(&file->reader))
        return fail(error, WMSM_ERROR_ARGUMENT, "the format %s needs the length of the file",
                    file_format_name(file->format));
    struct srs_evidence evidence;
    TRY(gather_evidence(file, &evidence, error));
    return (file->format == WMSM_FORMAT_HALO2_SRS ? halo2_srs_list : gnark_srs_list)(
        &evidence, &file->catalog, error);
}

static wmsm_status list(struct wmsm_file *file, wmsm_error *error) {
    struct reader *reader = &file->reader;
    struct catalog *catalog = &file->catalog;
    if (file->format == WMSM_FORMAT_UNKNOWN) {
        struct srs_evidence evidence;
        TRY(gather_evidence(file, &evidence, error));
        file->format = recognise(&evidence);
        catalog->description = describe_signature(evidence.start, evidence.start_size);
    }
    switch (file->format) {
    case WMSM_FORMAT_ZKEY: return zkey_list(&file->snarkjs, reader, catalog, error);
    case WMSM_FORMAT_PTAU: return ptau_list(&file->snarkjs, reader, catalog, error);
    case WMSM_FORMAT_WTNS: return wtns_list(&file->snarkjs, reader, catalog, error);
    case WMSM_FORMAT_KZG_SETUP: return kzg_setup_list(&file->kzg_setup, reader, catalog, error);
    case WMSM_FORMAT_HALO2_SRS:
    case WMSM_FORMAT_GNARK_SRS: return list_srs(file, error);
    default: return WMSM_OK;
    }
}

wmsm_status file_list(struct wmsm_file *file, wmsm_error *error) {
    wmsm_error *outcome = &file->outcome;
    if (outcome->status == WMSM_PENDING) outcome->status = list(file, outcome);
    if (outcome->status > WMSM_PENDING && error) *error = *outcome;
    TRY(outcome->status);

    const uint8_t *bytes = file->reader.source.bytes;
    for (uint32_t i = 0; bytes && i < file->catalog.count; i++) {
        wmsm_section *section = &file->catalog.sections[i];
        if (!section->bytes) section->bytes = bytes + section->offset;
    }
    return WMSM_OK;
}

void file_release(struct wmsm_file *file) {
    kzg_setup_release(&file->kzg_setup);
    reader_release(&file->reader);
}
