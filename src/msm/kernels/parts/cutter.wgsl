// Cuts a scalar into signed digits, from its lowest window up. The kernel's Params has a `cutting`.

struct Cutting {
    order: Scalar,
    reduces: u32,      // 1: the bases have order `order`, so scalars may be reduced
    copies: u32,       // stored of each base
    copy_step: u32,    // between the copies in use; each is 2^(all windows' bits) times the last
    base_quads: u32,   // the size of a base, in 16-byte words; 0 if none is the identity
    marker_quad: u32,  // which of those words can hold IDENTITY_MARK
    windows: u32,
    first_long: u32,   // windows from here on have one bit more
    short_bits: u32,
    short_radix: u32,
    first_window: u32, // of this pass
    window_count: u32,
    unused: u32,
}

struct Scalar { low: vec4u, high: vec4u }

struct Difference { value: Scalar, negative: bool }

// What is left of a scalar, and the last digit: its `size`, and a `carry` of 1 if it was negative.
// The caller counts the bits of the lowest word that are used up, since that is the same for all.
struct Cutter { rest: Scalar, sign: u32, size: u32, carry: u32 }

@group(0) @binding(2) var<storage, read> scalars: array<Scalar>;
@group(0) @binding(3) var<storage, read> bases: array<vec4u>;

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
        let lower = subtract(residue, params.cutting.order);
        if lower.negative { break; }
        residue = lower.value;
    }
    let opposite = subtract(params.cutting.order, residue).value;
    if subtract(opposite, residue).negative { return Difference(opposite, true); }
    return Difference(residue, false);
}

fn cutter_of(scalar: Scalar) -> Cutter {
    var reduced = Difference(scalar, false);
    if params.cutting.reduces == 1 { reduced = nearest_residue(scalar); }
    return Cutter(reduced.value, select(0, TOP_BIT, reduced.negative), 0, 0);
}

fn is_long(window: u32) -> bool { return window >= params.cutting.first_long; }

fn bits_of(window: u32) -> u32 { return params.cutting.short_bits + u32(is_long(window)); }

fn is_in_pass(window: u32) -> bool {
    return window - params.cutting.first_window < params.cutting.window_count;
}

fn next_word(cutter: Cutter, used: u32) -> u32 {
    return shift_right(cutter.rest.low.x, used) | (cutter.rest.low.y * (power_of_two(31 - used) * 2));
}

fn cut_digit(cutter: Cutter, used: u32, window: u32) -> Cutter {
    let radix = select(params.cutting.short_radix, 2 * params.cutting.short_radix, is_long(window));
    let digit = (next_word(cutter, used) & (radix - 1)) + cutter.carry;
    return Cutter(cutter.rest, cutter.sign, min(digit, radix - digit), ((radix >> 1) - digit) >> 31);
}

// Whole words move, since a shift by a run-time amount is slow: see shift_right.
fn drop_word(cutter: Cutter) -> Cutter {
    let rest = Scalar(vec4u(cutter.rest.low.yzw, cutter.rest.high.x), vec4u(cutter.rest.high.yzw, 0));
    return Cutter(rest, cutter.sign, cutter.size, cutter.carry);
}

// TOP_BIT if the last digit's base is to be subtracted.
fn sign_of(cutter: Cutter) -> u32 { return cutter.sign + (cutter.carry << 31); }

// Doubling turns no point of odd order into the identity, so there the first copy decides.
fn may_be_new_identity(copy: u32) -> bool { return copy == 0 || params.cutting.reduces == 0; }

fn is_finite(base: u32) -> bool {
    let marker = base * params.cutting.base_quads + params.cutting.marker_quad;
    return bases[marker].w != 0xffffffffu;
}
