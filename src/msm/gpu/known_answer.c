#include "msm/gpu/known_answer.h"

#include <string.h>

#include "base/error.h"
#include "msm/cpu/cpu.h"
#include "msm/known.h"

/* Every base is one of a few points, the negative of one, or the identity. With few buckets, P + P
 * and P - P then meet all the time: in a thread's slice, in the merge and in the reduction. The
 * first terms share one scalar, which crowds buckets so that they are cut across several slices. */
enum { DISTINCT = 3, KINDS = 2 * DISTINCT + 1, CROWD = 24 };
enum { SHORT_WINDOW = 4, LONG_WINDOW = 8, CHUNK = 40, COPIES = 3 };

/* With few, slices are long enough to fetch in; with many, the merge has several levels. */
enum { FEW_THREADS = 64, MANY_THREADS = 512 };

/* Kind 2i is point i, kind 2i + 1 its negative, and the last kind the identity. The second MSM is
 * the terms from CANCELLING on: P, -P and the identity. */
static const uint8_t opening[] = {0, 0, 0, 0, 2, 3, KINDS - 1};
enum { CANCELLING = 4 };

static uint32_t next_random(uint64_t *state) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*state >> 33);
}

static void negate(const struct group *group, uint8_t *host_point) {
    const size_t bytes = group->element_bytes;
    uint8_t *coordinate = host_point + (group->shape == SHAPE_EDWARDS ? 0 : group->degree * bytes);
    for (unsigned i = 0; i < group->degree; i++) {
        natural element = natural_of(0);
        memcpy(element.words, coordinate + i * bytes, bytes);
        element = natural_sub(&group->constants()->p, &element);
        memcpy(coordinate + i * bytes, element.words, bytes);
    }
}

typedef uint64_t any_point[MAX_POINT_WORDS];

static wmsm_status make_kinds(const struct group *group, any_point kinds[KINDS],
                              wmsm_error *error) {
    const struct point_layout host = point_layout_of_host(group);
    for (size_t i = 0; i < DISTINCT; i++) {
        TRY(known_points(group, 0, i, 1, &host, (uint8_t *)kinds[2 * i], error));
        memcpy(kinds[2 * i + 1], kinds[2 * i], group_host_point_bytes(group));
        negate(group, (uint8_t *)kinds[2 * i + 1]);
    }
    group_point identity;
    group->set_identity(&identity);
    group->to_host_point(&identity, kinds[KINDS - 1]);
    return WMSM_OK;
}

static wmsm_status make_terms(struct known_answer *answer, const struct group *group,
                              wmsm_error *error) {
    any_point kinds[KINDS];
    TRY(make_kinds(group, kinds, error));
    const size_t bytes = group_host_point_bytes(group);
    uint64_t random = 1;
    for (size_t i = 0; i < KNOWN_TERMS; i++) {
        const size_t kind = i < sizeof opening ? opening[i] : next_random(&random) % KINDS;
        memcpy((uint8_t *)answer->points + i * bytes, kinds[kind], bytes);
        for (size_t at = 0; at < SCALAR_BYTES; at++)
            answer->scalars[i][at] =
                0 < i && i < CROWD ? answer->scalars[0][at] : (uint8_t)next_random(&random);
    }
    memset(answer->scalars[KNOWN_TERMS - 2], 0, SCALAR_BYTES);
    memset(answer->scalars[KNOWN_TERMS - 1], 0xFF, SCALAR_BYTES);

    answer->terms[0] = (struct msm_terms){.count = KNOWN_TERMS, .scalars = answer->scalars[0]};
    answer->terms[1] = (struct msm_terms){.first_base = CANCELLING,
                                          .count = sizeof opening - CANCELLING,
                                          .scalars = answer->scalars[0]};
    return WMSM_OK;
}

loader_set loaders_of(const struct gpu_load *load) {
    const bool subgroup = load->check == WMSM_CHECK_SUBGROUP && !load->variant.group->prime_order;
    return (load->source.layout.compressed ? LOADER_DECOMPRESS : 0U) |
           (subgroup ? LOADER_SUBGROUP : 0U) | (load->copies > 1 ? LOADER_MULTIPLES : 0U);
}

/* About half of all small numbers are the coordinate of a point, and most points are outsiders. */
static wmsm_status find_outsider(const struct group *group, const struct point_layout *compressed,
                                 any_point outsider, wmsm_error *error) {
    uint8_t bytes[WMSM_MAX_POINT_BYTES] = {0};
    const struct point_source source = {group, *compressed, bytes, 1};
    for (bytes[0] = 2; bytes[0] != 0; bytes[0]++)
        if (points_decode(&source, 0, 1, WMSM_CHECK_CURVE, outsider, NULL) == WMSM_OK &&
            points_decode(&source, 0, 1, WMSM_CHECK_SUBGROUP, NULL, NULL) == WMSM_ERROR_POINT)
            return WMSM_OK;
    return fail(error, WMSM_ERROR_ARGUMENT, "%s seems to have prime order", group->name);
}

static wmsm_status make_loads(struct known_answer *answer, loader_set loaders, wmsm_error *error) {
    const struct group *group = answer->msm.batch.group;
    const wmsm_encoding arkworks = {.size = sizeof arkworks,
                                    .infinity = WMSM_INFINITY_FLAG,
                                    .flags = WMSM_FLAGS_ARKWORKS,
                                    .compressed = 1};
    struct point_layout compressed;
    TRY(point_layout_resolve(group, &arkworks, &compressed, error));
    const struct point_layout layout =
        loaders & LOADER_DECOMPRESS ? compressed : point_layout_of_host(group);
    points_encode(group, &layout, answer->points, KNOWN_TERMS, answer->encoded);
    answer->load = (struct gpu_load){
        .variant = answer->msm.variant,
        .source = {group, layout, answer->encoded, KNOWN_TERMS},
        .check = loaders & LOADER_SUBGROUP ? WMSM_CHECK_SUBGROUP : WMSM_CHECK_CURVE,
        .copies = loaders & LOADER_MULTIPLES ? COPIES : 1,
    };
    if (!(loaders & LOADER_SUBGROUP)) return WMSM_OK;

    any_point outsider;
    uint8_t *encoded = answer->encoded + (size_t)KNOWN_TERMS * layout.stride;
    TRY(find_outsider(group, &compressed, outsider, error));
    points_encode(group, &layout, outsider, 1, encoded);
    answer->outsider = answer->load;
    answer->outsider.source = (struct point_source){group, layout, encoded, 1};
    return WMSM_OK;
}

wmsm_status known_answer_init(struct known_answer *answer, const struct variant *variant,
                              loader_set loaders, wmsm_error *error) {
    const struct group *group = variant->group;
    TRY(make_terms(answer, group, error));
    struct gpu_msm *msm = &answer->msm;
    *msm = (struct gpu_msm){
        .variant = *variant,
        .batch = {.group = group, .msms = answer->terms, .count = KNOWN_MSMS},
        .streamed = {group, point_layout_of_host(group), (uint8_t *)answer->points, KNOWN_TERMS},
    };
    msm->variant.chunk = CHUNK;
    TRY(scalar_layout_resolve(&WMSM_INIT(wmsm_encoding), &msm->batch.layout, error));
    TRY(make_loads(answer, loaders, error));

    unsigned window = 0;
    struct control unwatched = {0};
    return cpu_msm(NULL, &msm->batch, answer->points, &window, answer->expected, &unwatched, error);
}

void known_answer_pose(struct known_answer *answer, bool as_most_jobs) {
    answer->load.in_subgroup = answer->msm.batch.in_subgroup = as_most_jobs;
    answer->msm.batch.count = as_most_jobs ? 1 : KNOWN_MSMS;
    answer->msm.variant.threads = as_most_jobs ? FEW_THREADS : MANY_THREADS;
    answer->msm.density = as_most_jobs ? 1 : 0;
    answer->msm.variant.window = as_most_jobs ? LONG_WINDOW : SHORT_WINDOW;
}

static bool same_point(const struct group *group, const group_point *a, const group_point *b) {
    any_point first, second;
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
