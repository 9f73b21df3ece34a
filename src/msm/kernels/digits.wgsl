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
    order: Scalar,
    reduces: u32, // 1: the bases have order `order`, so scalars may be reduced
    scalar_count: u32,
    piece_count: u32,
    copies: u32,       // stored of each base
    copy_step: u32,    // between the copies in use; each is 2^(all windows' bits) times the last
    digits_each: u32,  // digits of one scalar in this pass
    base_quads: u32,   // the size of a base, in 16-byte words
    marker_quad: u32,  // which of those words can hold IDENTITY_MARK
    windows: u32,
    first_long: u32,   // windows from here on have one bit more, and `long_keys` keys
    short_bits: u32,
    short_radix: u32,
    short_keys: u32,
    long_keys: u32,
    first_window: u32, // of this pass
    window_count: u32,
    sparse: u32,
    room: u32,
}

struct Scalar { low: vec4u, high: vec4u }

// The part of one MSM that lies in this chunk.
struct Piece { first_scalar: u32, count: u32, first_base: u32, first_key: u32 }

@group(0) @binding(2) var<storage, read> scalars: array<Scalar>;
@group(0) @binding(3) var<storage, read> pieces: array<Piece>;
@group(0) @binding(4) var<storage, read> bases: array<vec4u>;
@group(0) @binding(5) var<storage, read_write> entries: array<vec2u>;

var<workgroup> live_count: atomic<u32>;
var<workgroup> claimed: atomic<u32>;

struct Difference { value: Scalar, negative: bool }

// What is left of a scalar: `words`, less the `used` lowest bits.
struct Bits { words: Scalar, used: u32 }

// The borrow out of each of four words, given the one into the first.
fn borrows(a: vec4u, b: vec4u, borrow: bool) -> vec4<bool> {
    let less = a < b;
    let same = a == b;
    let x = less.x | (same.x & borrow);
    let y = less.y | (same.y & x);
    let z = less.z | (same.z & y);
    return vec4(x, y, z, less.w | (same.w & z));
}

fn subtract(a: Scalar, b: Scalar) -> Difference {
    let low = borrows(a.low, b.low, false);
    let high = borrows(a.high, b.high, low.w);
    return Difference(Scalar(a.low - b.low - vec4u(vec4(false, low.xyz)),
                             a.high - b.high - vec4u(vec4(low.w, high.xyz))), high.w);
}

// Reduces modulo the order, to the residue nearest zero: that saves the top bit.
fn nearest_residue(scalar: Scalar) -> Difference {
    var residue = scalar;
    loop {
        let lower = subtract(residue, params.order);
        if lower.negative { break; }
        residue = lower.value;
    }
    let opposite = subtract(params.order, residue).value;
    if subtract(opposite, residue).negative { return Difference(opposite, true); }
    return Difference(residue, false);
}

fn next_word(bits: Bits) -> u32 {
    return shift_right(bits.words.low.x, bits.used) | (bits.words.low.y * power_of_two(31 - bits.used) * 2);
}

// Whole words move, since a shift by a run-time amount is slow: see shift_right.
fn drop_bits(bits: Bits, count: u32) -> Bits {
    let words = bits.words;
    var rest = Bits(words, bits.used + count);
    if rest.used >= 32 {
        rest = Bits(Scalar(vec4u(words.low.yzw, words.high.x), vec4u(words.high.yzw, 0)), rest.used - 32);
    }
    return rest;
}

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
    var scalar = Difference(scalars[index], false);
    if params.reduces == 1 { scalar = nearest_residue(scalar.value); }
    var rest = Bits(scalar.value, 0);

    let piece = piece_of(index);
    let term = index - piece.first_scalar;
    let stride = select(piece.count, 1, sparse);
    var position = select(piece.first_scalar * params.digits_each + term, first_position, sparse);
    var carry = 0u;
    var finite = true;
    for (var copy = 0u; copy < params.copies; copy += params.copy_step) {
        let base = (piece.first_base + term) * params.copies + copy;
        let marker = base * params.base_quads + params.marker_quad;
        // Doubling turns no point of odd order into the identity, so there the first copy decides.
        if copy == 0 || params.reduces == 0 { finite = bases[marker].w != 0xffffffffu; }
        var first_key = piece.first_key;
        for (var window = 0u; window < params.windows; window++) {
            let word = next_word(rest);
            let unread = vec4u(word | carry, rest.words.low.yzw) | rest.words.high;
            if sparse && all(unread == vec4u()) { return position; }
            let is_long = window >= params.first_long;
            let radix = select(params.short_radix, 2 * params.short_radix, is_long);
            let digit = (word & (radix - 1)) + carry;
            rest = drop_bits(rest, params.short_bits + u32(is_long));
            let negative = digit > (radix >> 1);
            carry = u32(negative);
            if window - params.first_window >= params.window_count { continue; }

            let size = select(digit, radix - digit, negative);
            let live = finite & (size != 0);
            if live | !sparse {
                let key = select(first_key | TOP_BIT, first_key + size - 1, live);
                let value = select(base, base | TOP_BIT, negative != scalar.negative);
                if position < params.room { entries[position] = vec2u(key, value); }
                position += stride;
            }
            first_key += select(params.short_keys, params.long_keys, is_long);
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
