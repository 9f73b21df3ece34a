#include "msm/gpu/known_answer.h"

#include <string.h>

#include "base/error.h"
#include "base/integer.h"
#include "msm/gpu/bad_points.h"
#include "msm/known.h"

/* Every base is the identity, a point Q, a small multiple of a point P, or the negative of one. So
 * an answer takes the host two multiplications, and equal and opposite points meet all the time, in
 * every kernel that adds. An odd kind is the negative of the one before it. */
enum { KIND_IDENTITY = 0, KIND_Q = 2, KIND_P = 4, MOST_MULTIPLES = (KNOWN_KINDS - KIND_P) / 2 };

static uint8_t kind_of_multiple(size_t multiple) { return (uint8_t)(KIND_P + 2 * (multiple - 1)); }

/* Most scalars have few digits: many terms then fill the workgroups, and cost few additions. */
enum scalar_mix {
    THIN,    /* a byte in each half; every 16th has full length */
    ONES,    /* mostly ones, whose bucket spans many workgroups; else one small digit anywhere */
    CROWDED, /* four small digits, over multiples of P alone: sums keep meeting their next term */
    LATE,    /* zeros, and then thin ones from the upper lanes of the second workgroup on */
    TRIPLES, /* see make_triples */
    ONE_BIN, /* thin ones, whose lowest digits mostly share a bin */
};

enum { USUAL_TERMS = 860 };

/* The second chunk of ONES is all ones, so its stream ends inside that bucket of the first. */
enum { ONES_CHUNK = 800 };

/* The lowest window of ONE_BIN has 12 bits, and its keys fall into these bins. */
enum { FEW_BINS = 8, CROWDED_BIN = 5, BIN_KEYS = 256 };

enum { FIRST_LATE_TERM = 288, LOADER_CHUNK = 112, LOADER_COPIES = 4, PADDING = 3 };

/* The different x coordinates in a loader's run. A decompression with a broken sign rule still
 * picks the right y for half of all x, so it passes with a chance of 2^-12. */
enum { LOADER_POINTS = 12 };

struct known_run {
    uint32_t terms;
    struct {
        uint32_t first, count;
    } msms[KNOWN_MSMS];
    enum scalar_mix mix;
    uint32_t multiples; /* the largest multiple of P among the bases, if that is over 2 */
    bool resident, in_subgroup, sparse, padded, tests_loaders;
    bool tests_fetch_and_waves; /* it fetches its second chunk, and has a wave of short slices */
    bool has_outsider;          /* Q lies outside the subgroup, if any point does */
    wmsm_encoding encoding;
    wmsm_flag_bits compressed_flags; /* of the encoding under LOADER_DECOMPRESS */
    uint32_t window, chunk, threads;
    struct plan_caps caps;
};

static const struct known_run runs[KNOWN_RUNS] = {
    /* As most jobs are. Few threads make slices and segments long, the sort has two levels of
     * several tiles, and the second chunk is fetched while the first is summed. Short slices follow
     * the long ones. */
    {.terms = USUAL_TERMS,
     .msms = {{0, USUAL_TERMS}},
     .mix = THIN,
     .resident = true,
     .in_subgroup = true,
     .encoding = {.montgomery_bits = 256},
     .window = 8,
     .chunk = 560,
     .threads = 128,
     .tests_fetch_and_waves = true,
     .caps = {.level_bits = 4, .joins_bits = true}},
    /* Slices of one entry make enough heads for three levels of the merge. They lie where the
     * buckets of the run before did, so a head that is read but was never written shows. */
    {.terms = USUAL_TERMS,
     .msms = {{0, USUAL_TERMS}},
     .mix = ONES,
     .sparse = true,
     .window = 6,
     .chunk = ONES_CHUNK,
     .threads = 1088,
     .caps = {.slice = 1}},
    /* A sparse batch, in two segments of bases. The second overwrites the heads of the first. */
    {.terms = USUAL_TERMS,
     .msms = {{37, 823}, {400, 200}, {0, 3}},
     .mix = CROWDED,
     .sparse = true,
     .padded = true,
     .encoding = {.byte_order = WMSM_BIG_ENDIAN, .fp2_order = WMSM_C1_FIRST, .unreduced = 1},
     .window = 6,
     .chunk = 480,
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
     .caps = {.pass_windows = 17, .digits = 64, .joins_bits = true}},
    /* Hundreds of different doublings, each in a thread of its own. */
    {.terms = 2 * MOST_MULTIPLES,
     .msms = {{0, 2 * MOST_MULTIPLES}},
     .mix = TRIPLES,
     .multiples = MOST_MULTIPLES,
     .resident = true,
     .window = 8,
     .chunk = MOST_MULTIPLES,
     .threads = 4096,
     .caps = {.slice = 1}},
    /* The loaders, on two chunks of points. */
    {.terms = 2 * LOADER_CHUNK,
     .msms = {{0, 2 * LOADER_CHUNK}},
     .mix = THIN,
     .multiples = LOADER_POINTS,
     .resident = true,
     .in_subgroup = true,
     .tests_loaders = true,
     .compressed_flags = WMSM_FLAGS_ARKWORKS,
     .window = 5,
     .threads = 128,
     .caps = {.copies = LOADER_COPIES}},
    {.terms = 3 * LOADER_CHUNK,
     .msms = {{0, 3 * LOADER_CHUNK}},
     .mix = LATE,
     .multiples = LOADER_POINTS,
     .resident = true,
     .tests_loaders = true,
     .compressed_flags = WMSM_FLAGS_BARRETENBERG,
     .window = 5,
     .threads = 128,
     .caps = {.copies = LOADER_COPIES / 2}},
    /* FIRST_BINS_RUN: whole tiles and a part of one, of two MSMs. */
    {.terms = KNOWN_TERMS,
     .msms = {{0, 300}, {700, KNOWN_TERMS - 700}},
     .mix = THIN,
     .resident = true,
     .in_subgroup = true,
     .window = 10,
     .threads = 128,
     .caps = {.bins = 128}},
    /* Hundreds of short tiles, and a bin that overflows the list and the entries of `gather`. */
    {.terms = KNOWN_TERMS,
     .msms = {{0, KNOWN_TERMS}},
     .mix = ONE_BIN,
     .resident = true,
     .window = 13,
     .threads = 512,
     .caps = {.bins = FEW_BINS, .tile = 16, .pass_windows = 10}},
    /* The same sort on every second multiple. */
    {.terms = 3 * LOADER_CHUNK,
     .msms = {{10, 3 * LOADER_CHUNK - 10}},
     .mix = THIN,
     .multiples = LOADER_POINTS,
     .resident = true,
     .tests_loaders = true,
     .compressed_flags = WMSM_FLAGS_ARKWORKS,
     .window = 5,
     .threads = 128,
     .caps = {.bins = FEW_BINS, .tile = 256, .copies = LOADER_COPIES / 2}},
};

bool known_run_tests_loaders(unsigned index) { return runs[index].tests_loaders; }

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

static wmsm_status make_kinds(struct known_answer *answer, const struct known_run *run,
                              wmsm_error *error) {
    const struct group *group = answer->load.source.group;
    const struct point_layout host = point_layout_of_host(group);
    uint64_t(*points)[MAX_POINT_WORDS] = answer->kind_points;
    TRY(known_points(group, 0, 0, 1, &host, (uint8_t *)points[KIND_P], error));
    TRY(known_points(group, 0, 1, 1, &host, (uint8_t *)points[KIND_Q], error));
    if (run->has_outsider && !group->prime_order) TRY(find_outsider(group, points[KIND_Q], error));

    const natural one = natural_of(1);
    const size_t multiples = MAX(run->multiples, 2);
    group_point p, sum;
    group_multiply(group, &p, points[KIND_P], &one);
    group->set_identity(&sum);
    group->to_host_point(&sum, points[KIND_IDENTITY]);
    for (size_t multiple = 1; multiple <= multiples; multiple++) {
        group->add(&sum, &p);
        group->to_host_point(&sum, points[kind_of_multiple(multiple)]);
    }
    for (size_t kind = KIND_Q; kind <= kind_of_multiple(multiples); kind += 2) {
        memcpy(points[kind + 1], points[kind], sizeof points[kind]);
        negate(group, points[kind + 1]);
    }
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
        const bool is_one = index >= ONES_CHUNK || random_below(random, 8) < 5;
        const uint32_t place = is_one ? 0 : random_below(random, SCALAR_BYTES);
        scalar[place] = (uint8_t)(is_one ? 1 : 1 + random_below(random, 4));
    } else if (mix == CROWDED) {
        for (size_t digit = 0; digit < 4; digit++)
            scalar[3 * digit] = (uint8_t)random_below(random, 3);
    } else {
        for (size_t half = 0; half < SCALAR_BYTES; half += SCALAR_BYTES / 2) {
            const size_t place = half + random_below(random, SCALAR_BYTES / 2 - 1);
            scalar[place] = (uint8_t)random_below(random, 256);
        }
    }
    if (mix == ONE_BIN && random_below(random, 16)) {
        const uint32_t size = 1 + CROWDED_BIN * BIN_KEYS + random_below(random, BIN_KEYS);
        scalar[0] = (uint8_t)size;
        scalar[1] = (uint8_t)(size >> 8);
    }
}

/* The loaders spend hundreds of additions on a finite point, so most of their bases are the
 * identity. Four in sixteen are finite, and so are the last LOADER_POINTS of a chunk, which fall to
 * the upper lanes of its second workgroup. */
static uint8_t choose_loader_kind(enum scalar_mix mix, size_t index, uint64_t *random) {
    const bool is_finite = index % 16 >= 12 || index % LOADER_CHUNK >= LOADER_CHUNK - LOADER_POINTS;
    if (!is_finite || (mix == LATE && index < FIRST_LATE_TERM)) return KIND_IDENTITY;
    return (uint8_t)(kind_of_multiple(1 + index % LOADER_POINTS) + random_below(random, 2));
}

static uint8_t choose_kind(unsigned run, size_t index, uint64_t *random) {
    const enum scalar_mix mix = runs[run].mix;
    if (runs[run].tests_loaders) return choose_loader_kind(mix, index, random);
    if (mix == CROWDED && !has_full_length(mix, index))
        return (uint8_t)(KIND_P + random_below(random, 4));
    const uint32_t draw = random_below(random, 7);
    return (uint8_t)(draw == 6 ? KIND_IDENTITY : KIND_Q + draw);
}

static void draw_terms(struct known_answer *answer, unsigned run) {
    uint64_t random = run;
    for (size_t i = 0; i < runs[run].terms; i++) {
        make_scalar(answer->load.source.group, runs[run].mix, i, &random, answer->scalars[i]);
        answer->kinds[i] = choose_kind(run, i, &random);
    }
}

static void put_digit(uint8_t scalar[SCALAR_BYTES], unsigned bit, unsigned digit) {
    scalar[bit / 8] |= (uint8_t)(digit << bit % 8);
    scalar[bit / 8 + 1] |= (uint8_t)(digit << bit % 8 >> 8);
}

/* Each chunk has the bases P, 2P, 3P, ... A bucket gets a P and b P from the first, and (a + b) P
 * from the second, so every bucket doubles another sum. In one doubling of fifty the two x are 2p
 * apart, which is the longest path through fp_is_zero. */
static void make_triples(struct known_answer *answer, const struct known_run *run) {
    enum { WINDOWS = 32, BUCKETS = 24 };
    const unsigned bits = bits_per_copy(answer->load.source.group, run->in_subgroup, 1);
    const struct windows windows = windows_cut(bits, (unsigned)divide_up(bits, run->window), false);
    memset(answer->scalars, 0, (size_t)run->terms * SCALAR_BYTES);
    for (size_t i = 0; i < run->terms; i++)
        answer->kinds[i] = kind_of_multiple(1 + i % MOST_MULTIPLES);
    for (unsigned window = 0; window < WINDOWS; window++) {
        const unsigned bit = window_first_bit(&windows, window);
        for (unsigned a = 1; a <= BUCKETS; a++) {
            const unsigned b = BUCKETS + a + window;
            const unsigned digit = 64 - BUCKETS + a; /* the upper lanes of `fold` take these */
            put_digit(answer->scalars[a - 1], bit, digit);
            put_digit(answer->scalars[b - 1], bit, digit);
            put_digit(answer->scalars[MOST_MULTIPLES + a + b - 1], bit, digit);
        }
    }
}

/* Each kind is encoded once, and then copied. */
static void encode_bases(struct known_answer *answer) {
    const struct point_source *source = &answer->load.source;
    const uint8_t *first_of_kind[KNOWN_KINDS] = {0};
    for (size_t i = 0; i < source->count; i++) {
        const uint8_t kind = answer->kinds[i];
        uint8_t *bytes = answer->points + i * source->layout.stride;
        if (first_of_kind[kind]) {
            memcpy(bytes, first_of_kind[kind], source->layout.stride);
        } else {
            points_encode(source->group, &source->layout, answer->kind_points[kind], 1, bytes);
            first_of_kind[kind] = bytes;
        }
    }
}

static void sum_on_host(const struct known_answer *answer, const struct msm_terms *terms,
                        group_point *sum) {
    const struct group *group = answer->load.source.group;
    natural weights[KIND_P + 2] = {0}; /* those of its multiples count for P */
    for (size_t i = 0; i < terms->count; i++) {
        unsigned kind = answer->kinds[terms->first_base + i];
        natural weight = natural_of(0);
        memcpy(weight.words, terms->scalars + i * SCALAR_BYTES, SCALAR_BYTES);
        if (kind >= KIND_P) {
            const natural multiple = natural_of(1 + (kind - KIND_P) / 2);
            weight = natural_mul(&weight, &multiple);
            kind = KIND_P + kind % 2;
        }
        weights[kind] = natural_add(&weights[kind], &weight);
    }
    group->set_identity(sum);
    for (size_t kind = KIND_Q; kind < COUNT_OF(weights); kind++) {
        if (natural_compare(&weights[kind], &weights[kind ^ 1]) <= 0) continue;
        const natural excess = natural_sub(&weights[kind], &weights[kind ^ 1]);
        group_point multiple;
        group_multiply(group, &multiple, answer->kind_points[kind], &excess);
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

/* Gives `xyzz` at least two workgroups, whatever their size. The chunk that is fetched is long
 * enough for some lanes of the second workgroup to fetch two words. */
static void size_threads_and_chunk(struct gpu_msm *msm, const struct known_run *run) {
    enum { WORDS_A_SCALAR = SCALAR_BYTES / 16, SOME_LANES = 64, LARGEST_WITH_SHORT_WAVE = 128 };
    struct variant *variant = &msm->variant;
    const uint32_t workgroup =
        variant->accumulator == WMSM_ACCUMULATOR_XYZZ ? variant->workgroup : 0;
    variant->threads = MAX(run->threads, 2 * workgroup);
    variant->chunk = run->chunk;
    if (!run->tests_fetch_and_waves) return;
    const uint32_t fetched = (variant->threads + workgroup + SOME_LANES) / WORDS_A_SCALAR;
    variant->chunk = MIN(run->chunk, run->terms - fetched);
    /* Larger workgroups never have a short wave, and the first would take all the entries. */
    if (workgroup > LARGEST_WITH_SHORT_WAVE) return;
    variant->stretch = 2; /* more would leave nothing for the short slices */
    msm->caps.short_wave = variant->threads;
}

wmsm_status known_answer_init(struct known_answer *answer, const struct variant *variant,
                              loader_set loaders, unsigned index, wmsm_error *error) {
    const struct group *group = variant->group;
    const struct known_run *run = &runs[index];
    if (!run->tests_loaders) loaders = 0;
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
    TRY(make_kinds(answer, run, error));
    if (run->mix == TRIPLES)
        make_triples(answer, run);
    else
        draw_terms(answer, index);
    encode_bases(answer);

    struct gpu_msm *msm = &answer->msm;
    *msm = (struct gpu_msm){
        .variant = *variant,
        .batch = {.group = group, .in_subgroup = run->in_subgroup, .msms = answer->terms},
        .sample.density = run->sparse ? 0 : 1,
        .streamed = answer->load.source,
        .caps = run->caps,
    };
    msm->caps.ignores_speed = true;
    msm->caps.copies = MIN(run->caps.copies, answer->load.copies);
    msm->variant.window = run->window;
    size_threads_and_chunk(msm, run);
    for (size_t i = 0; i < KNOWN_MSMS && run->msms[i].count; i++) {
        answer->terms[msm->batch.count++] =
            (struct msm_terms){.first_base = run->msms[i].first,
                               .count = run->msms[i].count,
                               .scalars = answer->scalars[run->msms[i].first]};
        sum_on_host(answer, &answer->terms[i], &answer->expected[i]);
    }
    return scalar_layout_resolve(&WMSM_INIT(wmsm_encoding), &msm->batch.layout, error);
}

static bool same_point(const struct group *group, const group_point *a, const group_point *b) {
    uint64_t first[MAX_POINT_WORDS], second[MAX_POINT_WORDS];
    group->to_host_point(a, first);
    group->to_host_point(b, second);
    return memcmp(first, second, group_host_point_bytes(group)) == 0;
}

/* Where a load counts no identities, sums do not look for them. */
static bool identities_are_counted(const struct known_answer *answer) {
    uint32_t identities = 0;
    for (size_t i = 0; i < answer->load.source.count; i++)
        identities += answer->kinds[i] == KIND_IDENTITY;
    return !answer->msm.resident.points || answer->msm.resident.identities == identities;
}

bool known_answer_matches(const struct known_answer *answer) {
    if (!identities_are_counted(answer)) return false;
    for (size_t i = 0; i < answer->msm.batch.count; i++)
        if (!same_point(answer->msm.batch.group, &answer->sums[i], &answer->expected[i]))
            return false;
    return true;
}
