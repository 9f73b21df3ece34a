// Moves each entry to its bin's place in the next stream. Workgroup g takes tile g, and `counters`
// hold each bin's first free position.
//
// The tile is first grouped by bin in workgroup memory, so that neighbouring threads then write
// neighbouring entries: scattered writes would take twice as long.

@group(0) @binding(4) var<storage, read_write> sorted: array<vec2u>;

var<workgroup> grouped: array<vec2u, TILE>;
var<workgroup> grouped_count: atomic<u32>;

fn move_strays(four: Four, first_key: u32) {
    let stray = strays(four.keys, first_key);
    if !any(stray) { return; }
    let positions = advance_four(bins_of(four.keys), vec4u(stray));
    if stray.x { sorted[positions.x] = vec2u(four.keys.x, four.values.x); }
    if stray.y { sorted[positions.y] = vec2u(four.keys.y, four.values.y); }
    if stray.z { sorted[positions.z] = vec2u(four.keys.z, four.values.z); }
    if stray.w { sorted[positions.w] = vec2u(four.keys.w, four.values.w); }
}

fn group(key: u32, value: u32, first_key: u32) {
    if !has_slot(key, first_key) { return; }
    let slot = slot_of(key, first_key);
    let place = atomicAdd(&histogram[slot], 1u);
    grouped[place] = vec2u(key, value);
}

fn group_four(four: Four, first_key: u32) {
    group(four.keys.x, four.values.x, first_key);
    group(four.keys.y, four.values.y, first_key);
    group(four.keys.z, four.values.z, first_key);
    group(four.keys.w, four.values.w, first_key);
}

fn run(thread: Thread) {
    if thread.lane == 0 { _ = atomicExchange(&grouped_count, 0u); }
    let share = open_tile(thread);
    move_strays(share.low, share.first_key);
    move_strays(share.high, share.first_key);
    let counts = count_tile(thread.lane, share);

    // Each bin reserves room in the next stream and in `grouped`. Its slot, which held its count,
    // now holds its first free place in `grouped`.
    let slots = own_slots(thread.lane);
    let positions = advance_four(share.first_bin + slots, counts);
    let total = counts.x + counts.y + counts.z + counts.w;
    var starts = vec4u(0, counts.x, counts.x + counts.y, total - counts.w);
    if total > 0 { starts += atomicAdd(&grouped_count, total); }
    set_slots(slots, starts);
    workgroupBarrier();
    group_four(share.low, share.first_key);
    group_four(share.high, share.first_key);
    workgroupBarrier();

    // The slot now holds the distance from a place in `grouped` to the place in the next stream.
    set_slots(slots, positions - starts);
    workgroupBarrier();
    let count = atomicLoad(&grouped_count);
    for (var index = thread.lane; index < count; index += WORKGROUP) {
        let entry = grouped[index];
        let slot = slot_of(entry.x, share.first_key);
        let position = index + atomicLoad(&histogram[slot]);
        sorted[position] = entry;
    }
}
