/* Keys, setups and witnesses as other tools write them. The library opens no files itself: the
 * caller gives it the bytes, or a function that fetches them.
 *
 *     wmsm_file_open -> wmsm_file_describe -> wmsm_file_section -> wmsm_bases_load */
#ifndef WMSM_FILES_H
#define WMSM_FILES_H

#include <wmsm/encoding.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Copies at most `count` bytes of the file, starting at `offset`, to `out`. It returns
 *
 *   WMSM_OK       and sets `*copied`: at least 1, or 0 if the file ends at or before `offset`;
 *   WMSM_PENDING  if no byte has arrived yet; the library asks for the same offset again later;
 *   anything else if the read failed; the call or job then ends with WMSM_ERROR_READ, or with
 *                 WMSM_ERROR_CANCELLED if that is what the function returned.
 *
 * Calls never overlap, but may come from any thread. Offsets only rise, with gaps where the library
 * skips a section, so a download can be passed on as it arrives. The exception is a file that
 * stores its header after its data, which snarkjs does not do for Groth16 keys or witnesses. */
typedef wmsm_status (*wmsm_source_reader)(void *user, uint64_t offset, size_t count, void *out,
                                          size_t *copied);

/* For a source with a `read` function: the file ends where that function says. */
#define WMSM_UNKNOWN_LENGTH UINT64_MAX

typedef struct wmsm_source {
    uint32_t size;
    uint32_t reserved;
    uint64_t length;         /* of the file, in bytes, or WMSM_UNKNOWN_LENGTH */
    const void *bytes;       /* the whole file; or NULL, and then: */
    wmsm_source_reader read; /* with its first argument, `user` */
    void *user;
} wmsm_source;

typedef enum wmsm_format {
    WMSM_FORMAT_UNKNOWN = 0,
    WMSM_FORMAT_ZKEY = 1,      /* snarkjs's Groth16, PLONK and FFLONK proving keys */
    WMSM_FORMAT_PTAU = 2,      /* snarkjs's powers of tau */
    WMSM_FORMAT_WTNS = 3,      /* circom's and snarkjs's witnesses */
    WMSM_FORMAT_KZG_SETUP = 4, /* Ethereum's trusted_setup.txt */
    WMSM_FORMAT_HALO2_SRS = 5, /* halo2's KZG and IPA parameters; the length must be known */
    WMSM_FORMAT_GNARK_SRS = 6  /* gnark-crypto's KZG SRS; the length must be known */
} wmsm_format;

typedef struct wmsm_file wmsm_file;

typedef struct wmsm_file_info {
    uint32_t size;
    wmsm_format format;
    uint32_t section_count;
    /* "Groth16 proving key". If the format is unknown it is empty, or says what else the file
     * seems to be and what to do: "compressed with gzip; unpack it first". */
    char description[116];
} wmsm_file_info;

/* A run of points or of scalars. Its size agrees with the file; its items are not yet checked. */
typedef struct wmsm_section {
    uint32_t size;
    wmsm_curve curve;     /* of scalars: the first curve whose order is their modulus */
    uint32_t has_scalars; /* 1: scalars; 0: points */
    uint32_t id;          /* snarkjs's number for it; 0 in other formats */
    uint64_t count;
    uint64_t offset;       /* of its first item in the file; 0 if the file is text */
    uint64_t first_signal; /* in a Groth16 key, the index in the witness of point 0's scalar */
    uint32_t is_default;   /* 1: the section that an MSM over this file usually means */
    uint32_t bit_reversed; /* 1: item i is the file's item number "i with its bits reversed" */
    char name[24];         /* "A", "tauG1" */
    char preset[32];       /* the name of its encoding, for wmsm_encoding_preset */
    /* The items, packed. They lie in the source's bytes or, for a text file, in the wmsm_file.
     * NULL for a binary file behind a read function: fetch them from `offset`. */
    const void *bytes;
    const wmsm_encoding *encoding; /* what `preset` names; it lives as long as the wmsm_file */
} wmsm_section;

/* "zkey", "kzg-setup" and so on; NULL for WMSM_FORMAT_UNKNOWN and past the last. */
WMSM_API const char *wmsm_format_name(wmsm_format format);

/* Reads nothing yet. What `source` points to is borrowed until the file is destroyed. With
 * WMSM_FORMAT_UNKNOWN the format is found from the content. `curve` may be 0; it only decides for a
 * file that names no curve and whose few points lie on two. One thread at a time may use a file. */
WMSM_API wmsm_status wmsm_file_open(const wmsm_source *source, wmsm_format format, wmsm_curve curve,
                                    wmsm_file **file, wmsm_error *error);

/* Reads the headers, or all of a text file, and checks them against the file's length. Returns
 * WMSM_PENDING when the source does; call it again then. A file that was opened with no format and
 * is not recognised is no error: it has WMSM_FORMAT_UNKNOWN and no sections. One that is recognised
 * but damaged gives WMSM_ERROR_FORMAT, and `info` still has its format. */
WMSM_API wmsm_status wmsm_file_describe(wmsm_file *file, wmsm_file_info *info, wmsm_error *error);

/* After wmsm_file_describe has succeeded. */
WMSM_API wmsm_status wmsm_file_section(const wmsm_file *file, uint32_t index, wmsm_section *section,
                                       wmsm_error *error);
WMSM_API void wmsm_file_destroy(wmsm_file *file);

#ifdef __cplusplus
}
#endif
#endif
