#include "msm/gpu/known_answer.h"

#include <string.h>

#include "base/error.h"
#include "base/integer.h"
#include "msm/gpu/bad_points.h"
#include "msm/known.h"

/* Every base is P, 2P or Q, the negative of one, or the identity. So the answer takes the host
 * three multiplications, and equal and opposite points meet all the time, in every kernel that
 * adds. Kind 2i is point i, and kind 2i + 1 its negative. */
enum { FIRST_KIND_OF_Q = 4, IDENTITY_KIND = 6, KINDS };

/* Most scalars have few digits: many terms then fill the workgroups, and cost few additions. */
enum scalar_mix {
    THIN,    /* a byte in each half; every 16th has full length */
    ONES,    /* mostly ones, whose bucket spans many workgroups; else one small digit anywhere */
    CROWDED, /* four small digits, over multiples of P alone: sums keep meeting their next term */
    LATE,    /* zeros, and then thin ones from the upper lanes of the second workgroup on */
};

enum { FIRST_LATE_TERM = 288, LOADER_CHUNK = 112, LOADER_COPIES = 4, PADDING = 3 };

struct known_run {
    uint32_t terms;
    struct {
        uint32_t first, count;
    } msms[KNOWN_MSMS];
    enum scalar_mix mix;
    bool resident, in_subgroup, sparse, padded;
    bool has_outsider; /* Q lies outside the subgroup, if any point does */
    wmsm_encoding encoding;
    wmsm_flag_bits compressed_flags; /* of the encoding under LOADER_DECOMPRESS */
    uint32_t window, chunk, threads;
    struct plan_caps caps;
};

static const struct known_run runs[KNOWN_RUNS] = {
    /* As most jobs are. Few threads make slices and segments long, the sort has two levels of
     * several tiles, and the second chunk is fetched while the first is summed. */
    {.terms = KNOWN_TERMS,
     .msms = {{0, KNOWN_TERMS}},
     .mix = THIN,
     .resident = true,
     .in_subgroup = true,
     .encoding = {.montgomery_bits = 256},
     .window = 8,
     .chunk = 560,
     .threads = 128,
     .caps = {.level_bits = 4}},
    /* Slices of one entry make enough heads for three levels of the merge. They lie where the
     * buckets of the run before did, so a head that is read but was never written shows. */
    {.terms = KNOWN_TERMS,
     .msms = {{0, KNOWN_TERMS}},
     .mix = ONES,
     .sparse = true,
     .window = 6,
     .threads = 1024,
     .caps = {.slice = 1}},
    /* A sparse batch, in two segments of bases. */
    {.terms = KNOWN_TERMS,
     .msms = {{37, 823}, {400, 200}, {0, 3}},
     .mix = CROWDED,
     .sparse = true,
     .padded = true,
     .encoding = {.byte_order = WMSM_BIG_ENDIAN, .fp2_order = WMSM_C1_FIRST, .unreduced = 1},
     .window = 6,
     .chunk = 700,
     .threads = 192},
    /* Scalars that overflow a sparse stream, and are then summed in two passes. The short MSMs put
     * more keys into a later tile of the sort than it has slots for. */
    {.terms = 400,
     .msms = {{0, 400}, {300, 40}, {360, 40}},
     .mix = LATE,
     .sparse = true,
     .has_outsider = true,
     .encoding = {.infinity = WMSM_INFINITY_FLAG, .flags = WMSM_FLAGS_ARKWORKS},
     .window = 8,
     .threads = 512,
     .caps = {.pass_windows = 17, .digits = 64}},
    /* The loaders, on two chunks of points. */
    {.terms = 2 * LOADER_CHUNK,
     .msms = {{0, 2 * LOADER_CHUNK}},
     .mix = THIN,
     .resident = true,
     .in_subgroup = true,
     .compressed_flags = WMSM_FLAGS_ARKWORKS,
     .window = 5,
     .threads = 128,
     .caps = {.copies = LOADER_COPIES}},
    {.terms = 3 * LOADER_CHUNK,
     .msms = {{0, 3 * LOADER_CHUNK}},
     .mix = LATE,
     .resident = true,
     .compressed_flags = WMSM_FLAGS_BARRETENBERG,
     .window = 5,
     .threads = 128,
     .caps = {.copies = LOADER_COPIES / 2}},
};

static uint32_t random_below(uint64_t *state, uint32_t bound) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*state >> 33) % bound;
}

static void negate(const struct group *group, uint64_t *host_point) {
    const size_t bytes = group->element_bytes;
    const size_t offset = group->shape == SHAPE_EDWARDS ? 0 : group->degree * bytes;
    for (unsigned i = 0; i < group->degree; i++) {
        uint8_t *element = (uint8_t *)host_point + offset + i * bytes;
        natural value = natural_of(0);
        memcpy(value.words, element, bytes);
        value = natural_sub(&group->constants()->p, &value);
        memcpy(element, value.words, bytes);
    }
}

struct base_kinds {
    uint64_t points[KINDS][MAX_POINT_WORDS]; /* as host points */
    uint8_t of_base[KNOWN_TERMS];
};

static wmsm_status make_kinds(const struct group *group, bool has_outsider,
                              struct base_kinds *kinds, wmsm_error *error) {
    const struct point_layout host = point_layout_of_host(group);
    TRY(known_points(group, 0, 0, 1, &host, (uint8_t *)kinds->points[0], error));
    TRY(known_points(group, 0, 1, 1, &host, (uint8_t *)kinds->points[FIRST_KIND_OF_Q], error));
    if (has_outsider && !group->prime_order)
        TRY(find_outsider(group, kinds->points[FIRST_KIND_OF_Q], error));
    const natural two = natural_of(2);
    group_point point;
    group_multiply(group, &point, kinds->points[0], &two);
    group->to_host_point(&point, kinds->points[2]);
    for (size_t kind = 0; kind < IDENTITY_KIND; kind += 2) {
        memcpy(kinds->points[kind + 1], kinds->points[kind], sizeof kinds->points[kind]);
        negate(group, kinds->points[kind + 1]);
    }
    group->set_identity(&point);
    group->to_host_point(&point, kinds->points[IDENTITY_KIND]);
    return WMSM_OK;
}

/* Random, or one of the values at which the reduction to the residue nearest zero turns. */
static natural full_scalar(const struct group *group, uint64_t *random) {
    const natural *r = &group->constants()->r, one = natural_of(1);
    const natural half = natural_shift_right(r, 1);
    natural scalar = natural_of(0);
    switch (random_below(random, 12)) {
    case 0: return *r;
    case 1: return natural_sub(r, &one);
    case 2: return half;
    case 3: return natural_add(&half, &one);
    case 4: memset(scalar.words, 0xFF, SCALAR_BYTES); return scalar;
    default:
        for (size_t i = 0; i < SCALAR_BYTES; i++)
            ((uint8_t *)scalar.words)[i] = (uint8_t)random_below(random, 256);
        return scalar;
    }
}

static bool has_full_length(enum scalar_mix mix, size_t index) {
    return mix != ONES && index % (mix == CROWDED ? 64 : 16) == 15;
}

static void make_scalar(const struct group *group, enum scalar_mix mix, size_t index,
                        uint64_t *random, uint8_t scalar[SCALAR_BYTES]) {
    memset(scalar, 0, SCALAR_BYTES);
    if (mix == LATE && index < FIRST_LATE_TERM) return;
    if (has_full_length(mix, index)) {
        const natural full = full_scalar(group, random);
        memcpy(scalar, full.words, SCALAR_BYTES);
    } else if (mix == ONES) {
        const bool is_one = random_below(random, 8) < 5;
        const uint32_t place = is_one ? 0 : random_below(random, SCALAR_BYTES);
        scalar[place] = (uint8_t)(is_one ? 1 : 1 + random_below(random, 3));
    } else if (mix == CROWDED) {
        for (size_t digit = 0; digit < 4; digit++)
            scalar[3 * digit] = (uint8_t)random_below(random, 3);
    } else {
        for (size_t half = 0; half < SCALAR_BYTES; half += SCALAR_BYTES / 2) {
            const size_t place = half + random_below(random, SCALAR_BYTES / 2 - 1);
            scalar[place] = (uint8_t)random_below(random, 256);
        }
    }
}

/* The loaders spend hundreds of additions on a finite point, so their runs have few. */
static uint8_t choose_kind(unsigned run, size_t index, uint64_t *random) {
    const enum scalar_mix mix = runs[run].mix;
    if (run >= FIRST_LOADER_RUN && (index % 16 < 12 || (mix == LATE && index < FIRST_LATE_TERM)))
        return IDENTITY_KIND;
    return (uint8_t)random_below(
        random, mix == CROWDED && !has_full_length(mix, index) ? FIRST_KIND_OF_Q : KINDS);
}

static void sum_on_host(const struct group *group, const struct base_kinds *kinds,
                        const struct msm_terms *terms, group_point *sum) {
    natural weights[KINDS] = {0};
    for (size_t i = 0; i < terms->count; i++) {
        natural *weight = &weights[kinds->of_base[terms->first_base + i]];
        natural scalar = natural_of(0);
        memcpy(scalar.words, terms->scalars + i * SCALAR_BYTES, SCALAR_BYTES);
        *weight = natural_add(weight, &scalar);
    }
    group->set_identity(sum);
    for (size_t kind = 0; kind < IDENTITY_KIND; kind++) {
        if (natural_compare(&weights[kind], &weights[kind ^ 1]) <= 0) continue;
        const natural excess = natural_sub(&weights[kind], &weights[kind ^ 1]);
        group_point multiple;
        group_multiply(group, &multiple, kinds->points[kind], &excess);
        group->add(sum, &multiple);
    }
}

static wmsm_status make_layout(const struct group *group, const struct known_run *run,
                               loader_set loaders, struct point_layout *layout, wmsm_error *error) {
    wmsm_encoding encoding = run->encoding;
    if (run->padded) encoding.element_bytes = group->element_bytes + PADDING;
    if (loaders & LOADER_DECOMPRESS) {
        encoding.compressed = 1;
        encoding.flags = run->compressed_flags;
    }
    return point_layout_resolve(group, &encoding, layout, error);
}

static void make_terms(struct known_answer *answer, unsigned index, struct base_kinds *kinds) {
    const struct known_run *run = &runs[index];
    const struct point_source *source = &answer->load.source;
    uint64_t random = index;
    for (size_t i = 0; i < run->terms; i++) {
        make_scalar(source->group, run->mix, i, &random, answer->scalars[i]);
        kinds->of_base[i] = choose_kind(index, i, &random);
    }

    const size_t bytes = source->layout.stride;
    uint8_t encoded[KINDS][WMSM_MAX_POINT_BYTES];
    for (size_t kind = 0; kind < KINDS; kind++)
        points_encode(source->group, &source->layout, kinds->points[kind], 1, encoded[kind]);
    for (size_t i = 0; i < run->terms; i++)
        memcpy(answer->points + i * bytes, encoded[kinds->of_base[i]], bytes);
}

wmsm_status known_answer_init(struct known_answer *answer, const struct variant *variant,
                              loader_set loaders, unsigned index, wmsm_error *error) {
    const struct group *group = variant->group;
    const struct known_run *run = &runs[index];
    if (index < FIRST_LOADER_RUN) loaders = 0;
    answer->resident = run->resident;
    answer->load = (struct gpu_load){
        .variant = *variant,
        .source = {.group = group, .bytes = answer->points, .count = run->terms},
        .check = loaders & LOADER_SUBGROUP ? WMSM_CHECK_SUBGROUP : WMSM_CHECK_CURVE,
        .in_subgroup = run->in_subgroup,
        .copies = loaders & LOADER_MULTIPLES ? LOADER_COPIES : 1,
        .chunk = loaders ? LOADER_CHUNK : run->chunk,
    };
    TRY(make_layout(group, run, loaders, &answer->load.source.layout, error));
    struct base_kinds kinds = {0};
    TRY(make_kinds(group, run->has_outsider, &kinds, error));
    make_terms(answer, index, &kinds);

    struct gpu_msm *msm = &answer->msm;
    *msm = (struct gpu_msm){
        .variant = *variant,
        .batch = {.group = group, .in_subgroup = run->in_subgroup, .msms = answer->terms},
        .density = run->sparse ? 0 : 1,
        .streamed = answer->load.source,
        .caps = run->caps,
    };
    msm->caps.copies = MIN(run->caps.copies, answer->load.copies);
    msm->variant.window = run->window;
    msm->variant.chunk = run->chunk;
    msm->variant.threads = run->threads;
    for (size_t i = 0; i < KNOWN_MSMS && run->msms[i].count; i++) {
        answer->terms[msm->batch.count++] =
            (struct msm_terms){.first_base = run->msms[i].first,
                               .count = run->msms[i].count,
                               .scalars = answer->scalars[run->msms[i].first]};
        sum_on_host(group, &kinds, &answer->terms[i], &answer->expected[i]);
    }
    return scalar_layout_resolve(&WMSM_INIT(wmsm_encoding), &msm->batch.layout, error);
}

static bool same_point(const struct group *group, const group_point *a, const group_point *b) {
    uint64_t first[MAX_POINT_WORDS], second[MAX_POINT_WORDS];
    group->to_host_point(a, first);
    group->to_host_point(b, second);
    return memcmp(first, second, group_host_point_bytes(group)) == 0;
}

bool known_answer_matches(const struct known_answer *answer) {
    for (size_t i = 0; i < answer->msm.batch.count; i++)
        if (!same_point(answer->msm.batch.group, &answer->sums[i], &answer->expected[i]))
            return false;
    return true;
}
