#include "msm/edwards_copy.h"

#include "base/error.h"
#include "msm/gpu/selftest.h"

enum { LEAST_BASES = 1 << 10 }; /* fewer leave too little arithmetic to gain from */

void edwards_copy_release(struct edwards_copy *copy) {
    gpu_detach(&copy->resident);
    gpu_bases_release(&copy->bases);
}

static void evict(struct resident *resident) {
    edwards_copy_release((struct edwards_copy *)resident);
}

bool edwards_copies_give_way(struct gpu *gpu) {
    bool found = false;
    for (struct resident *at = gpu->residents, *next; at; at = next) {
        next = at->next;
        if (at->evict != evict) continue;
        ((struct edwards_copy *)at)->is_given_up = found = true;
        evict(at);
    }
    return found;
}

/* Half of a budget stays free for the jobs' own buffers. */
static bool would_pay(const struct gpu *gpu, const struct variant *variant,
                      const struct gpu_bases *bases) {
    if (!has_edwards_form(variant) || !bases->in_subgroup || bases->points->count < LEAST_BASES)
        return false;
    const uint64_t bytes =
        bases->points->count * bases->copies * base_bytes(edwards_variant(variant).group);
    return gpu->memory.used_bytes + bytes <= gpu->memory.budget / 2;
}

static bool is_due(struct edwards_copy *copy, struct gpu *gpu, const struct variant *variant,
                   const struct gpu_bases *bases) {
    if (copy->bases.points || copy->is_given_up || !bases->points ||
        !would_pay(gpu, variant, bases))
        return false;
    const bool was_wanted = copy->is_wanted;
    copy->is_wanted = true;
    return was_wanted && edwards_precompile(gpu, variant) == COMPILES_ENDED;
}

static wmsm_status make(struct edwards_copy *copy, struct gpu *gpu, const struct variant *variant,
                        const struct gpu_bases *bases, struct task **running, wmsm_error *error) {
    if (!copy->is_converting) {
        TRY(edwards_require(gpu, variant, running, error));
        const struct edwards_conversion conversion = {.variant = *variant, .bases = *bases};
        TRY(to_edwards_start(gpu, &conversion, &copy->bases, running, error));
        copy->is_converting = true;
    }
    TRY(task_advance(running, error));
    copy->resident.evict = evict;
    gpu_attach(gpu, &copy->resident);
    return WMSM_OK;
}

wmsm_status edwards_copy_update(struct edwards_copy *copy, struct gpu *gpu,
                                const struct variant *variant, const struct gpu_bases *bases,
                                struct task **running, wmsm_error *error) {
    if (!*running) {
        if (!is_due(copy, gpu, variant, bases)) return WMSM_OK;
        copy->is_converting = false;
    }
    const wmsm_status status = make(copy, gpu, variant, bases, running, error);
    if (status == WMSM_OK || status == WMSM_PENDING || gpu_is_lost(gpu)) return status;
    copy->is_given_up = true;
    return WMSM_OK;
}

bool edwards_copy_serves(const struct edwards_copy *copy, const struct variant *variant) {
    return copy->bases.points && has_edwards_form(variant);
}
