/* A key's matrices A and B on a GPU, and their product with a witness. */
#ifndef WMSM_GROTH16_GPU_MATRIX_H
#define WMSM_GROTH16_GPU_MATRIX_H

#include "gpu/run.h"
#include "gpu/task.h"
#include "groth16/matrix.h"

/* Rows are sorted by length into classes, each with its own size of team, and then by matrix. */
enum { ROW_CLASSES = 3, ROW_RUNS = 2 * ROW_CLASSES };

/* Consecutive constraints: few enough for one binding and one submission, and with the values of
 * each matrix in one segment. */
struct matrix_block {
    uint32_t first_constraint, constraint_count;
    uint32_t run_starts[ROW_RUNS + 1]; /* run 2k has A's rows of class k, and run 2k + 1 B's */
    struct gpu_vector *rows, *terms;
};

/* Zeroed, there is none. */
struct gpu_matrix {
    uint32_t domain;
    uint64_t segment_items; /* of the vectors that it reads and writes */
    struct gpu_vector *coefficients;
    struct matrix_block *blocks;
    size_t block_count;
};

/* `*resident` is set when the task ends with WMSM_OK. `segment_items` is a power of two. */
wmsm_status gpu_matrix_start(struct gpu *gpu, const struct matrix *matrix, uint64_t segment_items,
                             struct gpu_matrix *resident, struct task **task, wmsm_error *error);
void gpu_matrix_release(struct gpu_matrix *matrix);

/* Records A w into the first `domain` items of `values`, and B w into the next. Each value is the
 * sum of coefficient times signal, over the kernel's Montgomery radix. */
wmsm_status gpu_matrix_record(const struct gpu_matrix *matrix, struct run *run,
                              const struct pipeline *rows_kernel, const struct gpu_vector *signals,
                              const struct gpu_vector *values, wmsm_error *error);

#endif
