#include "engine/progress.h"

#include "base/system.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

#define QUIET_MS 300
#define REDRAW_MS 100

static double next_draw_ms; /* 0 until work begins */
static bool drawn;
static atomic_bool interrupt_seen;

void progress_show(const char *label, double fraction) {
    static const char full[] = "##############################";
    const int width = (int)sizeof full - 1;
    double now = now_ms();
    if (next_draw_ms == 0) next_draw_ms = now + QUIET_MS;
    if (now < next_draw_ms) return;
    next_draw_ms = now + REDRAW_MS;
    if (!isatty(STDERR_FILENO)) return;
    /* A shader compile cannot be cancelled, so stopping may take a while. */
    if (interrupt_seen) label = "stopping; Ctrl-C again ends it now";
    (void)fprintf(stderr, "\r[%-*.*s] %3d%% %.40s\033[K", width, (int)(fraction * width), full,
                  (int)(fraction * 100), label);
    drawn = true;
}

void progress_clear(void) {
    if (drawn) (void)fputs("\r\033[K", stderr);
    drawn = false;
    next_draw_ms = 0;
}

static struct sigaction usual_action;

static void note_interrupt(int signal_number) {
    interrupt_seen = true;
    sigaction(signal_number, &usual_action, NULL); /* for a second Ctrl-C */
}

void interrupts_defer(void) {
    struct sigaction action = {.sa_handler = note_interrupt, .sa_flags = SA_RESTART};
    sigaction(SIGINT, NULL, &usual_action);
    /* A shell starts background jobs with Ctrl-C ignored, and it must stay so. */
    if (usual_action.sa_handler != SIG_IGN) sigaction(SIGINT, &action, NULL);
}

void interrupts_restore(struct failure *failure) {
    sigaction(SIGINT, &usual_action, NULL);
    interrupted(failure);
}

bool interrupted(struct failure *failure) {
    if (!interrupt_seen) return false;
    failure_set(failure, STATUS_INTERRUPTED, "interrupted");
    return true;
}

wmsm_status job_finish(wmsm_job *job, const char *label, wmsm_report *report, wmsm_error *error) {
    interrupts_defer();
    wmsm_status status;
    do {
        if (interrupt_seen) wmsm_job_cancel(job);
        progress_show(label, wmsm_job_progress(job));
        status = wmsm_job_wait(job, REDRAW_MS, error);
    } while (status == WMSM_PENDING);
    progress_clear();
    struct failure interruption = {0};
    interrupts_restore(&interruption);

    if (failed(&interruption)) { /* also if the job finished before it saw the request */
        status = WMSM_ERROR_CANCELLED;
        *error = (wmsm_error){.status = status, .message = "interrupted"};
    } else if (status == WMSM_OK && report) {
        *report = WMSM_INIT(wmsm_report);
        status = wmsm_job_report(job, report, error);
    }
    wmsm_job_destroy(job);
    return status;
}
