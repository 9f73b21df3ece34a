// Cuts scalars into signed digits. Thread i takes scalar i of the chunk.
//
// A digit becomes an entry: its bucket's key, then its base's index with the sign in the top bit.
// A piece of n scalars writes n entries in a row for each of its digit positions, so neighbours in
// the stream share a window. A zero digit or an identity base leaves an entry whose key has the top
// bit set, and the sort drops it.
//
// Sparse scalars would fill the stream with such dead entries. So they write only their live ones,
// in any order, and the tally counts them. If there are more than the host has made room for, the
// tally says so, and the host runs the job again as a dense one.

struct Params {
    launch: Launch,
    cutting: Cutting,
    scalar_count: u32,
    piece_count: u32,
    digits_each: u32, // of one scalar in this pass
    short_keys: u32,  // in a window
    long_keys: u32,
    sparse: u32,
    room: u32,
}

// The part of one MSM that lies in this chunk.
struct Piece { first_scalar: u32, count: u32, first_base: u32, first_key: u32 }

@group(0) @binding(4) var<storage, read> pieces: array<Piece>;
@group(0) @binding(5) var<storage, read_write> entries: array<vec2u>;

var<workgroup> live_count: atomic<u32>;
var<workgroup> claimed: atomic<u32>;

fn piece_of(scalar: u32) -> Piece {
    var low = 0u;
    var high = params.piece_count;
    while high - low > 1 {
        let middle = (low + high) >> 1;
        if pieces[middle].first_scalar <= scalar { low = middle; } else { high = middle; }
    }
    return pieces[low];
}

// Writes the digits of scalar `index` as far as there is room, and returns the next position.
fn cut(index: u32, first_position: u32) -> u32 {
    let sparse = params.sparse == 1;
    var cutter = cutter_of(scalars[index]);
    var used = 0u;

    let piece = piece_of(index);
    let term = index - piece.first_scalar;
    let stride = select(piece.count, 1, sparse);
    var position = select(piece.first_scalar * params.digits_each + term, first_position, sparse);
    var finite = true;
    for (var copy = 0u; copy < params.cutting.copies; copy += params.cutting.copy_step) {
        let base = (piece.first_base + term) * params.cutting.copies + copy;
        if may_be_new_identity(copy) { finite = is_finite(base); }
        var first_key = piece.first_key;
        for (var window = 0u; window < params.cutting.windows; window++) {
            let word = next_word(cutter, used) | cutter.carry;
            let unread = vec4u(word, cutter.rest.low.yzw) | cutter.rest.high;
            if sparse && all(unread == vec4u()) { return position; }
            cutter = cut_digit(cutter, used, window);
            used += bits_of(window);
            if used >= 32 {
                cutter = drop_word(cutter);
                used -= 32;
            }
            if !is_in_pass(window) { continue; }

            let live = finite & (cutter.size != 0);
            if live | !sparse {
                let key = select(first_key | TOP_BIT, first_key + cutter.size - 1, live);
                if position < params.room { entries[position] = vec2u(key, base | sign_of(cutter)); }
                position += stride;
            }
            first_key += select(params.short_keys, params.long_keys, is_long(window));
        }
    }
    return position;
}

// Reserves `count` positions of the stream, and returns the first. A workgroup adds up its counts
// first, so that it touches the global length once.
fn claim(lane: u32, count: u32) -> u32 {
    if lane == 0 { _ = atomicExchange(&live_count, 0u); }
    workgroupBarrier();
    let offset = atomicAdd(&live_count, count);
    workgroupBarrier();
    if lane == 0 {
        let total = atomicLoad(&live_count);
        let first = atomicAdd(&tally.lengths[0], total);
        _ = atomicExchange(&claimed, first);
        if first + total > params.room { atomicStore(&tally.overflowed, 1u); }
    }
    workgroupBarrier();
    return atomicLoad(&claimed) + offset;
}

fn run(thread: Thread) {
    if thread.index > 0 && thread.index < STREAMS { atomicStore(&tally.lengths[thread.index], 0u); }
    let inside = thread.index < params.scalar_count;
    var position = 0u;
    if params.sparse == 1 {
        // From the end of the room on, `cut` writes nothing and only counts.
        var count = 0u;
        if inside { count = cut(thread.index, params.room) - params.room; }
        position = claim(thread.lane, count);
    }
    if inside { _ = cut(thread.index, position); }
}
