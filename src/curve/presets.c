#include "curve/presets.h"

#include <stdio.h>
#include <string.h>

#include "base/error.h"

/* The ways in which a preset depends on the group. */
enum trait {
    MONTGOMERY = 1,        /* R is 2 to the width of an element */
    BOOL_PADDED = 2,       /* 8 bytes follow the coordinates, the first being the bool */
    ZCASH_ON_381 = 4,      /* ark-bls12-381 has a serialiser of its own */
    ZEROS_IF_TWO_BITS = 8, /* gnark's uncompressed infinity has a flag only if 3 bits are unused */
    ONLY_BN254_CYCLE = 16, /* BN254's two groups and Grumpkin; elsewhere the producer differs */
    ONLY_256_BIT_G1 = 32   /* Weierstrass curves over a prime field of 32 bytes */
};

#define BIG .byte_order = WMSM_BIG_ENDIAN
#define C1_FIRST .fp2_order = WMSM_C1_FIRST
#define FLAGS(producer) .flags = WMSM_FLAGS_##producer, .infinity = WMSM_INFINITY_FLAG
#define COMPRESSED .compressed = 1
#define BELOW_R .scalar_range = WMSM_SCALARS_BELOW_R
#define MONTGOMERY_SCALARS .scalar_montgomery_bits = 256, BELOW_R
#define BARRETENBERG_MEMORY(bits)                                                                  \
    .montgomery_bits = (bits), .scalar_montgomery_bits = (bits), .unreduced = 1,                   \
    .infinity = WMSM_INFINITY_TOP_BIT, .scalar_range = WMSM_SCALARS_BELOW_2R

static const struct preset {
    const char *name;
    unsigned traits;
    wmsm_encoding encoding;
} presets[] = {
    {"le", 0, {0}},
    {"be", 0, {BIG}},
    {"mont", MONTGOMERY, {.scalar_montgomery_bits = 256}},
    {"snarkjs", MONTGOMERY, {0}},
    {"blst", MONTGOMERY, {0}},
    {"zcash", 0, {BIG, C1_FIRST, FLAGS(ZCASH)}},
    {"zcash-compressed", 0, {BIG, C1_FIRST, FLAGS(ZCASH), COMPRESSED}},
    {"eip196", 0, {BIG, C1_FIRST}},
    {"eip2537", 0, {BIG, .element_bytes = 64}},
    {"eip4844", 0, {BIG, C1_FIRST, FLAGS(ZCASH), COMPRESSED, BELOW_R}},
    {"gnark", ZEROS_IF_TWO_BITS, {BIG, C1_FIRST, FLAGS(GNARK), BELOW_R}},
    {"gnark-compressed", 0, {BIG, C1_FIRST, FLAGS(GNARK), COMPRESSED, BELOW_R}},
    {"gnark-memory", MONTGOMERY, {MONTGOMERY_SCALARS}},
    {"arkworks", ZCASH_ON_381, {FLAGS(ARKWORKS), BELOW_R}},
    {"arkworks-compressed", ZCASH_ON_381, {FLAGS(ARKWORKS), COMPRESSED, BELOW_R}},
    {"arkworks-memory", MONTGOMERY, {MONTGOMERY_SCALARS}},
    {"arkworks-memory-bool", MONTGOMERY | BOOL_PADDED, {MONTGOMERY_SCALARS}},
    {"snarkvm", 0, {FLAGS(SNARKVM), BELOW_R}},
    {"barretenberg", 0, {BIG, .infinity = WMSM_INFINITY_ONES}},
    {"barretenberg-compressed",
     0,
     {BIG, .infinity = WMSM_INFINITY_ONES, .flags = WMSM_FLAGS_BARRETENBERG, COMPRESSED}},
    {"barretenberg-memory", 0, {BARRETENBERG_MEMORY(256)}},
    {"barretenberg-wasm", 0, {BARRETENBERG_MEMORY(261)}},
    {"zprize", 0, {0}},
    {"halo2curves", ONLY_BN254_CYCLE, {BELOW_R}},
    {"halo2curves-compressed", ONLY_BN254_CYCLE, {FLAGS(HALO2CURVES), COMPRESSED, BELOW_R}},
    {"halo2curves-old-compressed", ONLY_BN254_CYCLE, {FLAGS(HALO2CURVES_OLD), COMPRESSED, BELOW_R}},
    {"halo2curves-memory", MONTGOMERY, {MONTGOMERY_SCALARS}},
    /* Like barretenberg's, its one flag is the top bit of x, and says that y is odd. */
    {"pasta-compressed", ONLY_256_BIT_G1, {.flags = WMSM_FLAGS_BARRETENBERG, COMPRESSED, BELOW_R}},
};

static bool preset_serves(const struct preset *preset, const struct group *group) {
    if (preset->traits & ONLY_BN254_CYCLE)
        return group->id == WMSM_BN254 || group->id == WMSM_BN254_G2 || group->id == WMSM_GRUMPKIN;
    return !(preset->traits & ONLY_256_BIT_G1) ||
           (group->shape == SHAPE_WEIERSTRASS && group_host_point_bytes(group) == 64);
}

static wmsm_encoding preset_encoding(const struct preset *preset, const struct group *group) {
    const bool edwards = group->shape == SHAPE_EDWARDS;
    const unsigned spare_bits = 8 * group->element_bytes - natural_bits(&group->constants()->p);
    wmsm_encoding encoding = preset->encoding;
    encoding.size = sizeof encoding;
    if (preset->traits & MONTGOMERY) encoding.montgomery_bits = 8 * group->element_bytes;
    if (preset->traits & BOOL_PADDED && !edwards) {
        encoding.infinity = WMSM_INFINITY_BOOL;
        encoding.point_stride = (uint32_t)group_host_point_bytes(group) + 8;
    }
    if (preset->traits & ZCASH_ON_381 &&
        (group->id == WMSM_BLS12_381 || group->id == WMSM_BLS12_381_G2)) {
        encoding.flags = WMSM_FLAGS_ZCASH;
        encoding.fp2_order = WMSM_C1_FIRST;
    }
    if (preset->traits & ZEROS_IF_TWO_BITS && (spare_bits < 3 || edwards))
        encoding.infinity = WMSM_INFINITY_ZEROS;
    if (preset->traits & ZEROS_IF_TWO_BITS && edwards) encoding.flags = WMSM_FLAGS_NONE;
    return encoding;
}

const char *preset_name(uint32_t index) {
    return index < COUNT_OF(presets) ? presets[index].name : NULL;
}

static wmsm_status fail_unknown(const char *name, wmsm_error *error) {
    char known[sizeof error->message];
    size_t length = 0;
    for (size_t i = 0; i < COUNT_OF(presets) && length < sizeof known; i++)
        length += (size_t)snprintf(known + length, sizeof known - length, "%s%s", i ? ", " : "",
                                   presets[i].name);
    return fail(error, WMSM_ERROR_ARGUMENT, "unknown encoding \"%.40s\"; the presets are %s", name,
                known);
}

wmsm_status preset_find(const char *name, const struct group *group, wmsm_encoding *encoding,
                        wmsm_error *error) {
    for (size_t i = 0; i < COUNT_OF(presets); i++) {
        if (strcmp(presets[i].name, name) != 0) continue;
        if (!preset_serves(&presets[i], group))
            return fail(error, WMSM_ERROR_ARGUMENT, "\"%s\" cannot hold points of %s", name,
                        group->name);
        struct point_layout layout;
        wmsm_error cause;
        *encoding = preset_encoding(&presets[i], group);
        if (point_layout_resolve(group, encoding, &layout, &cause) == WMSM_OK) return WMSM_OK;
        return fail(error, WMSM_ERROR_ARGUMENT, "\"%s\" cannot hold points of %s (%s)", name,
                    group->name, cause.message);
    }
    return fail_unknown(name, error);
}

/* Half of all x lie on the curve, so a compressed preset can fit a few points by luck. */
enum { LEADING_POINTS = 32, CONVINCING_COMPRESSED_POINTS = 12 };

static bool leading_points_fit(const struct point_source *source, unsigned least_finite) {
    const struct group *group = source->group;
    unsigned finite = 0;
    for (uint64_t i = 0; i < MIN(source->count, LEADING_POINTS); i++) {
        uint64_t point[MAX_POINT_WORDS];
        if (points_decode(source, i, 1, WMSM_CHECK_CURVE, point, NULL) != WMSM_OK) return false;
        finite += !group_is_infinity(group, point);
    }
    return finite >= least_finite;
}

static const char *fitting_preset(const struct point_source *source, bool compressed) {
    const uint64_t bytes = (source->count - 1) * source->layout.stride + source->layout.bytes;
    for (size_t i = 0; i < COUNT_OF(presets); i++) {
        const wmsm_encoding encoding = preset_encoding(&presets[i], source->group);
        struct point_source trial = *source;
        if (encoding.compressed != compressed || !preset_serves(&presets[i], source->group) ||
            point_layout_resolve(source->group, &encoding, &trial.layout, NULL) != WMSM_OK ||
            bytes < trial.layout.bytes)
            continue;
        trial.count = (bytes - trial.layout.bytes) / trial.layout.stride + 1;
        if (leading_points_fit(&trial, compressed ? CONVINCING_COMPRESSED_POINTS : 1))
            return presets[i].name;
    }
    return NULL;
}

void preset_suggest(const struct point_source *source, wmsm_error *error) {
    if (!error || error->status != WMSM_ERROR_POINT || leading_points_fit(source, 0)) return;
    const char *name = fitting_preset(source, false);
    if (!name) name = fitting_preset(source, true);
    if (!name) return;
    const size_t length = strlen(error->message);
    snprintf(error->message + length, sizeof error->message - length,
             "; the leading points fit the encoding \"%s\"", name);
}
