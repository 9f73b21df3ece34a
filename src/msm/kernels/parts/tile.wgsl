// One level of the sort, as its count and scatter kernels both see it.
//
// A level groups entries by bin, which is key >> shift, and each level has a smaller shift than the
// last. Workgroup g takes tile g of the stream, eight entries a thread. The digits kernel, or the
// level before, has left the bins of a tile close together, so the workgroup counts them in its own
// memory and touches each global counter once, however crowded the bin. A stray entry, outside
// those bins, goes to its counter directly.

struct Params {
    launch: Launch,
    level: u32,
    shift: u32,
    slot_keys: u32,  // the keys of all slots together: SLOTS << shift
    slot_scale: u32, // 2^32 over that
    room: u32, // the most entries that the stream can hold; the tally has its length
    // Slot 0 counts the bin (that of the tile's first entry & anchor_mask) - anchor_back.
    anchor_mask: u32,
    anchor_back: u32,
}

const TILE = 8 * WORKGROUP;
const SLOT_SHIFT = countLeadingZeros(SLOTS - 1);

// `remaining` counts the entries from this tile on. Unlike the stream's length, it differs in each
// workgroup, so the self-test notices a driver that reads what an earlier one left here.
struct Opening { remaining: atomic<u32>, first_bin: atomic<u32>, first_key: atomic<u32> }

struct Four { keys: vec4u, values: vec4u }

// What one thread holds of a tile. Past the end of the stream, keys have their top bit set.
struct Share { low: Four, high: Four, first_bin: u32, first_key: u32 }

@group(0) @binding(2) var<storage, read> pairs: array<vec4u>; // two entries each
@group(0) @binding(3) var<storage, read_write> counters: array<atomic<u32>>;

var<workgroup> opening: Opening;

fn bin_of(key: u32) -> u32 { return shift_right(key, params.shift); }

fn bins_of(keys: vec4u) -> vec4u {
    return vec4u(bin_of(keys.x), bin_of(keys.y), bin_of(keys.z), bin_of(keys.w));
}

fn has_slot(key: u32, first_key: u32) -> bool { return key - first_key < params.slot_keys; }

// The bin, less the first one. It is several times cheaper than bin_of, as its shift is constant.
fn slot_of(key: u32, first_key: u32) -> u32 { return ((key - first_key) * params.slot_scale) >> SLOT_SHIFT; }

// Bounded by the room and not by the stream's length, so that it need not wait for that to load.
fn pair_at(index: u32) -> vec4u {
    if 2 * index >= params.room { return vec4u(); }
    return pairs[index];
}

fn four_at(index: u32) -> Four {
    let a = pair_at(index);
    let b = pair_at(index + WORKGROUP);
    return Four(vec4u(a.xz, b.xz), vec4u(a.yw, b.yw));
}

fn within(four: Four, index_in_tile: u32, remaining: u32) -> Four {
    let positions = 2 * index_in_tile + vec4u(0, 1, 2 * WORKGROUP, 2 * WORKGROUP + 1);
    return Four(select(vec4u(NO_KEY), four.keys, positions < vec4u(remaining)), four.values);
}

// Adds to a bin's counter, and returns what it held.
fn advance(bin: u32, count: u32) -> u32 {
    if count == 0 { return 0; }
    return atomicAdd(&counters[bin], count);
}

fn advance_four(bins: vec4u, counts: vec4u) -> vec4u {
    return vec4u(advance(bins.x, counts.x), advance(bins.y, counts.y),
                 advance(bins.z, counts.z), advance(bins.w, counts.w));
}

// Loads this thread's entries and zeroes the histogram, which some drivers fail to do.
fn open_tile(thread: Thread) -> Share {
    var length = 0u;
    if thread.lane == 0 { length = atomicLoad(&tally.lengths[params.level]); }
    let index = thread.group * (TILE / 2) + thread.lane;
    let low = four_at(index);
    let high = four_at(index + 2 * WORKGROUP);
    set_slots(own_slots(thread.lane), vec4u());
    if thread.lane == 0 {
        let anchor = bin_of(low.keys.x & ~TOP_BIT) & params.anchor_mask;
        let first_bin = anchor - min(anchor, params.anchor_back);
        let end = min(length, params.room);
        _ = atomicExchange(&opening.remaining, end - min(end, thread.group * TILE));
        _ = atomicExchange(&opening.first_bin, first_bin);
        _ = atomicExchange(&opening.first_key, first_bin * power_of_two(params.shift));
    }
    workgroupBarrier();
    let remaining = atomicLoad(&opening.remaining);
    return Share(within(low, thread.lane, remaining), within(high, thread.lane + 2 * WORKGROUP, remaining),
                 atomicLoad(&opening.first_bin), atomicLoad(&opening.first_key));
}

fn count(key: u32, first_key: u32) {
    if has_slot(key, first_key) {
        let slot = slot_of(key, first_key);
        atomicAdd(&histogram[slot], 1u);
    }
}

fn count_four(keys: vec4u, first_key: u32) {
    count(keys.x, first_key);
    count(keys.y, first_key);
    count(keys.z, first_key);
    count(keys.w, first_key);
}

// Counts the tile into the histogram, and returns the counts of this lane's own slots.
fn count_tile(lane: u32, share: Share) -> vec4u {
    count_four(share.low.keys, share.first_key);
    count_four(share.high.keys, share.first_key);
    workgroupBarrier();
    return get_slots(own_slots(lane));
}

// Which of four keys are live, and have no slot.
fn strays(keys: vec4u, first_key: u32) -> vec4<bool> {
    return (keys < vec4u(TOP_BIT)) & (keys - first_key >= vec4u(params.slot_keys));
}
