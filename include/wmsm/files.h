/* Where the library reads a file from. It opens no files itself: the caller gives it the bytes, or
 * a function that fetches them. */
#ifndef WMSM_FILES_H
#define WMSM_FILES_H

#include <wmsm/core.h>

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

/* What the header of a Groth16 key or of a witness says. The rest of the file is not checked. */
typedef struct wmsm_circuit_info {
    uint32_t size;
    wmsm_curve curve;      /* its G1 */
    uint64_t signal_count; /* with the leading 1 */
    uint64_t public_count; /* this and the next are 0 for a witness */
    uint64_t domain_size;
} wmsm_circuit_info;

/* Neither waits: if the source gives WMSM_PENDING, so do they, and a later call starts anew. */
WMSM_API wmsm_status wmsm_zkey_describe(const wmsm_source *zkey, wmsm_circuit_info *info,
                                        wmsm_error *error);
WMSM_API wmsm_status wmsm_wtns_describe(const wmsm_source *wtns, wmsm_circuit_info *info,
                                        wmsm_error *error);

#ifdef __cplusplus
}
#endif
#endif
