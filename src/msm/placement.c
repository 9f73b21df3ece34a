#include "msm/placement.h"

#include "base/error.h"
#include "msm/gpu/selftest.h"

static void evict(struct resident *resident) { placement_release((struct placement *)resident); }

/* The most copies of each point that fit the budget; 0 if the points do not fit at all. */
static uint32_t copies_that_fit(struct gpu *gpu, struct gpu_load load) {
    if (!gpu_can_hold(gpu, &load)) (void)edwards_copies_give_way(gpu);
    if (!gpu_can_hold(gpu, &load)) load.copies = 1;
    return gpu_can_hold(gpu, &load) ? load.copies : 0;
}

static wmsm_status load_if_room(struct placement *placement, struct gpu *gpu, struct gpu_load load,
                                struct placing *placing, wmsm_error *error) {
    placement->multiples_would_lose =
        !multiples_can_pay(&load.variant, load.source.count, load.copies);
    if (placement->multiples_would_lose) load.copies = 1;
    if (!placing->copies) placing->copies = copies_that_fit(gpu, load);
    if (!placing->copies) return WMSM_OK;
    load.copies = placing->copies;
    if (!placing->tested) {
        TRY(variant_require(gpu, &load.variant, loaders_of(&load), &placing->task, error));
        placing->tested = true;
        TRY(gpu_load_start(gpu, &load, &placement->bases, &placing->task, error));
    }
    TRY(task_advance(&placing->task, error));
    placement->resident.evict = evict;
    gpu_attach(gpu, &placement->resident);
    return WMSM_OK;
}

wmsm_status placement_fill(struct placement *placement, struct gpu *gpu,
                           const struct gpu_load *load, struct placing *placing,
                           wmsm_error *error) {
    if (placement->bases.layout == load->variant.field) return WMSM_OK;
    placement_release(placement);
    if (placement->crowded_out) return WMSM_OK;

    wmsm_status status = load_if_room(placement, gpu, *load, placing, error);
    while (status == WMSM_ERROR_MEMORY) {
        const bool has_more_room = edwards_copies_give_way(gpu);
        if (!has_more_room && placing->copies == 1) break;
        *placing = (struct placing){.copies = has_more_room ? placing->copies : 1};
        status = load_if_room(placement, gpu, *load, placing, error);
    }
    if (status == WMSM_PENDING) return status;
    *placing = (struct placing){0};
    placement->crowded_out = status == WMSM_ERROR_MEMORY;
    if (status != WMSM_OK && !placement->crowded_out) return status;
    placement->streamed = !placement->bases.points;
    return WMSM_OK;
}

void placement_release(struct placement *placement) {
    gpu_detach(&placement->resident);
    gpu_bases_release(&placement->bases);
    edwards_copy_release(&placement->edwards);
}
