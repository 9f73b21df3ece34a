// COOP_G > 1: neighbouring threads multiply their elements together and share one inversion.

var<workgroup> shared_rounds: u32;
var<workgroup> products: array<Fe, WORKGROUP>;

// The first lane's slice is the longest.
fn rounds_together(lane: u32, own_rounds: u32) -> u32 {
    if lane == 0 { shared_rounds = own_rounds; }
    return workgroupUniformLoad(&shared_rounds);
}

// For non-zero elements of magnitude 1.
fn invert_together(lane: u32, a: Fe) -> Fe {
    // A butterfly: `all` becomes the product of the team, `others` that of all but this lane.
    var all = a;
    var others = fe_one();
    for (var reach = 1u; reach < opaque(COOP_G); reach <<= 1) {
        products[lane] = all;
        workgroupBarrier();
        let partner = lane ^ reach;
        all = fe_mul(all, products[partner]);
        others = fe_mul(others, products[partner]);
        workgroupBarrier();
    }

    // The lowest lanes invert, one for each team, so that whole SIMD groups can sit this out.
    products[lane] = all;
    workgroupBarrier();
    let leader = lane * COOP_G;
    if leader < WORKGROUP { products[leader] = fe_invert(products[leader]); }
    workgroupBarrier();
    let own_leader = lane & ~(COOP_G - 1);
    let inverse = products[own_leader];
    workgroupBarrier();
    return fe_mul(inverse, others);
}
