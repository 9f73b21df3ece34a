// Counts the entries of each bin into `counters`, which start at zero. Workgroup g takes tile g.

fn count_strays(keys: vec4u, first_key: u32) {
    let stray = strays(keys, first_key);
    if !any(stray) { return; }
    _ = advance_four(bins_of(keys), vec4u(stray));
}

fn run(thread: Thread) {
    let share = open_tile(thread);
    count_strays(share.low.keys, share.first_key);
    count_strays(share.high.keys, share.first_key);
    let counts = count_tile(thread.lane, share);
    _ = advance_four(share.first_bin + own_slots(thread.lane), counts);
}
