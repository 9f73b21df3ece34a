// Checks that the subgroup's order times each base is the identity. Thread i takes base i.

struct Params { launch: Launch, count: u32, first_point: u32, first_base: u32, copies: u32 }

@group(0) @binding(2) var<storage, read> bases: array<Base>;

fn run(thread: Thread) {
    let slot = (params.first_base + thread.index) * params.copies;
    if thread.index >= params.count || base_is_identity(bases[slot]) { return; }
    let point = point_of_base(bases[slot]);
    var multiple = point;
    // Two steps a bit below the top one: the even one doubles, the odd one adds if the bit is set.
    for (var step = 2 * ORDER_BITS - 2; step > 0; step--) {
        var other = multiple;
        if (step & 1) == 1 {
            if !order_bit(step >> 1) { continue; }
            other = point;
        }
        multiple = point_add(multiple, other);
    }
    if !point_is_identity(multiple) { atomicMin(&tally.first_bad, params.first_point + thread.index); }
}
