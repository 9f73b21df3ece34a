// What the partition kernel leaves for the gather kernel. The Params of both have a `binning`.
//
// A digit's key is its size less one, and splits into a bin and a slot. A tile holds the digits that
// one workgroup's scalars have in one window, for one copy of their bases. It is grouped by bin, and
// each bin's share of it is a "run". Tiles lie window by window, and so do their runs.

struct Binning {
    bins: u32, // in each window
    bin_bits: u32,
    window_tiles: u32,
    tile_quads: u32, // a quarter of a tile
    // Windows are counted from the first of the pass.
    top_window: u32,
    first_long: u32,
    short_slot_bits: u32, // of a window below the top one
    long_slot_bits: u32,
}

// Where the bin and the slot start in a key.
struct Split { bin_shift: u32, slot_shift: u32 }

// A digit in a tile is its sign in the top bit, then its slot, and then its base's distance from the
// first base of the tile.
const DISTANCE_BITS = 20u;
const DISTANCE_MASK = (1u << DISTANCE_BITS) - 1;

// Bins are the high bits of keys, so that neighbours in the stream have neighbouring buckets. Scalars
// seldom reach the high bits of the top window, so there they are the low bits.
fn split_of(window: u32) -> Split {
    if window == params.binning.top_window { return Split(0, params.binning.bin_bits); }
    let is_long = window >= params.binning.first_long;
    return Split(select(params.binning.short_slot_bits, params.binning.long_slot_bits, is_long), 0);
}

fn run_of(start: u32, count: u32) -> u32 { return start | (count << 16); }
fn run_start(run: u32) -> u32 { return run & 0xffff; }
fn run_count(run: u32) -> u32 { return run >> 16; }
