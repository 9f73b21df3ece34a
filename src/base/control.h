/* What a job shares with the work that it runs: a way to stop it and a way to watch it. */
#ifndef WMSM_BASE_CONTROL_H
#define WMSM_BASE_CONTROL_H

#include <stdatomic.h>
#include <stdbool.h>

enum { PROGRESS_FULL = 1 << 20 };

struct control {
    atomic_bool cancelled;
    atomic_uint progress; /* of the running piece of work, out of PROGRESS_FULL */
};

#endif
