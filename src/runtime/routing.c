#include "runtime/routing.h"

static wmsm_status find_adapters(wmsm_job *job, const struct demand *demand, wmsm_error *error) {
    TRY(context_find_adapters(job->context, error));
    job->adapter_count = demand->one_adapter ? 1 : job->context->adapter_count;
    return WMSM_OK;
}

/* The adapters share the job by their speeds, and start one after another. */
static wmsm_status gather_prospect(wmsm_job *job, struct prospect *all, wmsm_error *error) {
    *all = (struct prospect){0};
    double speed = 0;
    for (uint32_t i = 0; i < job->adapter_count; i++) {
        struct adapter *adapter = &job->context->adapters[i];
        struct prospect one = {0};
        TRY(job->operation->gpu_forecast(job, adapter, &one, error));
        speed += 1 / one.warm_ms;
        all->opening_ms += adapter->open ? 0 : router_opening_ms(adapter->family);
        all->compiling_ms += one.compiling_ms;
        all->upload_ms += one.upload_ms;
        all->compiling |= one.compiling;
    }
    all->warm_ms = 1 / speed;
    return WMSM_OK;
}

/* The compiles go on beside the jobs that follow, and the first to find them done takes the GPU. */
static void start_gpu(wmsm_job *job) {
    wmsm_context *context = job->context;
    for (uint32_t i = 0; i < job->adapter_count; i++) {
        struct adapter *adapter = &context->adapters[i];
        wmsm_error error;
        const wmsm_status status =
            adapter_open(adapter, context->platform, &context->options, context->pool, &error);
        if (status == WMSM_OK) job->operation->gpu_precompile(job, adapter);
        if (status > WMSM_PENDING) (void)router_failed(&context->router, &error, true);
    }
}

static wmsm_status choose_by_forecast(wmsm_job *job, const struct demand *demand,
                                      wmsm_error *error) {
    wmsm_context *context = job->context;
    struct route *route = &job->route;
    if (!router_rules_out_gpu(&context->router, &demand->work, context_has_platform(context),
                              route)) {
        TRY(find_adapters(job, demand, error));
        struct prospect prospect;
        if (gather_prospect(job, &prospect, error) != WMSM_OK) {
            job_note(job, "the GPU cannot run this job: %s", error->message);
            return WMSM_OK;
        }
        router_choose(&context->router, &demand->work, &prospect, route);
    }
    if (route->starts_gpu) start_gpu(job);
    job_note(job, "%s", route->note);
    return WMSM_OK;
}

wmsm_status job_choose_device(wmsm_job *job, const struct demand *demand, wmsm_error *error) {
    const wmsm_context *context = job->context;
    const wmsm_device allowed = context->options.device;
    const wmsm_device device = allowed ? allowed : demand->device;
    const bool has_cpu = job->operation->cpu_step, has_gpu = job->operation->gpu_step;

    if (!has_gpu || (has_cpu && device == WMSM_DEVICE_CPU)) {
        const char *reason = allowed == WMSM_DEVICE_CPU ? "the CPU was asked for" : demand->reason;
        if (reason) job_note(job, "%s", reason);
        return WMSM_OK;
    }
    if (context->router.given_up.status != WMSM_OK) {
        *error = context->router.given_up;
        return error->status;
    }
    if (has_cpu && device == WMSM_DEVICE_AUTO) return choose_by_forecast(job, demand, error);

    TRY(find_adapters(job, demand, error));
    job->route.to_gpu = true;
    if (!allowed && demand->reason) job_note(job, "%s", demand->reason);
    return WMSM_OK;
}
