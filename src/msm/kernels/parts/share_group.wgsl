// COOP_G > 1: so many neighbouring threads multiply their elements together and share one inversion.

fn rounds_together(lane: u32, own_rounds: u32) -> u32 { return workgroup_max(lane, own_rounds); }

// For non-zero elements of magnitude 1.
fn invert_together(lane: u32, a: Fe) -> Fe {
    // A butterfly: `all` becomes the product of all COOP_G elements, `others` that of all but `a`.
    var all = a;
    var others = fe_one();
    for (var reach = 1u; reach < opaque(COOP_G); reach <<= 1) {
        post(lane, all);
        let partner = lane ^ reach;
        all = fe_mul(all, board[partner]);
        others = fe_mul(others, board[partner]);
    }

    // The lowest lanes invert one product each, so that whole SIMD groups have nothing to do.
    post(lane, all);
    let leader = lane * COOP_G;
    if leader < WORKGROUP { board[leader] = fe_invert(board[leader]); }
    workgroupBarrier();
    let own_leader = lane & ~(COOP_G - 1);
    return fe_mul(board[own_leader], others);
}
