#include "runtime/runner.h"

#include "base/clock.h"
#include "base/integer.h"
#include "runtime/routing.h"

/* One device's `wait` would leave the others idle, so several are polled, this often. */
static const double POLL_MS = 0.1;
/* A job that waits for no device waits for a caller's source, which is asked again this often. */
static const double SOURCE_POLL_MS = 1;

static uint64_t bit_of(const struct adapter *adapter) { return (uint64_t)1 << adapter->position; }

static wmsm_status step_adapter(wmsm_job *job, struct adapter *adapter, double *progress,
                                wmsm_error *error) {
    wmsm_context *context = job->context;
    TRY(adapter_open(adapter, context->platform, &context->options, context->pool, error));
    return job->operation->gpu_step(job, adapter, progress, error);
}

/* Adapters take their shares in order. So when one refuses a scalar, those before it go on: they
 * may yet refuse an earlier one. `job->error` holds the earliest so far. */
static wmsm_status step_adapters(wmsm_job *job) {
    double all_progress = 0;
    job->waiting = 0;
    for (uint32_t i = 0; i < job->adapter_count; i++) {
        struct adapter *adapter = &job->context->adapters[i];
        if (job->refused & bit_of(adapter)) break;
        double progress = 0;
        wmsm_error error;
        const wmsm_status status =
            job->done & bit_of(adapter) ? WMSM_OK : step_adapter(job, adapter, &progress, &error);
        if (status == WMSM_OK) job->done |= bit_of(adapter);
        if (status == WMSM_PENDING) job->waiting |= bit_of(adapter);
        all_progress += status == WMSM_OK ? 1 : progress;
        if (status <= WMSM_PENDING) continue;

        job->error = error;
        if (status != WMSM_ERROR_SCALAR) return status;
        job->refused |= bit_of(adapter);
        break;
    }
    job_set_progress(job, all_progress / job->adapter_count);
    if (job->waiting) return WMSM_PENDING;
    return job->refused ? WMSM_ERROR_SCALAR : WMSM_OK;
}

static void wait_for_adapters(wmsm_job *job) {
    if (job->waiting & (job->waiting - 1)) {
        thread_sleep(POLL_MS);
    } else if (job->waiting) {
        struct device *device = job->context->adapters[bit_length(job->waiting) - 1].device;
        device->ops->wait(device);
    } else {
        thread_sleep(SOURCE_POLL_MS);
    }
}

static wmsm_status run_on_gpu(wmsm_job *job) {
    if (job->phase == JOB_ON_GPU) {
        TRY(step_adapters(job));
        job->phase = JOB_FINISHING;
    }
    if (job->operation->gpu_finish) TRY(job->operation->gpu_finish(job, &job->error));
    wmsm_report *report = &job->report;
    report->device = WMSM_DEVICE_GPU;
    for (uint32_t i = 0; i < job->adapter_count; i++)
        adapter_append_name(&job->context->adapters[i], report->adapter, sizeof report->adapter);
    if (!report->note[0]) job_note(job, "the GPU was asked for");
    return WMSM_OK;
}

/* Closes every adapter that is lost, for the next job to open anew. True if there was one. */
static bool close_lost_adapters(wmsm_job *job) {
    bool lost = false;
    for (uint32_t i = 0; i < job->adapter_count; i++) {
        struct adapter *adapter = &job->context->adapters[i];
        if (adapter->gpu && !gpu_is_lost(adapter->gpu)) continue;
        adapter_close(adapter);
        lost = true;
    }
    return lost;
}

static void note_peak_memory(wmsm_job *job) {
    for (uint32_t i = 0; i < job->context->adapter_count; i++) {
        const struct gpu *gpu = job->context->adapters[i].gpu;
        if (gpu) job->report.gpu_bytes = MAX(job->report.gpu_bytes, gpu->memory.peak_bytes);
    }
}

static void leave_gpu(wmsm_job *job) {
    if (job->phase != JOB_ON_GPU && job->phase != JOB_FINISHING) return;
    if (job->operation->gpu_stop) job->operation->gpu_stop(job);
    note_peak_memory(job);
    job->phase = JOB_ON_CPU;
    job->waiting = 0;
}

/* After the GPU, or the search for one, has failed: whether the CPU takes the job over. */
static bool fall_back(wmsm_job *job) {
    wmsm_context *context = job->context;
    const wmsm_status status = job->error.status;
    const bool ran = job->phase != JOB_BEGINNING;
    leave_gpu(job);
    const bool lost = ran && status == WMSM_ERROR_DEVICE && close_lost_adapters(job);
    if (context->options.device != WMSM_DEVICE_AUTO) return false;
    /* A job for the GPU alone tries kernels on purpose, so only a loss counts against it. */
    if (!job->operation->cpu_step && !lost) return false;

    const bool was_given_up = context->router.given_up.status != WMSM_OK;
    if (!was_given_up && !router_failed(&context->router, &job->error, lost)) return false;
    if (context->router.given_up.status != WMSM_OK)
        for (uint32_t i = 0; i < context->adapter_count; i++) adapter_close(&context->adapters[i]);
    if (!job->operation->cpu_step) return false;

    const bool failed = status != WMSM_ERROR_NO_GPU;
    const uint64_t gpu_bytes = job->report.gpu_bytes;
    job->report = WMSM_INIT(wmsm_report);
    job->report.device = WMSM_DEVICE_CPU;
    job->report.gpu_bytes = gpu_bytes;
    job->report.fell_back = failed;
    job_note(job, "%s%s", failed ? "the CPU took over: " : "", job->error.message);
    job_restart_progress(job);
    if (ran) job->route = (struct route){0}; /* its time is no guide to either processor's */
    job->phase = JOB_ON_CPU;
    return true;
}

static wmsm_status begin(wmsm_job *job) {
    struct demand demand = {0};
    if (job->operation->begin) TRY(job->operation->begin(job, &demand, &job->error));
    const wmsm_status status = job_choose_device(job, &demand, &job->error);
    job->routed_ms = clock_ms();
    if (status != WMSM_OK) return fall_back(job) ? WMSM_OK : status;
    job->phase = job->route.to_gpu ? JOB_ON_GPU : JOB_ON_CPU;
    return WMSM_OK;
}

static wmsm_status step(wmsm_job *job) {
    TRY(check_cancelled(job_control(job), &job->error));
    if (job->phase == JOB_BEGINNING) TRY(begin(job));
    if (job->phase != JOB_ON_CPU) {
        const wmsm_status status = run_on_gpu(job);
        if (status <= WMSM_PENDING || !fall_back(job)) return status;
    }
    return job->operation->cpu_step(job, &job->error);
}

static void end(wmsm_job *job, wmsm_status status) {
    leave_gpu(job);
    note_peak_memory(job);
    if (status == WMSM_OK) {
        if (job->report.fell_back) job->route.forecast_ms = 0;
        router_succeeded(&job->context->router, &job->route, clock_ms() - job->routed_ms);
    }
    if (job->operation->end) job->operation->end(job, status);
    job_let_go(job);
    job->report.ms = clock_ms() - job->began_ms;
    if (status == WMSM_OK) atomic_store(&job->shown, PROGRESS_FULL);
}

static wmsm_status take_turn(struct queue_entry *entry, bool may_wait) {
    wmsm_job *job = (wmsm_job *)entry;
    if (job->began_ms == 0) job->began_ms = clock_ms();
    const wmsm_status status = step(job);
    if (status != WMSM_PENDING)
        end(job, status);
    else if (may_wait)
        wait_for_adapters(job);
    return status;
}

static wmsm_status withdraw(struct queue_entry *entry) {
    wmsm_job *job = (wmsm_job *)entry;
    job_let_go(job);
    return check_cancelled(job_control(job), &job->error);
}

static struct queue_entry *entry_of(wmsm_job *job) {
    job->entry.take_turn = take_turn;
    job->entry.withdraw = withdraw;
    return &job->entry;
}

void job_start(wmsm_job *job) { queue_start(&job->context->queue, entry_of(job)); }

wmsm_status job_run(wmsm_job *job) { return queue_run(&job->context->queue, entry_of(job)); }
