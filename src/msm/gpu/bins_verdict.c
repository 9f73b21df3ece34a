#include "msm/gpu/bins_verdict.h"

#include "msm/gpu/load.h"

const struct kernel_set bins_kernel_set = {.operation = "msm"};

bool bins_have_passed(const struct gpu *gpu, uint32_t copies) {
    const struct verdict *verdict = verdicts_find(gpu->verdicts, &bins_kernel_set);
    if (!verdict || verdict->failure.status != WMSM_OK) return false;
    return copies == 1 || verdict->extras & LOADER_MULTIPLES;
}

const char *bins_refusal(const struct gpu *gpu) {
    return verdicts_refusal(gpu->verdicts, &bins_kernel_set);
}
