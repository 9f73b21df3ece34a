#include "commands/commands.h"

#include "base/curves.h"
#include "engine/engine.h"

static const struct option_group options = {
    "Shader:", (const struct option[]){
                   {"kernel", "NAME", "the module to print; without it, the names are listed"},
                   {"curve", "NAME", "default: bn254"},
                   {"field", "LAYOUT", "wide, shadow (default) or narrow"},
                   {"coop-g", "G", "for coop: GPU threads that share one inversion (default: 1)"},
                   {"limits", "L", "default, or compat for smaller workgroups"},
                   {"unrolled", NULL, "inline each product of the point formulas"},
                   {0}}};

static void run(const struct arguments *arguments, struct failure *failure) {
    wmsm_shader_query query = WMSM_INIT(wmsm_shader_query);
    query.curve = option_curve(arguments, WMSM_BN254);
    query.field = option_field(arguments);
    query.coop_g = option_u32(arguments, "coop-g", 1, WMSM_MAX_COOP_G, 0);
    query.limits = option_limits(arguments);
    query.unrolled = option_given(arguments, "unrolled");
    query.kernel = wmsm_kernel_name(option_choice(arguments, "kernel", wmsm_kernel_name, 0));
    if (failed(failure)) return;
    if (!option_given(arguments, "kernel")) {
        for (uint32_t i = 0; wmsm_kernel_name(i); i++) puts(wmsm_kernel_name(i));
        return;
    }
    char *text;
    wmsm_error error;
    if (!succeeded(wmsm_shader_text(&query, &text, &error), &error, failure)) return;
    (void)fputs(text, stdout);
    wmsm_text_destroy(text);
}

const struct subcommand shader_command = {
    .name = "shader",
    .summary = "print a kernel's assembled WGSL module",
    .synopsis = "[KERNEL] [OPTION...]",
    .operands = {"kernel"},
    .groups = {&options},
    .examples = "  wmsm shader\n"
                "  wmsm shader accumulate_xyzz --curve bls12-381 --field narrow\n",
    .run = run,
};
