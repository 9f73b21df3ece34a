#include "groth16/gpu/kernels.h"

#include "base/embedded.h"
#include "field/emitter/library.h"

/* The most that compatibility mode allows. Under `narrow` a team's sums then take 10 KiB. */
enum { WORKGROUP = 128 };

static wmsm_status print(struct text *out, const struct shader *shader, wmsm_error *error) {
    struct limbs limbs;
    TRY(limbs_choose(shader->subject, shader->layout, 1, &limbs, error));
    embedded_print(out, "gpu", "tally");
    field_print_library(out, &limbs);
    embedded_print(out, "groth16/gpu", shader->kernel->name);
    return WMSM_OK;
}

void prover_shaders(const wmsm_limits *limits, const struct field *field, wmsm_field layout,
                    struct shader shaders[PROVER_KERNELS]) {
    static const struct kernel kernels[PROVER_KERNELS] = {
        [PROVER_ROWS] = {"rows", "rrrrw", print},
        [PROVER_PRODUCTS] = {"products", "rrrw", print},
    };
    for (size_t i = 0; i < PROVER_KERNELS; i++)
        shaders[i] = (struct shader){.kernel = &kernels[i],
                                     .workgroup_size = wmsm_workgroup_1d(limits, WORKGROUP),
                                     .layout = layout,
                                     .subject = field,
                                     .subject_name = field->name};
}
