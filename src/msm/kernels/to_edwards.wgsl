// Maps bases of a Weierstrass curve to this Edwards curve, as curve/edwards_form.h describes.
// Thread i takes base i, from `first_from` of one segment to `first_to` of another.

struct Params { launch: Launch, count: u32, first_from: u32, first_to: u32, unused: u32 }

@group(0) @binding(2) var<storage, read> originals: array<array<FeWords, 2>>;
@group(0) @binding(3) var<storage, read_write> bases: array<Base>;

// Both coordinates share one inversion.
fn image_of(x: Fe, y: Fe) -> Affine {
    let shifted = fe_add(x, fe_one());
    let above = fe_add(shifted, EDWARDS_ROOT);
    let inverse = fe_invert(fe_mul(y, above));
    return Affine(fe_mul(fe_mul(shifted, EDWARDS_SCALE), fe_mul(inverse, above)),
                  fe_mul(fe_sub(shifted, EDWARDS_ROOT), fe_mul(inverse, y)));
}

fn run(thread: Thread) {
    if thread.index >= params.count { return; }
    let from_slot = params.first_from + thread.index;
    let to_slot = params.first_to + thread.index;
    let original = originals[from_slot];
    var base = identity_base();
    if original[0][0][FP_QUADS - 1].w != IDENTITY_MARK {
        base = base_of(image_of(fe_unpack(original[0]), fe_unpack(original[1])));
    }
    bases[to_slot] = base;
}
