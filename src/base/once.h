/* Running a function once, whichever thread asks first; the others wait for it to end. */
#ifndef WMSM_BASE_ONCE_H
#define WMSM_BASE_ONCE_H

#ifdef WMSM_NO_THREADS

#include <stdbool.h>

typedef bool once_state;
#define ONCE_INITIAL false

static inline void run_once(once_state *state, void (*run)(void)) {
    if (!*state) run();
    *state = true;
}

#else

#include <pthread.h>

typedef pthread_once_t once_state;
#define ONCE_INITIAL PTHREAD_ONCE_INIT

static inline void run_once(once_state *state, void (*run)(void)) { pthread_once(state, run); }

#endif
#endif
