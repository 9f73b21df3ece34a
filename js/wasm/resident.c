/* The library's choice of the bases that stay resident, for sets that JavaScript holds. A set's
 * cost is the size of its points. */
#include "glue.h"
#include "msm/residency.h"

bool CALLBACK(set_overlaps)(void *user, unsigned slot);
uint8_t CALLBACK(set_byte_at)(void *user, double offset);

/* The numbers of the JavaScript functions behind those two. */
struct candidate_callbacks {
    void *overlaps, *byte_at;
};

static bool overlaps(void *user, unsigned slot) {
    return set_overlaps(((const struct candidate_callbacks *)user)->overlaps, slot);
}

static uint8_t byte_at(void *user, uint64_t offset) {
    return set_byte_at(((const struct candidate_callbacks *)user)->byte_at, (double)offset);
}

static struct candidate candidate_of(uint64_t bytes, struct candidate_callbacks *callbacks) {
    return (struct candidate){
        .bytes = bytes, .cost = bytes, .overlaps = overlaps, .byte_at = byte_at, .user = callbacks};
}

size_t EXPORTED(residency_bytes)(void) { return sizeof(struct residency); }

void EXPORTED(residency_init)(struct residency *residency, uint64_t max_bytes) {
    *residency = (struct residency){.max_cost = max_bytes};
}

int EXPORTED(residency_find)(struct residency *residency, uint64_t bytes, void *overlaps_user) {
    struct candidate_callbacks callbacks = {.overlaps = overlaps_user};
    const struct candidate candidate = candidate_of(bytes, &callbacks);
    return residency_find(residency, &candidate);
}

int EXPORTED(residency_admit)(struct residency *residency, uint64_t bytes, void *overlaps_user,
                              void *byte_at_user, uint64_t *evicted) {
    struct candidate_callbacks callbacks = {overlaps_user, byte_at_user};
    const struct candidate candidate = candidate_of(bytes, &callbacks);
    return residency_admit(residency, &candidate, evicted);
}

void EXPORTED(residency_remove)(struct residency *residency, unsigned slot) {
    residency_remove(residency, slot);
}
