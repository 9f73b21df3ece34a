/* Runs a batch on the thread pool: small MSMs side by side on one thread each, then the others one
 * at a time on all threads. An MSM runs in passes, which bound its memory. A pass recodes its
 * terms, chooses windows that suit their lengths, and sums the windows in slices. */
#include <stdlib.h>

#include "base/first_failure.h"
#include "base/wipe.h"
#include "msm/cpu/cpu.h"
#include "msm/cpu/sharing.h"
#include "msm/cpu/slice.h"

/* Scratch memory that one thread keeps for the length of a batch. */
struct workspace {
    struct adder adder;
    struct block *blocks;
    size_t block_capacity;
    unsigned widest;
    group_point sum; /* of the slices that it has run in this pass */
    uint64_t scalars[BLOCK_TERMS * SCALAR_WORDS];
};

struct batch_run {
    const struct msm_batch *batch;
    struct recoder recoder;
    const uint8_t *host_points;
    const struct stretch *stretch; /* NULL for all the work */
    unsigned width;
    group_point *sums;
    struct control *control;
    uint64_t total_terms, small_terms; /* an MSM of at most small_terms runs on one thread */
    struct workspace *workspaces;
    struct first_failure failure;
};

struct pass_run {
    const struct batch_run *run;
    struct workspace *workspaces; /* one per worker; the first owns the shared blocks */
    uint32_t msm, count;
    uint64_t first;
    struct cpu_pass pass;
    struct first_failure failure;
};

static void fill_task(void *argument, size_t task, unsigned worker) {
    struct pass_run *self = argument;
    const struct batch_run *run = self->run;
    uint64_t *scalars = self->workspaces[worker].scalars;
    const size_t end = MIN((task + 1) * BLOCKS_A_TASK, self->pass.block_count);
    for (size_t b = task * BLOCKS_A_TASK; b < end && !failure_precedes(&self->failure, b); b++) {
        const uint32_t first = (uint32_t)b * BLOCK_TERMS;
        const uint32_t count = MIN(self->count - first, BLOCK_TERMS);
        wmsm_error error;
        if (check_cancelled(run->control, &error) == WMSM_OK &&
            scalars_read(run->batch, self->msm, self->first + first, count, scalars, &error) ==
                WMSM_OK)
            block_fill(&self->workspaces->blocks[b], &run->recoder, scalars, self->pass.bases,
                       first, count);
        else
            failure_record(&self->failure, b, &error);
    }
}

/* The first entry of a slice. A caller's stretch is run as a single slice. */
static uint64_t slice_start(const struct pass_run *self, size_t index) {
    const struct cpu_windows *windows = &self->pass.windows;
    const struct stretch *stretch = self->run->stretch;
    if (!stretch) return rounds_slice_start(&windows->rounds, (unsigned)index);
    return (uint64_t)((index ? stretch->to : stretch->from) * (double)windows->entries);
}

static void slice_task(void *argument, size_t task, unsigned worker) {
    struct pass_run *self = argument;
    struct workspace *workspace = &self->workspaces[worker];
    if (failure_precedes(&self->failure, task)) return;
    group_point sum;
    wmsm_error error;
    if (slice_sum(&self->pass, slice_start(self, task), slice_start(self, task + 1),
                  &workspace->adder, &sum, &error) == WMSM_OK)
        self->pass.group->add(&workspace->sum, &sum);
    else
        failure_record(&self->failure, task, &error);
}

static void free_blocks(struct workspace *workspace) {
    if (workspace->adder.is_secret)
        wipe(workspace->blocks, workspace->block_capacity * sizeof(struct block));
    free(workspace->blocks);
}

static void release_task(void *argument, size_t task, unsigned worker) {
    struct workspace *workspace = (struct workspace *)argument + task;
    (void)worker;
    adder_release(&workspace->adder);
    free_blocks(workspace);
    if (workspace->adder.is_secret) wipe(workspace, sizeof *workspace);
}

static bool reserve_blocks(struct workspace *workspace, size_t count) {
    if (count <= workspace->block_capacity) return true;
    free_blocks(workspace);
    workspace->blocks = malloc(count * sizeof(struct block));
    workspace->block_capacity = workspace->blocks ? count : 0;
    return workspace->blocks;
}

/* Adds terms first .. first + count - 1 to the MSM's sum. */
static wmsm_status run_pass(const struct batch_run *run, struct pool *pool,
                            struct workspace *workspaces, uint32_t msm, uint64_t first,
                            uint32_t count, wmsm_error *error) {
    const struct group *group = run->batch->group;
    const size_t block_count = (size_t)divide_up(count, BLOCK_TERMS);
    const uint64_t first_base = run->batch->msms[msm].first_base + first;
    if (!reserve_blocks(workspaces, block_count)) return fail_memory(error);
    struct pass_run self = {
        .run = run,
        .workspaces = workspaces,
        .msm = msm,
        .first = first,
        .count = count,
        .pass = {.group = group,
                 .bases = run->host_points + first_base * group_host_point_bytes(group),
                 .blocks = workspaces->blocks,
                 .block_count = block_count,
                 .halves = run->recoder.halves,
                 .control = run->control,
                 .progress = (unsigned)((uint64_t)count * PROGRESS_FULL / run->total_terms)},
        .failure = NO_FAILURE,
    };
    pool_run(pool, fill_task, &self, (size_t)divide_up(block_count, BLOCKS_A_TASK));
    TRY(failure_report(&self.failure, error));

    struct census census = {0};
    for (size_t b = 0; b < block_count; b++) census_add(&census, &workspaces->blocks[b].census);
    windows_choose(&self.pass.windows, &census, run->width,
                   run->stretch ? run->stretch->cuts + 1 : pool_size(pool));
    workspaces->widest = MAX(workspaces->widest, self.pass.windows.widest);

    for (unsigned i = 0; i < pool_size(pool); i++) group->set_identity(&workspaces[i].sum);
    pool_run(pool, slice_task, &self, run->stretch ? 1 : self.pass.windows.rounds.slices);
    for (unsigned i = 0; i < pool_size(pool); i++) group->add(&run->sums[msm], &workspaces[i].sum);
    return failure_report(&self.failure, error);
}

static void run_msm(struct batch_run *run, struct pool *pool, struct workspace *workspaces,
                    uint32_t msm) {
    const uint64_t count = run->batch->msms[msm].count, passes = divide_up(count, PASS_TERMS);
    run->batch->group->set_identity(&run->sums[msm]);
    for (uint64_t i = 0; i < passes && !failure_precedes(&run->failure, msm); i++) {
        const uint64_t first = count * i / passes, end = count * (i + 1) / passes;
        wmsm_error error;
        if (run_pass(run, pool, workspaces, msm, first, (uint32_t)(end - first), &error) == WMSM_OK)
            continue;
        failure_record(&run->failure, msm, &error);
        return;
    }
}

static void small_msm_task(void *argument, size_t task, unsigned worker) {
    struct batch_run *run = argument;
    if (run->batch->msms[task].count <= run->small_terms)
        run_msm(run, NULL, &run->workspaces[worker], (uint32_t)task);
}

static wmsm_status run_batch(struct batch_run *run, struct pool *pool, unsigned *window,
                             wmsm_error *error) {
    const struct msm_batch *batch = run->batch;
    const unsigned threads = pool_size(pool);
    run->width = *window;
    run->workspaces = malloc(threads * sizeof(struct workspace));
    if (!run->workspaces) return fail_memory(error);
    for (uint32_t msm = 0; msm < batch->count; msm++) run->total_terms += batch->msms[msm].count;
    run->small_terms = most_terms_alone(run->total_terms, threads);
    for (unsigned i = 0; i < threads; i++) {
        /* The scalars are not initialised, so pages that a thread never uses cost nothing. */
        struct workspace *workspace = &run->workspaces[i];
        workspace->adder = (struct adder){.is_secret = batch->is_secret};
        workspace->blocks = NULL;
        workspace->block_capacity = 0;
        workspace->widest = WMSM_MIN_WINDOW;
    }

    run->control->progress = 0;
    pool_run(pool, small_msm_task, run, batch->count);
    for (uint32_t msm = 0; msm < batch->count; msm++)
        if (batch->msms[msm].count > run->small_terms) run_msm(run, pool, run->workspaces, msm);

    *window = 0;
    for (unsigned i = 0; i < threads; i++) *window = MAX(*window, run->workspaces[i].widest);
    /* Only wiping is worth the threads. */
    pool_run(batch->is_secret ? pool : NULL, release_task, run->workspaces, threads);
    free(run->workspaces);
    TRY(failure_report(&run->failure, error));
    run->control->progress = PROGRESS_FULL;
    return WMSM_OK;
}

wmsm_status cpu_msm(struct pool *pool, const struct msm_batch *batch, const void *host_points,
                    unsigned *window, group_point *sums, struct control *control,
                    wmsm_error *error) {
    struct batch_run run = {
        .batch = batch,
        .recoder = recoder_of(batch, true),
        .host_points = host_points,
        .sums = sums,
        .control = control,
        .failure = NO_FAILURE,
    };
    return run_batch(&run, pool, window, error);
}

wmsm_status cpu_msm_stretch(const struct msm_batch *batch, const void *host_points,
                            const struct stretch *stretch, unsigned *window, group_point *sum,
                            wmsm_error *error) {
    /* Every stretch recodes all the scalars, so GLV splitting would cost more than it saves. */
    struct batch_run run = {
        .batch = batch,
        .recoder = recoder_of(batch, false),
        .host_points = host_points,
        .stretch = stretch,
        .sums = sum,
        .control = &(struct control){0},
        .failure = NO_FAILURE,
    };
    return run_batch(&run, NULL, window, error);
}
