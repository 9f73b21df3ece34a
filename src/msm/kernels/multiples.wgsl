// Precomputes multiples: each copy of a base is 2^`bits` times the one before it, and lies after it.
// Thread i takes base i.

struct Params { launch: Launch, count: u32, first_base: u32, copies: u32, bits: u32 }

@group(0) @binding(2) var<storage, read_write> bases: array<Base>;

fn run(thread: Thread) {
    if thread.index >= params.count { return; }
    let first = (params.first_base + thread.index) * params.copies;
    var multiple = Point();
    if !base_is_identity(bases[first]) { multiple = point_of_base(bases[first]); }
    for (var slot = first + 1; slot < first + params.copies; slot++) {
        for (var i = 0u; i < params.bits; i++) { multiple = point_add(multiple, multiple); }
        var base = identity_base();
        if !point_is_identity(multiple) { base = base_of(point_to_affine(multiple)); }
        bases[slot] = base;
    }
}
