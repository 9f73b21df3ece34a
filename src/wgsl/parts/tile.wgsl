// One level of the sort, as its count and scatter kernels both see it.
//
// A level groups entries by bin, which is key >> shift, and each level has a smaller shift than the
// last. Workgroup g takes tile g of the stream. The digits kernel, or the level before, has left
// the bins of a tile close together, so the workgroup counts them in its own memory and touches
// each global counter once, however crowded the bin. A stray entry goes to the counter directly.

struct Params {
    launch: Launch,
    level: u32,
    shift: u32,
    length: u32, // of the first level's stream; the tally has the others
    tile: u32,
    span: u32,        // of the bins counted in workgroup memory,
    anchor_mask: u32, // which start at the first entry's bin, masked with this,
    anchor_back: u32, // less this
}

struct Tile { first: u32, end: u32, first_bin: u32, span: u32 }

@group(0) @binding(2) var<storage, read> entries: array<vec2u>;
@group(0) @binding(3) var<storage, read_write> counters: array<atomic<u32>>;

var<workgroup> histogram: array<atomic<u32>, HISTOGRAM_BINS>;

fn bin_of(key: u32) -> u32 { return shift_right(key, params.shift); }

// Counts the tile into the histogram, and if `count_strays` the rest into the counters.
fn count_tile(thread: Thread, count_strays: bool) -> Tile {
    var length = params.length;
    if params.level > 0 { length = atomicLoad(&tally.lengths[params.level - 1]); }
    var tile = Tile(thread.group * params.tile, min((thread.group + 1) * params.tile, length), 0, 0);
    if tile.first < tile.end {
        let anchor = bin_of(entries[tile.first].x & ~TOP_BIT) & params.anchor_mask;
        tile.first_bin = anchor - min(anchor, params.anchor_back);
        tile.span = params.span;
    }

    // Some drivers fail to zero workgroup memory.
    for (var i = thread.lane; i < tile.span; i += WORKGROUP) { atomicStore(&histogram[i], 0u); }
    workgroupBarrier();
    for (var i = tile.first + thread.lane; i < tile.end; i += WORKGROUP) {
        let key = entries[i].x;
        if key >= TOP_BIT { continue; }
        let bin = bin_of(key);
        let slot = bin - tile.first_bin;
        if slot < tile.span {
            atomicAdd(&histogram[slot], 1u);
        } else if count_strays {
            atomicAdd(&counters[bin], 1u);
        }
    }
    workgroupBarrier();
    return tile;
}
