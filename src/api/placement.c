#include "api/placement.h"

#include "api/selftest.h"

/* 0 if not even one does. */
static uint32_t copies_that_fit(const struct lane *lane, struct gpu_load load) {
    if (!gpu_can_hold(lane->gpu, &load)) load.copies = 1;
    return gpu_can_hold(lane->gpu, &load) ? load.copies : 0;
}

static wmsm_status load_if_room(struct placement *placement, struct lane *lane,
                                struct gpu_load load, wmsm_error *error) {
    if (!lane->copies_placed) lane->copies_placed = copies_that_fit(lane, load);
    if (!lane->copies_placed) return WMSM_OK;
    load.copies = lane->copies_placed;
    TRY(selftest_require(lane, &load.variant, loaders_of(&load), error));
    TRY(lane_load(lane, &load, &placement->resident, error));

    placement->field = load.variant.field;
    placement->copies = load.copies;
    placement->lane = lane;
    placement->next = lane->placements;
    lane->placements = placement;
    return WMSM_OK;
}

wmsm_status placement_fill(struct placement *placement, struct lane *lane,
                           const struct gpu_load *load, wmsm_error *error) {
    if (placement->resident && placement->field == load->variant.field) return WMSM_OK;
    placement_release(placement);
    if (placement->crowded_out) return WMSM_OK;

    wmsm_status status = load_if_room(placement, lane, *load, error);
    if (status == WMSM_ERROR_MEMORY && lane->copies_placed > 1) {
        lane->copies_placed = 1;
        status = load_if_room(placement, lane, *load, error);
    }
    if (status == WMSM_PENDING) return status;
    lane->copies_placed = 0;
    placement->crowded_out = status == WMSM_ERROR_MEMORY;
    if (status != WMSM_OK && !placement->crowded_out) return status;
    placement->streamed = !placement->resident;
    return WMSM_OK;
}

void placement_release(struct placement *placement) {
    if (!placement->resident) return;
    struct placement **link = &placement->lane->placements;
    while (*link != placement) link = &(*link)->next;
    *link = placement->next;
    gpu_bases_destroy(placement->resident);
    *placement = (struct placement){0};
}
