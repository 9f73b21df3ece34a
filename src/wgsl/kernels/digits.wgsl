// Cuts scalars into signed digits. Thread i takes scalar i of the chunk.
//
// A digit becomes an entry: its bucket's key, then its base's index with the sign in the top bit.
// A piece of n scalars writes n entries in a row for each of its digit positions, so neighbours in
// the stream share a window. A zero digit or an identity base leaves an entry whose key has the top
// bit set, and the sort drops it.

struct Params {
    launch: Launch,
    order: Scalar,
    reduces: u32, // the bases have order `order`
    scalar_count: u32,
    piece_count: u32,
    copies: u32,       // of each base, each 2^(the bits of all windows) times the last
    base_quads: u32,   // the 16-byte words of a base,
    marker_quad: u32,  // and the one whose top marks the identity
    windows: u32,
    first_wide: u32,   // windows from here on have one bit more, and `wide_keys` keys
    narrow_bits: u32,
    narrow_radix: u32,
    narrow_keys: u32,
    wide_keys: u32,
    first_window: u32, // of this pass
    window_count: u32,
}

struct Scalar { low: vec4u, high: vec4u }

// The part of one MSM that lies in this chunk.
struct Piece { first_scalar: u32, count: u32, first_base: u32, first_key: u32 }

@group(0) @binding(2) var<storage, read> scalars: array<Scalar>;
@group(0) @binding(3) var<storage, read> pieces: array<Piece>;
@group(0) @binding(4) var<storage, read> bases: array<vec4u>;
@group(0) @binding(5) var<storage, read_write> entries: array<vec2u>;

struct Difference { value: Scalar, negative: bool }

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

// `bits` is a constant at each call: see shift_right.
fn drop_if(a: Scalar, bits: u32, wanted: u32) -> Scalar {
    if (wanted & bits) == 0 { return a; }
    let right = vec4u(bits);
    let left = vec4u(32 - bits);
    return Scalar((a.low >> right) | (vec4u(a.low.yzw, a.high.x) << left),
                  (a.high >> right) | (vec4u(a.high.yzw, 0) << left));
}

fn drop_bits(a: Scalar, n: u32) -> Scalar {
    return drop_if(drop_if(drop_if(drop_if(drop_if(a, 16, n), 8, n), 4, n), 2, n), 1, n);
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

fn run(thread: Thread) {
    if thread.index < 3 { atomicStore(&tally.lengths[thread.index], 0u); }
    if thread.index >= params.scalar_count { return; }

    var rest = Difference(scalars[thread.index], false);
    if params.reduces == 1 { rest = nearest_residue(rest.value); }

    let piece = piece_of(thread.index);
    let term = thread.index - piece.first_scalar;
    var position = piece.first_scalar * params.copies * params.window_count + term;
    var carry = 0u;
    for (var copy = 0u; copy < params.copies; copy++) {
        let base = (piece.first_base + term) * params.copies + copy;
        let marker = base * params.base_quads + params.marker_quad;
        let finite = bases[marker].w != 0xffffffffu;
        var first_key = piece.first_key;
        for (var window = 0u; window < params.windows; window++) {
            let wide = window >= params.first_wide;
            let radix = select(params.narrow_radix, 2 * params.narrow_radix, wide);
            let digit = (rest.value.low.x & (radix - 1)) + carry;
            rest.value = drop_bits(rest.value, params.narrow_bits + u32(wide));
            let negative = digit > (radix >> 1);
            carry = u32(negative);
            if window - params.first_window >= params.window_count { continue; }

            let size = select(digit, radix - digit, negative);
            let key = select(first_key | TOP_BIT, first_key + size - 1, finite & (size != 0));
            entries[position] = vec2u(key, select(base, base | TOP_BIT, negative != rest.negative));
            position += piece.count;
            first_key += select(params.narrow_keys, params.wide_keys, wide);
        }
    }
}
