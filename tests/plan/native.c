#include "plan/native.h"

#include "curve/registry.h"
#include "support/testing.h"

const wmsm_adapter H200 = {.vendor_id = 0x10DE, .int64 = 1, .name = "NVIDIA H200"};

struct plan_input native_input(wmsm_adapter adapter, wmsm_curve curve,
                               const struct msm_terms *terms) {
    static struct limbs limbs;
    const struct group *group = group_find(curve);
    struct plan_input input = {.limbs = &limbs,
                               .limits = wmsm_limits_desktop(),
                               .budget = UINT64_MAX,
                               .additions = 3e8,
                               .msms = terms,
                               .msm_count = 1,
                               .sample = uniform_sample(group),
                               .in_subgroup = true,
                               .copies = 1,
                               .kernels_read_uploads = true};
    input.limits.max_workgroup_storage_size = 48 << 10;
    wmsm_error error;
    assert_ok(variant_choose(group, &adapter, &WMSM_INIT(wmsm_tuning), &input.variant, &error),
              &error);
    assert_ok(group_limbs(group, input.variant.field, &limbs, &error), &error);
    return input;
}

struct plan plan_of(struct plan_input input) {
    struct plan plan;
    wmsm_error error;
    assert_ok(plan_make(&input, &plan, &error), &error);
    return plan;
}
