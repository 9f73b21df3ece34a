// Counts the entries of each bin into `counters`, which start at zero. Workgroup g takes tile g.

fn run(thread: Thread) {
    let tile = count_tile(thread, true);
    for (var slot = thread.lane; slot < tile.span; slot += WORKGROUP) {
        let count = atomicLoad(&histogram[slot]);
        let bin = tile.first_bin + slot;
        if count > 0 { atomicAdd(&counters[bin], count); }
    }
}
