// Collects each bin's runs (see parts/runs.wgsl), groups their digits by key, and appends them to
// the stream as entries. Row w of the grid takes window w of the pass, and its column c takes bins
// 4 c .. 4 c + 3 in turn. Lane i lists the runs of tiles 2 i and 2 i + 1.
//
// Runs are read in "quads", the aligned 16-byte words that they touch. The threads share the list of
// quads evenly, and each keeps four in registers. What the list or `grouped` cannot hold is read
// and written piecemeal. That is as right, but slow if a crowded bin has much of it.

struct Params {
    launch: Launch,
    binning: Binning,
    tile_scale: u32,   // 2^20 over the quads of a tile
    copies_scale: u32, // 2^16 over the copies in use, rounded up
    first_base: u32,
    tile_bases: u32,   // the bases, with all their copies, of one tile's scalars
    first_key: u32,
    short_keys: u32,   // in a window
    long_keys: u32,
}

const LISTED = 4 * WORKGROUP;

// The quads of a run. Of the first and the last, only some digits are its own: a bit for each.
struct Span { first: u32, count: u32, in_first: u32, in_last: u32 }

struct Bin { window: u32, first_key: u32, key_step: u32 }

@group(0) @binding(2) var<storage, read> tiles: array<vec4u>;
@group(0) @binding(3) var<storage, read> runs: array<vec4u>;
@group(0) @binding(4) var<storage, read_write> sorted: array<vec2u>;

// An item is 16 times a quad's position in its window, plus a bit for each of its digits in the bin.
var<workgroup> list: array<u32, LISTED>;
var<workgroup> list_length: atomic<u32>;

// The bin's entries, so that neighbouring threads write neighbouring ones, as in scatter.wgsl.
var<workgroup> grouped: array<vec2u, GROUPED>;
var<workgroup> grouped_count: atomic<u32>;

var<workgroup> entry_count: atomic<u32>;
var<workgroup> first_position: atomic<u32>; // of the bin in the stream

fn runs_at(window: u32, tile: u32, column: u32) -> vec4u {
    if tile >= params.binning.window_tiles { return vec4u(); }
    let index = (window * params.binning.window_tiles + tile) * params.launch.columns + column;
    return runs[index];
}

fn span_of(tile: u32, run: u32) -> Span {
    let start = run_start(run);
    let last = start + run_count(run) - 1;
    return Span(tile * params.binning.tile_quads + (start >> 2),
                select(0, (last >> 2) - (start >> 2) + 1, run_count(run) > 0),
                16 - power_of_two(start & 3), 2 * power_of_two(last & 3) - 1);
}

fn item_at(span: Span, quad: u32) -> u32 {
    let own = select(15, span.in_first, quad == 0) & select(15, span.in_last, quad + 1 == span.count);
    return 16 * (span.first + quad) + own;
}

fn listed(index: u32) -> u32 { return select(0, list[index], index < atomicLoad(&list_length)); }

fn digits_of(item: u32, window: u32) -> vec4u {
    let position = window * params.binning.window_tiles * params.binning.tile_quads + (item >> 4);
    return tiles[position];
}

fn live_digits(item: u32) -> vec4u { return (vec4u(item) >> vec4u(0, 1, 2, 3)) & vec4u(1); }

fn slots_of(digits: vec4u) -> vec4u { return (digits >> vec4u(DISTANCE_BITS)) & vec4u(SLOTS - 1); }

// As in partition.wgsl, a dead digit adds zero.
fn advance(slots: vec4u, live: vec4u) -> vec4u {
    return vec4u(atomicAdd(&histogram[slots.x], live.x), atomicAdd(&histogram[slots.y], live.y),
                 atomicAdd(&histogram[slots.z], live.z), atomicAdd(&histogram[slots.w], live.w));
}

fn count(item: u32, digits: vec4u) {
    if item != 0 { _ = advance(slots_of(digits), live_digits(item)); }
}

// Lists a span from `first` on. What does not fit is counted at once.
fn list_span(span: Span, first: u32, window: u32) {
    for (var quad = 0u; quad < span.count; quad++) {
        let item = item_at(span, quad);
        let index = first + quad;
        if index < LISTED { list[index] = item; } else { count(item, digits_of(item, window)); }
    }
}

// Each slot, which held its count, now holds its first free place.
fn reserve_slots(lane: u32) {
    let slots = 4 * lane + vec4u(0, 1, 2, 3);
    let counts = get_slots(slots);
    let total = counts.x + counts.y + counts.z + counts.w;
    let offsets = vec4u(0, counts.x, counts.x + counts.y, total - counts.w);
    if total > 0 { set_slots(slots, atomicAdd(&grouped_count, total) + offsets); }
}

fn group(place: u32, entry: vec2u, live: u32) {
    if live == 1 && place < GROUPED { grouped[place] = entry; }
}

fn spill(place: u32, entry: vec2u, live: u32) {
    let position = atomicLoad(&first_position) + place;
    if live == 1 && place >= GROUPED { sorted[position] = entry; }
}

fn place(item: u32, digits: vec4u, bin: Bin) {
    if item == 0 { return; }
    let slots = slots_of(digits);
    let live = live_digits(item);
    let places = advance(slots, live);
    let tile = ((item >> 4) * params.tile_scale) >> 20;
    let first_base = params.first_base + ((tile * params.copies_scale) >> 16) * params.tile_bases;
    let keys = bin.first_key + slots * bin.key_step;
    let values = first_base + (digits & vec4u(TOP_BIT | DISTANCE_MASK));
    group(places.x, vec2u(keys.x, values.x), live.x);
    group(places.y, vec2u(keys.y, values.y), live.y);
    group(places.z, vec2u(keys.z, values.z), live.z);
    group(places.w, vec2u(keys.w, values.w), live.w);
    if max(max(places.x, places.y), max(places.z, places.w)) >= GROUPED {
        spill(places.x, vec2u(keys.x, values.x), live.x);
        spill(places.y, vec2u(keys.y, values.y), live.y);
        spill(places.z, vec2u(keys.z, values.z), live.z);
        spill(places.w, vec2u(keys.w, values.w), live.w);
    }
}

fn place_unlisted(span: Span, first: u32, bin: Bin) {
    for (var quad = LISTED - min(first, LISTED); quad < span.count; quad++) {
        let item = item_at(span, quad);
        place(item, digits_of(item, bin.window), bin);
    }
}

fn gather_bin(lane: u32, bin: Bin, own_runs: vec2u) {
    let window = bin.window;
    let own = own_slots(lane);
    set_slots(own, vec4u());
    if lane == 0 {
        _ = atomicExchange(&list_length, 0u);
        _ = atomicExchange(&entry_count, 0u);
        _ = atomicExchange(&grouped_count, 0u);
    }
    workgroupBarrier();

    let a = span_of(2 * lane, own_runs.x);
    let b = span_of(2 * lane + 1, own_runs.y);
    let first_item = atomicAdd(&list_length, a.count + b.count);
    atomicAdd(&entry_count, run_count(own_runs.x) + run_count(own_runs.y));
    list_span(a, first_item, window);
    list_span(b, first_item + a.count, window);
    workgroupBarrier();

    // The claim and the four loads all start before any is needed.
    let entries = atomicLoad(&entry_count);
    var claimed = 0u;
    if lane == 0 { claimed = atomicAdd(&tally.lengths[1], entries); }
    let items = vec4u(listed(own.x), listed(own.y), listed(own.z), listed(own.w));
    let held = array(digits_of(items.x, window), digits_of(items.y, window),
                     digits_of(items.z, window), digits_of(items.w, window));
    count(items.x, held[0]);
    count(items.y, held[1]);
    count(items.z, held[2]);
    count(items.w, held[3]);
    if lane == 0 { _ = atomicExchange(&first_position, claimed); }
    workgroupBarrier();
    reserve_slots(lane);
    workgroupBarrier();

    place(items.x, held[0], bin);
    place(items.y, held[1], bin);
    place(items.z, held[2], bin);
    place(items.w, held[3], bin);
    place_unlisted(a, first_item, bin);
    place_unlisted(b, first_item + a.count, bin);
    workgroupBarrier();

    let first = atomicLoad(&first_position);
    for (var index = lane; index < min(entries, GROUPED); index += WORKGROUP) {
        let position = first + index;
        sorted[position] = grouped[index];
    }
}

fn run(thread: Thread) {
    let window = thread.row;
    let column = thread.group - window * params.launch.columns;
    let short_windows = min(window, params.binning.first_long);
    let first_key = params.first_key + short_windows * params.short_keys
        + (window - short_windows) * params.long_keys;
    let split = split_of(window);
    var even = runs_at(window, 2 * thread.lane, column);
    var odd = runs_at(window, 2 * thread.lane + 1, column);
    for (var turn = 0u; turn < opaque(4); turn++) {
        let bin_key = first_key + (4 * column + turn) * power_of_two(split.bin_shift);
        let bin = Bin(window, bin_key, power_of_two(split.slot_shift));
        gather_bin(thread.lane, bin, vec2u(even.x, odd.x));
        even = even.yzwx;
        odd = odd.yzwx;
    }
}
