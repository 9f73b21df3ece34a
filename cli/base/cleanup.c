#include "base/cleanup.h"

#include "base/system.h"

#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

static const char *_Atomic unfinished[MAX_UNFINISHED_FILES];

static void replace(const char *before, const char *after) {
    for (size_t i = 0; i < MAX_UNFINISHED_FILES; i++) {
        const char *expected = before;
        if (atomic_compare_exchange_strong(&unfinished[i], &expected, after)) return;
    }
}

void cleanup_add(const char *path) { replace(NULL, path); }

void cleanup_forget(const char *path) { replace(path, NULL); }

void cleanup_run(void) {
    for (size_t i = 0; i < MAX_UNFINISHED_FILES; i++) {
        const char *path = unfinished[i];
        if (path) unlink(path);
    }
}

static void clean_and_die(int signal_number) {
    cleanup_run();
    (void)signal(signal_number, SIG_DFL);
    (void)raise(signal_number);
}

static void clean_up_on(int signal_number) {
    struct sigaction present;
    if (sigaction(signal_number, NULL, &present) == 0 && present.sa_handler == SIG_DFL)
        sigaction(signal_number, &(struct sigaction){.sa_handler = clean_and_die}, NULL);
}

void cleanup_install(void) {
    static const int fatal[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGABRT, SIGBUS,  SIGPIPE,   SIGALRM,
                                SIGTERM, SIGXCPU, SIGXFSZ, SIGUSR1, SIGUSR2, SIGVTALRM, SIGPROF};
    for (size_t i = 0; i < COUNT_OF(fatal); i++) clean_up_on(fatal[i]);
#ifdef __linux__ /* other systems lack these, or ignore them by default */
    clean_up_on(SIGPOLL);
    clean_up_on(SIGPWR);
#endif
#ifdef SIGRTMIN
    for (int number = SIGRTMIN; number <= SIGRTMAX; number++) clean_up_on(number);
#endif
}
