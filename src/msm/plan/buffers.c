#include "msm/plan/buffers.h"

const char *buffer_name(enum buffer buffer) {
    static const char *const names[BUFFERS] = {
        [BUFFER_PARAMS] = "params",       [BUFFER_TALLY] = "tally",
        [BUFFER_UPLOAD_0] = "upload_0",   [BUFFER_UPLOAD_1] = "upload_1",
        [BUFFER_UPLOAD_2] = "upload_2",   [BUFFER_INPUT] = "input",
        [BUFFER_PIECES] = "pieces",       [BUFFER_BASES] = "bases",
        [BUFFER_ENTRIES_0] = "entries_0", [BUFFER_ENTRIES_1] = "entries_1",
        [BUFFER_COUNTS] = "counts",       [BUFFER_CURSORS] = "cursors",
        [BUFFER_HEAD_KEYS] = "head_keys", [BUFFER_WALKERS] = "walkers",
        [BUFFER_RUN_SUMS] = "run_sums",   [BUFFER_BUCKETS] = "buckets",
        [BUFFER_SUMS] = "sums",           [BUFFER_EXPORTED] = "exported",
        [BUFFER_RESULTS] = "results",
    };
    return names[buffer];
}
