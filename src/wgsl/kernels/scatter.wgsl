// Moves each entry to its bin's place in the next stream. Workgroup g takes tile g.
// `counters` hold each bin's first free position.

@group(0) @binding(4) var<storage, read_write> sorted: array<vec2u>;

fn run(thread: Thread) {
    let tile = count_tile(thread, false);
    for (var slot = thread.lane; slot < tile.span; slot += WORKGROUP) {
        let count = atomicLoad(&histogram[slot]);
        let bin = tile.first_bin + slot;
        if count > 0 { atomicStore(&histogram[slot], atomicAdd(&counters[bin], count)); }
    }
    workgroupBarrier();

    for (var i = tile.first + thread.lane; i < tile.end; i += WORKGROUP) {
        let entry = entries[i];
        if entry.x >= TOP_BIT { continue; }
        let bin = bin_of(entry.x);
        let slot = bin - tile.first_bin;
        var position = 0u;
        if slot < tile.span {
            position = atomicAdd(&histogram[slot], 1u);
        } else {
            position = atomicAdd(&counters[bin], 1u);
        }
        sorted[position] = entry;
    }
}
