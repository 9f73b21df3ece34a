// Reads a caller's points, packed, as point_layout.h describes them. The host finds out why a point
// was refused, so here a point is only good or bad.

struct Params {
    launch: Launch,
    offsets: vec4u, // of c0 and c1 of each coordinate that is stored
    count: u32,
    first_point: u32, // in the caller's array
    first_base: u32,
    copies: u32,
    point_bytes: u32,
    padding: u32,
    big_endian: u32,
    unreduced: u32,
    flag_offset: u32,
    flag_mask: u32,
    flag_shift: u32,
    tags: u32, // four bits each
    fill: u32, // infinity is a point with this in every byte; above 255 if there is no such rule
    checks_curve: u32,
    sign_is_parity: u32,
    to_montgomery: FpWords, // a stored element times this is in our form
}

const TAG_INVALID = 0u;
const TAG_SIGNED = 2u;
const TAG_INFINITY = 3u;
const TAG_INFINITY_LOOSE = 4u;

struct RawPoint { tag: u32, first: Fe, second: Fe }

@group(0) @binding(2) var<storage, read> raw: array<u32>;
@group(0) @binding(3) var<storage, read_write> bases: array<Base>;

fn raw_byte(at: u32) -> u32 {
    let word = at >> 2;
    return shift_right(raw[word], (at & 3) * 8) & 0xff;
}

// The element at `offset`, without the flag bits, as an integer.
fn raw_element(point: u32, offset: u32) -> Fp {
    var words = FpWords();
    for (var quad = 0u; quad < FP_QUADS; quad++) {
        var lanes = vec4u();
        for (var i = 0u; i < 16; i++) { // from the most significant byte down
            let place = 16 * quad + 15 - i;
            let at = offset + select(place, 16 * FP_QUADS - 1 - place, params.big_endian == 1);
            let byte = raw_byte(point + at) & ~select(0u, params.flag_mask, at == params.flag_offset);
            lanes = (lanes << vec4u(8)) | vec4u(byte, lanes.xyz >> vec3u(24));
        }
        words[quad] = lanes;
    }
    return fp_from_words(words);
}

fn bytes_equal(first: u32, count: u32, value: u32) -> bool {
    for (var i = 0u; i < count; i++) {
        if raw_byte(first + i) != value { return false; }
    }
    return true;
}

// Reads one coordinate or two. The tag is invalid if an element is out of range, which for a point
// flagged as TAG_INFINITY means not zero. TAG_INFINITY_LOOSE comes back as TAG_INFINITY.
fn raw_point(index: u32, coordinates: u32) -> RawPoint {
    let point = index * params.point_bytes;
    var result = RawPoint(TAG_INFINITY, Fe(), Fe());
    if bytes_equal(point, params.point_bytes, params.fill) { return result; }
    let flags = shift_right(raw_byte(point + params.flag_offset) & params.flag_mask, params.flag_shift);
    let tag = select(TAG_INVALID, shift_right(params.tags, 4 * (flags & 7)) & 15, flags < 8);
    if tag == TAG_INFINITY_LOOSE { return result; }

    var limit = FP_MODULUS;
    if params.unreduced == 1 { limit = fp_add(limit, limit); }
    if tag == TAG_INFINITY { limit = FP_UNIT; }
    let scale = fp_from_words(params.to_montgomery);
    var valid = true;
    var c0 = Fp();
    for (var i = 0u; i < opaque(2 * coordinates); i += 3 - DEGREE) {
        let offset = params.offsets[i];
        let pad = select(offset + 16 * FP_QUADS, offset - params.padding, params.big_endian == 1);
        let stored = raw_element(point, offset);
        valid &= bytes_equal(point + pad, params.padding, 0) && fp_sign(fp_sub(stored, limit)) < 0;

        let element = fp_mul(stored, scale);
        if (i & 1) == 0 { c0 = element; }
        if i < 2 { result.first = fe_of(c0, element); } else { result.second = fe_of(c0, element); }
    }
    result.tag = select(TAG_INVALID, tag, valid);
    return result;
}

fn store_base(index: u32, tag: u32, point: Affine, on_curve: bool) {
    var base = identity_base();
    if tag == TAG_INVALID || (tag != TAG_INFINITY && !on_curve) {
        atomicMin(&tally.first_bad, params.first_point + index);
    } else if tag != TAG_INFINITY && !affine_is_identity(point) {
        base = base_of(point);
    } else {
        atomicAdd(&tally.identities, 1u);
    }
    let slot = (params.first_base + index) * params.copies;
    bases[slot] = base;
}
