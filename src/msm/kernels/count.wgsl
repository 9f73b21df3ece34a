// Counts the entries of each bin into `counters`, which start at zero. Workgroup g takes tile g.

fn count(key: u32, first_bin: u32) {
    if key >= TOP_BIT { return; }
    let bin = bin_of(key);
    let slot = bin - first_bin;
    if slot < SLOTS { atomicAdd(&histogram[slot], 1u); } else { atomicAdd(&counters[bin], 1u); }
}

fn count_four(keys: vec4u, first_bin: u32) {
    count(keys.x, first_bin);
    count(keys.y, first_bin);
    count(keys.z, first_bin);
    count(keys.w, first_bin);
}

fn run(thread: Thread) {
    let share = open_tile(thread);
    count_four(share.low.keys, share.first_bin);
    count_four(share.high.keys, share.first_bin);
    workgroupBarrier();
    let slots = own_slots(thread.lane);
    _ = advance_four(share.first_bin + slots, get_slots(slots));
}
