// Cuts the scalars of one MSM into digits, and groups them by bin: see parts/runs.wgsl.
//
// Column c of the grid takes one tile's worth of scalars, four for each thread. They stay in
// registers while the workgroup makes one tile after another in its own memory. The rows of the grid
// take turns at the windows.

struct Params {
    launch: Launch,
    cutting: Cutting,
    binning: Binning,
    first_scalar: u32,
    count: u32,
    first_base: u32,
    starts_stream: u32, // 1: this is the first piece of its chunk
    rows: u32,          // a power of two
    copies_used: u32,
}

@group(0) @binding(4) var<storage, read_write> tiles: array<vec4u>;
@group(0) @binding(5) var<storage, read_write> runs: array<vec2u>;

// Of each bin. Lane i looks after bins 2 i and 2 i + 1.
var<workgroup> counts: array<atomic<u32>, 2 * WORKGROUP>;
var<workgroup> starts: array<u32, 2 * WORKGROUP>;

var<workgroup> grouped: array<u32, 4 * WORKGROUP>;
var<workgroup> grouped_count: atomic<u32>;

fn scalar_of(term: u32) -> Scalar {
    let index = params.first_scalar + term;
    return scalars[index];
}

fn are_finite(four: vec4u) -> vec4<bool> {
    return vec4(is_finite(four.x), is_finite(four.y), is_finite(four.z), is_finite(four.w));
}

// A dead digit adds zero. With a constant here, NVIDIA's compiler first compares the addresses of a
// whole warp, and a thread's four additions no longer overlap.
fn rank_in_bin(bin: u32, live: bool) -> u32 { return atomicAdd(&counts[bin], u32(live)); }

// Returns the counts of this lane's bins, and leaves them zero.
fn take_counts(lane: u32) -> vec2u {
    let own = 2 * lane + vec2u(0, 1);
    return vec2u(atomicExchange(&counts[own.x], 0u), atomicExchange(&counts[own.y], 0u));
}

fn reserve_runs(lane: u32, tile: u32) {
    let own = 2 * lane + vec2u(0, 1);
    let count = take_counts(lane);
    let start = atomicAdd(&grouped_count, count.x + count.y) + vec2u(0, count.x);
    starts[own.x] = start.x;
    starts[own.y] = start.y;
    let index = tile * (params.binning.bins >> 1) + lane;
    runs[index] = vec2u(run_of(start.x, count.x), run_of(start.y, count.y));
}

fn group(place: u32, digit: u32, live: bool) {
    if live { grouped[place] = digit; }
}

// Makes a tile of this thread's four digits and those of the others. `labels` are their signs and
// distances. Lane 0 gets the number of live digits.
fn make_tile(lane: u32, tile: u32, split: Split, sizes: vec4u, labels: vec4u) -> u32 {
    let live = sizes != vec4u();
    let keys = sizes - 1;
    let scaled = keys * power_of_two(DISTANCE_BITS - split.bin_shift);
    let bins = (scaled >> vec4u(DISTANCE_BITS)) & vec4u(params.binning.bins - 1);
    let ranks = vec4u(rank_in_bin(bins.x, live.x), rank_in_bin(bins.y, live.y),
                      rank_in_bin(bins.z, live.z), rank_in_bin(bins.w, live.w));
    workgroupBarrier();
    if 2 * lane < params.binning.bins { reserve_runs(lane, tile); }
    workgroupBarrier();

    var total = 0u;
    if lane == 0 { total = atomicExchange(&grouped_count, 0u); }
    let in_bin = keys - bins * power_of_two(split.bin_shift);
    let digits = in_bin * power_of_two(DISTANCE_BITS - split.slot_shift) + labels;
    let places = vec4u(starts[bins.x], starts[bins.y], starts[bins.z], starts[bins.w]) + ranks;
    group(places.x, digits.x, live.x);
    group(places.y, digits.y, live.y);
    group(places.z, digits.z, live.z);
    group(places.w, digits.w, live.w);
    workgroupBarrier();

    let quad = tile * params.binning.tile_quads + lane;
    let own = 4 * lane + vec4u(0, 1, 2, 3);
    if lane < params.binning.tile_quads {
        tiles[quad] = vec4u(grouped[own.x], grouped[own.y], grouped[own.z], grouped[own.w]);
    }
    return total;
}

// Zeroes the counters, and returns the row as a value that may steer barriers.
fn open(thread: Thread) -> u32 {
    if thread.index == 0 && params.starts_stream == 1 { atomicStore(&tally.lengths[1], 0u); }
    if thread.lane == 0 { _ = atomicExchange(&grouped_count, 0u); }
    _ = take_counts(thread.lane);
    starts[thread.lane] = thread.row;
    return workgroupUniformLoad(&starts[0]);
}

fn run(thread: Thread) {
    let row = open(thread);
    let column = thread.group - row * params.launch.columns;
    let lanes = params.binning.tile_quads; // all of them, except in the self-test
    let places = thread.lane + lanes * vec4u(0, 1, 2, 3);
    let wanted = 4 * column * lanes + places;
    let inside = (wanted < vec4u(params.count)) & vec4(thread.lane < lanes);

    // Past the end a thread repeats the last term, and leaves it out as it would an identity.
    let terms = min(wanted, vec4u(params.count - 1));
    let loaded = array(scalar_of(terms.x), scalar_of(terms.y), scalar_of(terms.z), scalar_of(terms.w));
    var a = cutter_of(loaded[0]);
    var b = cutter_of(loaded[1]);
    var c = cutter_of(loaded[2]);
    var d = cutter_of(loaded[3]);

    var used = 0u;
    var total = 0u;
    var finite = vec4u();
    for (var turn = 0u; turn < params.copies_used; turn++) {
        let copy = turn * params.cutting.copy_step;
        if may_be_new_identity(copy) {
            let own_bases = (params.first_base + terms) * params.cutting.copies + copy;
            finite = vec4u(inside & are_finite(own_bases));
        }
        for (var window = 0u; window < params.cutting.windows; window++) {
            a = cut_digit(a, used, window);
            b = cut_digit(b, used, window);
            c = cut_digit(c, used, window);
            d = cut_digit(d, used, window);
            used += bits_of(window);
            if used >= 32 {
                a = drop_word(a);
                b = drop_word(b);
                c = drop_word(c);
                d = drop_word(d);
                used -= 32;
            }
            if is_in_pass(window) && (window & (params.rows - 1)) == row {
                let in_pass = window - params.cutting.first_window;
                let tile = in_pass * params.binning.window_tiles + column * params.copies_used + turn;
                let signs = vec4u(sign_of(a), sign_of(b), sign_of(c), sign_of(d));
                total += make_tile(thread.lane, tile, split_of(in_pass),
                                   vec4u(a.size, b.size, c.size, d.size) * finite,
                                   signs + places * params.cutting.copies + copy);
            }
        }
    }
    if thread.lane == 0 { atomicAdd(&tally.sorted, total); }
}
