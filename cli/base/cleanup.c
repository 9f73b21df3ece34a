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

void cleanup_install(void) {
    static const int fatal[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGABRT, SIGBUS,
                                SIGPIPE, SIGALRM, SIGTERM, SIGXCPU, SIGXFSZ};
    for (size_t i = 0; i < COUNT_OF(fatal); i++) {
        struct sigaction present;
        if (sigaction(fatal[i], NULL, &present) == 0 && present.sa_handler == SIG_DFL)
            sigaction(fatal[i], &(struct sigaction){.sa_handler = clean_and_die}, NULL);
    }
}
