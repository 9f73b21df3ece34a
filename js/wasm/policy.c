/* The library's policy, for a package that runs the CPU and the GPU in separate instances: where a
 * job goes, and how its work is cut for the workers. A ticket is one job's question and answer. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "api/curves.h"
#include "curve/registry.h"
#include "glue.h"
#include "groth16/forecast.h"
#include "msm/cpu/cpu.h"
#include "msm/cpu/rounds.h"
#include "msm/forecast.h"
#include "ntt/forecast.h"
#include "runtime/context.h"

/* What checking a point costs, in terms of an MSM. Natively the host must decode the points anyway,
 * but here either device can, so even the cheap check is routed. */
static const double TERMS_PER_CURVE_CHECK = 1.0 / 16, TERMS_PER_SUBGROUP_CHECK = 8;

/* In point additions: a full-width term; and reading a scalar, even a zero. */
static const double ADDITIONS_PER_TERM = 25, READING_ADDITIONS = 1.0 / 16;

/* The kernels of a transform have a tenth of the products that an MSM's have. */
static const double TRANSFORM_COMPILE_COST = 0.1;

/* In additions: a further turn waits for a reply, and repeats a window's buckets. */
enum { TURN_ADDITIONS = 1200 };

/* Every turn also copies and recodes all the scalars, so further rounds cost more than they save.
 */
enum { MOST_ROUNDS = 3 };

struct ticket {
    struct work work;
    struct route route;
    /* What the forecast for a GPU needs, by `work.class.kind`. */
    union {
        struct {
            const struct group *group;
            struct msm_sizes sizes;
        } sums;
        struct {
            unsigned log_count, batch, trips;
        } transforms;
        struct {
            struct proving_key key; /* its sizes alone */
            struct query_densities densities;
        } proof;
    };
};

size_t EXPORTED(router_bytes)(void) { return sizeof(struct router); }

size_t EXPORTED(ticket_bytes)(void) { return sizeof(struct ticket); }

static struct ticket ticket_for_sums(enum work_kind kind, const struct msm_batch *batch,
                                     double density, unsigned workers) {
    const struct group *group = batch->group;
    const struct msm_sizes sizes = msm_sizes_of(batch, density);
    return (struct ticket){
        .work = {work_class_of(kind, group->element_bytes, group->degree, sizes.live_terms),
                 cpu_forecast_ms(workers, batch, density)},
        .sums = {group, sizes}};
}

void EXPORTED(ticket_for_load)(struct ticket *ticket, wmsm_curve curve, double count,
                               wmsm_check check, unsigned workers) {
    const struct group *group = group_find(curve);
    const bool is_costly = check == WMSM_CHECK_SUBGROUP && !group->prime_order;
    const double terms =
        ceil(count * (is_costly ? TERMS_PER_SUBGROUP_CHECK : TERMS_PER_CURVE_CHECK));
    const struct msm_terms like = {.count = (uint64_t)terms};
    const struct msm_batch batch = {.group = group, .msms = &like, .count = 1};
    *ticket = ticket_for_sums(WORK_LOAD, &batch, 1, workers);
}

/* The work of one MSM for the workers, in additions. */
static double work_of(uint64_t count, double density) {
    return (double)count * (density * ADDITIONS_PER_TERM + READING_ADDITIONS);
}

/* The work of an MSM whose scalars are not sampled. */
double EXPORTED(dense_work)(unsigned count) { return work_of(count, 1); }

/* Also writes each MSM's work. One without a reader is a vector's, whose scalars count as dense. */
wmsm_status EXPORTED(ticket_for_msms)(struct ticket *ticket, wmsm_curve curve,
                                      const wmsm_encoding *encoding, const wmsm_msm *msms,
                                      uint32_t count, bool in_subgroup, unsigned workers,
                                      double *works, wmsm_error *error) {
    struct msm_batch batch = {.group = group_find(curve), .in_subgroup = in_subgroup, .count = 1};
    TRY(encoding_resolve(batch.group, encoding, NULL, &batch.layout, error));
    struct msm_terms *terms = calloc(count, sizeof *terms);
    if (!terms) return fail_memory(error);

    double all = 0, live = 0;
    for (uint32_t i = 0; i < count; i++) {
        /* Like any caller's, JavaScript's wmsm_msm may be shorter than today's. */
        const wmsm_msm *msm = (const wmsm_msm *)((const char *)msms + i * msms->size);
        terms[i] = (struct msm_terms){.count = msm->count, .read = msm->read, .user = msm->user};
        batch.msms = &terms[i];
        const double density = msm->read ? scalars_sample(&batch).density : 1;
        works[i] = work_of(msm->count, density);
        all += (double)msm->count;
        live += (double)msm->count * density;
    }
    batch.msms = terms, batch.count = count;
    *ticket = ticket_for_sums(WORK_MSM, &batch, live / fmax(all, 1), workers);
    free(terms);
    return WMSM_OK;
}

/* `trips` is as for ntt_gpu_ms. One transform runs on one worker. */
void EXPORTED(ticket_for_ntt)(struct ticket *ticket, unsigned log_count, unsigned batch,
                              unsigned trips, unsigned workers) {
    *ticket = (struct ticket){
        .work = {work_class_of(WORK_NTT, SCALAR_BYTES, 1, ldexp(batch, (int)log_count)),
                 ntt_cpu_ms(log_count, batch, MIN(workers, batch))},
        .transforms = {log_count, batch, trips}};
}

/* Also writes the work of each of the key's five queries, by wmsm_js_key_part. */
void EXPORTED(ticket_for_proof)(struct ticket *ticket, const wmsm_js_key_sizes *sizes,
                                const struct query_densities *densities, unsigned workers,
                                double *works) {
    const struct proving_key key = {.g1 = group_find(sizes->curve),
                                    .g2 = group_find(sizes->g2_curve),
                                    .signal_count = sizes->signal_count,
                                    .public_count = sizes->public_count,
                                    .domain = sizes->domain_size,
                                    .log_domain = log2_up(sizes->domain_size)};
    *ticket =
        (struct ticket){.work = proof_work(&key, densities, workers), .proof = {key, *densities}};
    for (enum query query = 0; query < QUERY_END; query++)
        works[WMSM_JS_PART_A + query] =
            work_of(query_start(&key, query + 1) - query_start(&key, query), densities->of[query]);
    works[WMSM_JS_PART_B2] =
        works[WMSM_JS_PART_B1] * group_addition_cost(key.g2) / group_addition_cost(key.g1);
}

static double sums_compiling_ms(const struct family *family, const struct group *group) {
    return router_compiling_ms(family, group_addition_cost(group));
}

/* The job on a GPU of this family that has compiled nothing. */
static struct prospect cold_prospect(const struct ticket *ticket, const struct family *family) {
    const double transforms_compiling_ms = router_compiling_ms(family, TRANSFORM_COMPILE_COST);
    const struct proving_key *key = &ticket->proof.key;
    switch (ticket->work.class.kind) {
    case WORK_NTT:
        return (struct prospect){.warm_ms =
                                     ntt_gpu_ms(family, ticket->transforms.log_count,
                                                ticket->transforms.batch, ticket->transforms.trips),
                                 .compiling_ms = transforms_compiling_ms};
    case WORK_PROOF:
        return (struct prospect){.warm_ms = proof_gpu_ms(family, key, &ticket->proof.densities),
                                 .compiling_ms = transforms_compiling_ms +
                                                 sums_compiling_ms(family, key->g1) +
                                                 sums_compiling_ms(family, key->g2)};
    default:
        return (struct prospect){.warm_ms =
                                     msm_gpu_ms(family, ticket->sums.group, &ticket->sums.sizes),
                                 .compiling_ms = sums_compiling_ms(family, ticket->sums.group)};
    }
}

/* Until the adapter is known, it is taken for one of no known family. */
static struct prospect prospect_of(const struct ticket *ticket, const wmsm_js_gpu_state *gpu) {
    const struct family *family = family_find(gpu->adapter ? gpu->adapter : &(wmsm_adapter){0});
    struct prospect prospect = cold_prospect(ticket, family);
    if (gpu->compiled && !gpu->compiling) prospect.compiling_ms = 0;
    prospect.opening_ms = gpu->open ? 0 : router_opening_ms(family);
    prospect.upload_ms = router_upload_ms((double)gpu->upload_bytes);
    prospect.compiling = gpu->compiling;
    return prospect;
}

void EXPORTED(route)(struct router *router, struct ticket *ticket, const wmsm_js_gpu_state *gpu,
                     wmsm_js_route *answer) {
    struct route *route = &ticket->route;
    if (!router_rules_out_gpu(router, &ticket->work, gpu->adapter, route)) {
        const struct prospect prospect = prospect_of(ticket, gpu);
        router_choose(router, &ticket->work, &prospect, route);
    }
    *answer = (wmsm_js_route){.to_gpu = route->to_gpu,
                              .starts_gpu = route->starts_gpu,
                              .start_after_idle_ms = route->wants_gpu ? ROUTER_IDLE_MS : 0};
    _Static_assert(sizeof answer->note >= sizeof route->note, "the note must fit");
    memcpy(answer->note, route->note, sizeof route->note);
}

/* An `ms` of 0 teaches nothing. */
void EXPORTED(route_succeeded)(struct router *router, const struct ticket *ticket, double ms) {
    router_succeeded(router, &ticket->route, ms);
}

bool EXPORTED(route_failed)(struct router *router, const wmsm_error *error, bool lost) {
    return router_failed(router, error, lost);
}

bool EXPORTED(gpu_is_given_up)(const struct router *router) {
    return router->given_up.status != WMSM_OK;
}

/* The context is the GPU's alone, so it cannot know that the package has a CPU to fall back on. */
void EXPORTED(set_cpu_can_serve)(wmsm_context *context, bool can) { context->cpu_can_serve = can; }

/* Cuts `work` into turns. It writes where at most `room` of them start, as shares of the work, and
 * returns how many there are. */
unsigned EXPORTED(cut_turns)(double work, unsigned workers, double *starts, unsigned room) {
    struct rounds rounds = rounds_choose((uint64_t)work, workers, TURN_ADDITIONS);
    rounds.slices = MIN(rounds.slices, MOST_ROUNDS * rounds.side_by_side);
    const unsigned count = MIN(rounds.slices, room);
    for (unsigned i = 0; i < count; i++)
        starts[i] = (double)rounds_slice_start(&rounds, i) / fmax(work, 1);
    return count;
}
