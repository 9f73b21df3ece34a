#include "base/first_failure.h"
#include "msm/cpu/cpu.h"

/* Points per task, so that a task takes a few milliseconds at most. */
enum { QUICK_POINTS = 4096, SLOW_POINTS = 32 };

struct load {
    const struct point_source *source;
    wmsm_check check;
    uint8_t *host_points;
    struct control *control;
    size_t task_points, task_count;
    struct first_failure failure;
};

static void load_task(void *argument, size_t task, unsigned worker) {
    struct load *load = argument;
    const struct point_source *source = load->source;
    (void)worker;
    if (failure_precedes(&load->failure, task)) return;
    const size_t first = task * load->task_points;
    const size_t count = (size_t)MIN(source->count - first, load->task_points);
    uint8_t *out = load->host_points;
    if (out) out += first * group_host_point_bytes(source->group);
    wmsm_error error;
    if (check_cancelled(load->control, &error) != WMSM_OK ||
        points_decode(source, first, count, load->check, out, &error) != WMSM_OK)
        failure_record(&load->failure, task, &error);
    const uint64_t full = PROGRESS_FULL;
    load->control->progress +=
        (unsigned)(full * (task + 1) / load->task_count - full * task / load->task_count);
}

wmsm_status cpu_load(struct pool *pool, const struct point_source *source, wmsm_check check,
                     void *host_points, struct control *control, wmsm_error *error) {
    const bool is_slow =
        source->layout.compressed || (check == WMSM_CHECK_SUBGROUP && !source->group->prime_order);
    struct load load = {
        .source = source,
        .check = check,
        .host_points = host_points,
        .control = control,
        .task_points = is_slow ? SLOW_POINTS : QUICK_POINTS,
        .failure = NO_FAILURE,
    };
    load.task_count = (size_t)divide_up(source->count, load.task_points);
    control->progress = 0;
    pool_run(pool, load_task, &load, load.task_count);
    return failure_report(&load.failure, error);
}
