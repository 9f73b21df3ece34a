#include "gpu/shader.h"

#include <stdlib.h>
#include <string.h>

#include "base/embedded.h"

bool shader_equals(const struct shader *a, const struct shader *b) {
    return a->kernel == b->kernel && a->workgroup_size == b->workgroup_size &&
           a->layout == b->layout && a->subject == b->subject &&
           memcmp(a->options, b->options, sizeof a->options) == 0;
}

void shader_print_frame(struct text *out, uint32_t workgroup_size) {
    text_print(out, "const WORKGROUP = %uu;\n", workgroup_size);
    embedded_print(out, "gpu", "launch");
}

wmsm_status shader_assemble(const struct shader *shader, char **wgsl, wmsm_error *error) {
    struct text out = {0};
    shader_print_frame(&out, shader->workgroup_size);
    const wmsm_status status = shader->kernel->print(&out, shader, error);
    if (status == WMSM_OK) return text_finish(&out, wgsl, error);
    free(out.chars);
    return status;
}
