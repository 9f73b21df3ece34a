/* A kernel, and the WGSL module that it becomes for one field or group.
 *
 * WGSL declarations may come in any order, so a module is files one after another: launch.wgsl,
 * which frames every kernel, and then what the kernel prints. */
#ifndef WMSM_GPU_SHADER_H
#define WMSM_GPU_SHADER_H

#include <wmsm/tuning.h>

#include "base/text.h"

struct shader;

struct kernel {
    const char *name;
    /* The storage buffers after the tally, in order: r is read, w is read_write. */
    const char *access;
    /* Appends `Tally` (tally.wgsl, unless it has counters of its own), `Params`, its buffers and
     * `run`, with all that they call. */
    wmsm_status (*print)(struct text *out, const struct shader *shader, wmsm_error *error);
};

/* Everything that a module's text depends on. What a kernel ignores is zero, so that equal modules
 * are compiled once. */
struct shader {
    const struct kernel *kernel;
    uint32_t workgroup_size;
    wmsm_field layout;
    const void *subject; /* the field or group that it computes in, or NULL */
    const char *subject_name;
    uint32_t options[4]; /* the kernel's own */
};

bool shader_equals(const struct shader *a, const struct shader *b);

/* Appends launch.wgsl and its constants. */
void shader_print_frame(struct text *out, uint32_t workgroup_size);

/* The whole module, which the caller frees. */
wmsm_status shader_assemble(const struct shader *shader, char **wgsl, wmsm_error *error);

#endif
