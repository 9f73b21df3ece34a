/* Shader text for callers to read: the same that a GPU would be given. */
#include <wmsm/inspect.h>

#include <stdlib.h>
#include <string.h>

#include "api/curves.h"
#include "api/sized.h"
#include "base/integer.h"
#include "gpu/limits.h"
#include "msm/kernels/kernels.h"
#include "runtime/tuning.h"

const char *wmsm_kernel_name(uint32_t index) {
    return index < KERNELS ? kernel_infos[index].kernel.name : NULL;
}

wmsm_status wmsm_shader_text(const wmsm_shader_query *query, char **text, wmsm_error *error) {
    REQUIRE(text, error);
    *text = NULL;
    REQUIRE(query, error);
    wmsm_shader_query whole;
    TRY(SIZED_READ(wmsm_shader_query, &whole, query, error));
    REQUIRE(whole.kernel, error);
    TRY(limits_mode_check(whole.limits, error));
    TRY(tuning_check(&(wmsm_tuning){.field = whole.field, .coop_g = whole.coop_g}, error));
    const struct group *group;
    TRY(curve_resolve(whole.curve, &group, error));
    enum kernel_id kernel = 0;
    while (kernel < KERNELS && strcmp(kernel_infos[kernel].kernel.name, whole.kernel) != 0)
        kernel++;
    if (kernel == KERNELS)
        return fail(error, WMSM_ERROR_ARGUMENT, "unknown kernel \"%.64s\"", whole.kernel);

    const wmsm_limits limits =
        whole.limits == WMSM_LIMITS_COMPAT ? wmsm_limits_compat() : wmsm_limits_portable();
    const struct shader shader =
        shader_of(kernel, &limits, group, whole.field ? whole.field : WMSM_FIELD_SHADOW,
                  MAX(whole.coop_g, 1), whole.unrolled ? FORMULAS_PROJECTIVE : FORMULAS_LOOPED);
    return shader_assemble(&shader, text, error);
}

void wmsm_text_destroy(char *text) { free(text); }
