#include "modules.h"

#include <stdio.h>

#include "curve/registry.h"
#include "msm/gpu/to_edwards.h"
#include "support/testing.h"

static void check_module(const struct shader *shader, module_check check, void *user) {
    static const char *const formulas[] = {"looped", "unrolled", "projective"};
    char name[128], *wgsl = NULL;
    (void)snprintf(name, sizeof name, "%s %s %s G=%u %s", shader->kernel->name,
                   shader->subject ? shader->subject_name : "", wmsm_field_name(shader->layout),
                   shader->options[OPTION_COOP_G], formulas[shader->options[OPTION_FORMULAS]]);
    wmsm_error error;
    assert_ok(shader_assemble(shader, &wgsl, &error), &error);
    check(shader, name, wgsl, user);
    free(wgsl);
}

static void check_variants(enum kernel_id kernel, const struct group *group, wmsm_field field,
                           module_check check, void *user) {
    const wmsm_limits limits = wmsm_limits_portable();
    const uint32_t sharers[] = {1, 2, WMSM_MAX_COOP_G};
    for (size_t g = 0; g < (kernel == KERNEL_COOP ? COUNT_OF(sharers) : 1); g++) {
        const enum formulas most =
            field == WMSM_FIELD_NARROW ? FORMULAS_LOOPED : FORMULAS_PROJECTIVE;
        for (enum formulas formulas = FORMULAS_LOOPED; formulas <= most; formulas++) {
            const struct shader shader =
                shader_of(kernel, &limits, group, field, sharers[g], formulas);
            if (shader.options[OPTION_FORMULAS] == formulas) check_module(&shader, check, user);
        }
    }
}

static void check_edwards_form(wmsm_field field, module_check check, void *user) {
    const wmsm_limits limits = wmsm_limits_portable();
    const struct variant variant = {.group = group_find(WMSM_BLS12_377), .field = field};
    const struct shader conversion = to_edwards_shader(&variant, &limits);
    check_module(&conversion, check, user);
    check_variants(KERNEL_XYZZ, edwards_variant(&variant).group, field, check, user);
}

void check_every_module(module_check check, void *user) {
    check_edwards_form(WMSM_FIELD_WIDE, check, user);
    check_edwards_form(WMSM_FIELD_SHADOW, check, user);
    for (enum kernel_id kernel = 0; kernel < KERNELS; kernel++) {
        const struct kernel_info *info = &kernel_infos[kernel];
        if (!info->arithmetic) check_variants(kernel, NULL, WMSM_FIELD_AUTO, check, user);
        for (wmsm_curve curve = 1; info->arithmetic && group_find(curve); curve++) {
            if (info->affine && group_find(curve)->shape != SHAPE_WEIERSTRASS) continue;
            for (wmsm_field field = WMSM_FIELD_WIDE; field <= WMSM_FIELD_NARROW; field++)
                check_variants(kernel, group_find(curve), field, check, user);
        }
    }
}
