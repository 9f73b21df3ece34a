#include "ntt/kernels/kernels.h"

#include "base/embedded.h"
#include "field/emitter/library.h"

/* Eight levels a pass, for which pass.wgsl bounds the magnitudes. Larger workgroups are slower. */
enum { MOST_LANES = 128 };

static wmsm_status print_pass(struct text *out, const struct shader *shader, wmsm_error *error) {
    struct limbs limbs;
    TRY(limbs_choose(shader->subject, shader->layout, 1, &limbs, error));
    embedded_print(out, "gpu", "tally");
    field_print_library(out, &limbs);
    embedded_print(out, "ntt/kernels", "pass");
    return WMSM_OK;
}

static wmsm_status print_reverse(struct text *out, const struct shader *shader, wmsm_error *error) {
    (void)shader;
    (void)error;
    embedded_print(out, "gpu", "tally");
    embedded_print(out, "ntt/kernels", "reverse");
    return WMSM_OK;
}

void ntt_shaders(const wmsm_limits *limits, const struct field *field, wmsm_field layout,
                 struct shader shaders[NTT_KERNELS]) {
    static const struct kernel pass = {"ntt_pass", "rrw", print_pass};
    static const struct kernel reverse = {"ntt_reverse", "rw", print_reverse};
    const uint32_t slots = limits->max_workgroup_storage_size /
                           (layout == WMSM_FIELD_NARROW ? MOST_ENTRY_BYTES : ENTRY_BYTES);
    shaders[NTT_PASS] = (struct shader){
        .kernel = &pass,
        .workgroup_size = wmsm_workgroup_1d(limits, MIN(slots, MOST_LANES)),
        .layout = layout,
        .subject = field,
        .subject_name = field->name,
    };
    shaders[NTT_REVERSE] = (struct shader){
        .kernel = &reverse,
        .workgroup_size = wmsm_workgroup_1d(limits, MOST_LANES),
    };
}
