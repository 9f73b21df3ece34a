// Moves each entry to its bin's place in the next stream. Workgroup g takes tile g, and `counters`
// hold each bin's first free position.
//
// The tile is first grouped by bin in workgroup memory, so that neighbouring threads then write
// neighbouring entries: scattered writes would take twice as long.

const UNRANKED = 0xffffffffu; // an entry that is dead, or outside the slots and written already

@group(0) @binding(4) var<storage, read_write> sorted: array<vec2u>;

var<workgroup> grouped: array<vec2u, TILE>;
var<workgroup> grouped_count: atomic<u32>;

// The entry's place among those of its bin in this tile.
fn rank(key: u32, value: u32, first_bin: u32) -> u32 {
    if key >= TOP_BIT { return UNRANKED; }
    let bin = bin_of(key);
    let slot = bin - first_bin;
    if slot < SLOTS { return atomicAdd(&histogram[slot], 1u); }
    let position = advance(bin, 1);
    sorted[position] = vec2u(key, value);
    return UNRANKED;
}

fn rank_four(four: Four, first_bin: u32) -> vec4u {
    return vec4u(rank(four.keys.x, four.values.x, first_bin), rank(four.keys.y, four.values.y, first_bin),
                 rank(four.keys.z, four.values.z, first_bin), rank(four.keys.w, four.values.w, first_bin));
}

fn slot_value(key: u32, first_bin: u32) -> u32 {
    let slot = bin_of(key) - first_bin;
    return atomicLoad(&histogram[slot]);
}

fn group(key: u32, value: u32, place: u32, first_bin: u32) {
    if place == UNRANKED { return; }
    let index = slot_value(key, first_bin) + place;
    grouped[index] = vec2u(key, value);
}

fn group_four(four: Four, places: vec4u, first_bin: u32) {
    group(four.keys.x, four.values.x, places.x, first_bin);
    group(four.keys.y, four.values.y, places.y, first_bin);
    group(four.keys.z, four.values.z, places.z, first_bin);
    group(four.keys.w, four.values.w, places.w, first_bin);
}

fn run(thread: Thread) {
    if thread.lane == 0 { _ = atomicExchange(&grouped_count, 0u); }
    let share = open_tile(thread);
    let low_places = rank_four(share.low, share.first_bin);
    let high_places = rank_four(share.high, share.first_bin);
    workgroupBarrier();

    // Each bin reserves room in the next stream and in `grouped`. Its slot, which held its count,
    // now holds its start in `grouped`.
    let slots = own_slots(thread.lane);
    let counts = get_slots(slots);
    let positions = advance_four(share.first_bin + slots, counts);
    let total = counts.x + counts.y + counts.z + counts.w;
    var starts = vec4u(0, counts.x, counts.x + counts.y, total - counts.w);
    if total > 0 { starts += atomicAdd(&grouped_count, total); }
    set_slots(slots, starts);
    workgroupBarrier();
    group_four(share.low, low_places, share.first_bin);
    group_four(share.high, high_places, share.first_bin);
    workgroupBarrier();

    // The slot now holds the distance from a place in `grouped` to the place in the next stream.
    set_slots(slots, positions - starts);
    workgroupBarrier();
    let count = atomicLoad(&grouped_count);
    for (var index = thread.lane; index < count; index += WORKGROUP) {
        let entry = grouped[index];
        let position = index + slot_value(entry.x, share.first_bin);
        sorted[position] = entry;
    }
}
