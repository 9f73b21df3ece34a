#include "msm/plan/buffers.h"

const struct role_info role_infos[BUFFERS] = {
    [BUFFER_PARAMS] = {"params", FIXED, false},
    [BUFFER_TALLY] = {"tally", FIXED, false},
    [BUFFER_UPLOAD_0] = {"upload_0", BY_CHUNK, false},
    [BUFFER_UPLOAD_1] = {"upload_1", BY_CHUNK, false},
    [BUFFER_UPLOAD_2] = {"upload_2", BY_CHUNK, false},
    [BUFFER_INPUT] = {"input", BY_CHUNK, true},
    [BUFFER_PIECES] = {"pieces", BY_PASS, true},
    [BUFFER_BASES] = {"bases", BY_CHUNK, true},
    [BUFFER_ENTRIES_0] = {"entries_0", BY_CHUNK, true},
    [BUFFER_ENTRIES_1] = {"entries_1", BY_CHUNK, true},
    [BUFFER_COUNTS] = {"counts", BY_PASS, true},
    [BUFFER_CURSORS] = {"cursors", BY_PASS, true},
    [BUFFER_HEAD_KEYS] = {"head_keys", BY_THREADS, true},
    [BUFFER_WALKERS] = {"walkers", BY_THREADS, true},
    [BUFFER_RUN_SUMS] = {"run_sums", BY_PASS, true},
    [BUFFER_BUCKETS] = {"buckets", BY_PASS, true},
    [BUFFER_SUMS] = {"sums", BY_PASS, true},
    [BUFFER_EXPORTED] = {"exported", BY_PASS, true},
    [BUFFER_RESULTS] = {"results", BY_PASS, false},
};
