/* What we know of each family of GPUs: the only place where vendors differ. */
#ifndef WMSM_GPU_FAMILY_H
#define WMSM_GPU_FAMILY_H

#include <stdbool.h>

#include <wmsm/tuning.h>

struct family {
    const char *reason; /* names the family, its accumulator and whose measurement chose that */
    wmsm_accumulator accumulator;
    uint32_t coop_g, stream_s; /* used whenever that accumulator runs */
    uint32_t threads;          /* GPU threads that keep the device busy with arithmetic */
    /* The same for kernels that need few registers, or many; 0 if that makes no difference. */
    uint32_t light_threads, heavy_threads;
    /* If `threads` is several waves of a heavy kernel, to suit GPUs of any size: one wave of a
     * large GPU. Else 0. */
    uint32_t heavy_wave;
    /* If `threads` is exactly one wave: the threads that follow it with short slices. Else 0. */
    uint32_t short_wave;
    uint32_t workgroup; /* the threads that `xyzz` keeps in step; most heavy ones take twice that */
    bool unrolled;      /* formulas inline each product, where that is faster */
    bool sorts_by_bins; /* that sort is faster here, on long sums of uniform scalars */
    bool kernels_read_uploads; /* kernels may bind upload memory, where WebGPU allows it */
    bool is_measured;          /* all of this row was measured by us, on these very GPUs */
    bool serial_compiles;      /* the driver fails when two compiles overlap */
    /* Host threads stay awake this long after a submission, where waking them would show. */
    double polling_ms;
    /* Rough figures, on the slow side: BN254 additions a millisecond, the time of the smallest MSM,
     * and the time to open the device and compile for BN254. */
    double additions_per_ms, call_ms, start_ms;
};

const struct family *family_find(const wmsm_adapter *adapter);

#endif
