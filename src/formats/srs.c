#include "formats/srs.h"

#include <inttypes.h>

#include "base/integer.h"
#include "curve/registry.h"

/* One way in which a setup may have been written. */
struct srs_variant {
    wmsm_curve g1, g2; /* g2 is 0 in a setup without a pairing */
    const char *preset;
    bool is_dump; /* gnark's WriteDump */
};

/* Where the file's points would be under a variant, and how well that fits. */
struct srs_trial {
    const struct srs_variant *variant; /* NULL if the header rules it out */
    const struct group *g1, *g2;
    size_t g1_bytes, g2_bytes;
    uint64_t offset, count; /* of the points of G1 */
    uint64_t least_length, usual_length;
    size_t valid;
};

/* Completes a trial from the file's header; false if that cannot be one. */
typedef bool header_parser(const struct srs_evidence *file, struct srs_trial *trial);

static bool is_compressed(const struct srs_trial *trial) {
    return trial->g1_bytes < group_host_point_bytes(trial->g1);
}

static bool has_usual_length(const struct srs_evidence *file, const struct srs_trial *trial) {
    return file->length == trial->usual_length || file->length == trial->least_length;
}

/* Valid points count most, then the length, then the caller's curve. */
static size_t score(const struct srs_evidence *file, const struct srs_trial *trial) {
    const struct srs_variant *variant = trial->variant;
    if (!variant) return 0;
    const bool preferred =
        file->preferred && (file->preferred == variant->g1 || file->preferred == variant->g2);
    return 4 * trial->valid + (has_usual_length(file, trial) ? 2 : 0) + preferred;
}

static struct srs_trial best_trial(const struct srs_evidence *file,
                                   const struct srs_variant *variants, size_t count,
                                   header_parser *parse_header) {
    struct srs_trial best = {0};
    for (const struct srs_variant *variant = variants; variant < variants + count; variant++) {
        struct srs_trial trial = {variant, group_find(variant->g1), .g2 = group_find(variant->g2)};
        trial.g1_bytes = preset_point_bytes(variant->preset, trial.g1);
        trial.g2_bytes = 2 * trial.g1_bytes;
        if (!parse_header(file, &trial)) continue;
        trial.valid = count_valid_points(variant->preset, trial.g1, file->start + trial.offset,
                                         file->start_size - (size_t)trial.offset, trial.count);
        if (trial.valid > 0 && score(file, &trial) > score(file, &best)) best = trial;
    }
    return best;
}

/* No x and y satisfy a curve's equation by luck, but half of all x belong to a point. */
static bool is_convincing(const struct srs_evidence *file, const struct srs_trial *trial) {
    if (!trial->variant) return false;
    return !is_compressed(trial) ||
           (has_usual_length(file, trial) && trial->valid == MIN(trial->count, SAMPLED_POINTS));
}

static wmsm_status check_trial(const struct srs_evidence *file, const struct srs_trial *trial,
                               const char *kind, wmsm_error *error) {
    if (!trial->variant)
        return fail_format(error,
                           "the file is not %s: it does not start with a size and a point of a "
                           "supported curve",
                           kind);
    if (file->length >= trial->least_length) return WMSM_OK;
    return fail_format(error,
                       "the file is cut short: it has %" PRIu64 " bytes, but %s with %" PRIu64
                       " points of %s takes %" PRIu64,
                       file->length, kind, trial->count, trial->g1->name, trial->least_length);
}

/* halo2: u32 k, little-endian; 2^k points g; 2^k points g_lagrange; and then two more. Those are
 * g2 and s_g2 in KZG parameters, and w and u in IPA parameters. */

enum { HALO2_HEADER_BYTES = 4, HALO2_MAX_K = 32 };

static const struct srs_variant halo2_variants[] = {
    {WMSM_BN254, WMSM_BN254_G2, .preset = "halo2curves-memory"},
    {WMSM_BN254, WMSM_BN254_G2, .preset = "halo2curves-compressed"},
    {WMSM_BN254, WMSM_BN254_G2, .preset = "halo2curves-old-compressed"},
    {WMSM_BLS12_381, WMSM_BLS12_381_G2, .preset = "halo2curves-memory"},
    {WMSM_VESTA, .preset = "pasta-compressed"},
    {WMSM_PALLAS, .preset = "pasta-compressed"},
};

static bool parse_halo2_header(const struct srs_evidence *file, struct srs_trial *trial) {
    if (file->start_size < HALO2_HEADER_BYTES || load_le32(file->start) > HALO2_MAX_K) return false;
    trial->offset = HALO2_HEADER_BYTES;
    trial->count = (uint64_t)2 << load_le32(file->start);
    trial->least_length = trial->usual_length = trial->offset + trial->count * trial->g1_bytes +
                                                2 * (trial->g2 ? trial->g2_bytes : trial->g1_bytes);
    /* A small k and a compressed point or two can be found in any long file. */
    return !is_compressed(trial) || file->length <= trial->usual_length;
}

static struct srs_trial try_halo2(const struct srs_evidence *file) {
    return best_trial(file, halo2_variants, COUNT_OF(halo2_variants), parse_halo2_header);
}

bool is_halo2_srs(const struct srs_evidence *file) {
    const struct srs_trial trial = try_halo2(file);
    return is_convincing(file, &trial);
}

wmsm_status halo2_srs_list(const struct srs_evidence *file, struct catalog *catalog,
                           wmsm_error *error) {
    const struct srs_trial trial = try_halo2(file);
    TRY(check_trial(file, &trial, "a halo2 setup", error));
    const char *preset = trial.variant->preset;
    const uint64_t n = trial.count / 2, lagrange = trial.offset + n * trial.g1_bytes;
    const uint64_t last_two = lagrange + n * trial.g1_bytes;
    catalog->description = trial.g2 ? "halo2 KZG parameters" : "halo2 IPA parameters";
    catalog_add(catalog, "g", trial.g1, preset, trial.offset, n)->is_default = 1;
    catalog_add(catalog, "g_lagrange", trial.g1, preset, lagrange, n);
    if (trial.g2) {
        catalog_add(catalog, "g2", trial.g2, preset, last_two, 2);
    } else {
        catalog_add(catalog, "w", trial.g1, preset, last_two, 1);
        catalog_add(catalog, "u", trial.g1, preset, last_two + trial.g1_bytes, 1);
    }
    return WMSM_OK;
}

/* gnark. WriteTo and WriteRawTo: a u32 count, big-endian; the points; the verifying key, unless
 * only the proving key was written. WriteDump: the verifying key, uncompressed; a u64 marker and a
 * u64 count, little-endian; the points as they lie in memory. */

enum { GNARK_COUNT_BYTES = 4, DUMP_HEADER_BYTES = 16 };
#define DUMP_MARKER 0xdeadbeef

#define GNARK_VARIANTS(g1, g2)                                                                     \
    {g1, g2, "gnark", false}, {g1, g2, "gnark-compressed", false}, { g1, g2, "gnark-memory", true }

static const struct srs_variant gnark_variants[] = {
    GNARK_VARIANTS(WMSM_BN254, WMSM_BN254_G2),
    GNARK_VARIANTS(WMSM_BLS12_381, WMSM_BLS12_381_G2),
    GNARK_VARIANTS(WMSM_BLS12_377, WMSM_BLS12_377_G2),
};

/* Two points of G2, one of G1, and for each step of the Miller loop four lines of two elements of
 * Fp2. */
static size_t verifying_key_bytes(const struct srs_trial *trial) {
    const size_t steps = trial->g1->id == WMSM_BN254 ? 66 : 63;
    return 2 * trial->g2_bytes + trial->g1_bytes + steps * 4 * 2 * 2 * trial->g1->element_bytes;
}

static bool parse_gnark_header(const struct srs_evidence *file, struct srs_trial *trial) {
    const bool is_dump = trial->variant->is_dump;
    const size_t key_bytes = verifying_key_bytes(trial);
    trial->offset = is_dump ? key_bytes + DUMP_HEADER_BYTES : GNARK_COUNT_BYTES;
    if (file->start_size < trial->offset) return false;
    if (is_dump && load_le64(file->start + key_bytes) != DUMP_MARKER) return false;
    trial->count = is_dump ? load_le64(file->start + key_bytes + 8)
                           : __builtin_bswap32(load_le32(file->start));
    trial->least_length = trial->offset + trial->count * trial->g1_bytes;
    trial->usual_length = trial->least_length + (is_dump ? 0 : key_bytes);
    return trial->count <= UINT32_MAX;
}

static struct srs_trial try_gnark(const struct srs_evidence *file) {
    return best_trial(file, gnark_variants, COUNT_OF(gnark_variants), parse_gnark_header);
}

bool is_gnark_srs(const struct srs_evidence *file) {
    const struct srs_trial trial = try_gnark(file);
    return is_convincing(file, &trial);
}

wmsm_status gnark_srs_list(const struct srs_evidence *file, struct catalog *catalog,
                           wmsm_error *error) {
    const struct srs_trial trial = try_gnark(file);
    TRY(check_trial(file, &trial, "a gnark SRS", error));
    const char *preset = trial.variant->preset;
    catalog->description = "gnark KZG SRS";
    catalog_add(catalog, "g1", trial.g1, preset, trial.offset, trial.count)->is_default = 1;
    if (trial.variant->is_dump) {
        catalog_add(catalog, "g2", trial.g2, "gnark", 0, 2);
    } else if (file->length == trial.usual_length) {
        catalog_add(catalog, "g2", trial.g2, preset, trial.least_length, 2);
    }
    return WMSM_OK;
}
