// The sum of projective.wgsl, by a team in three steps. Role 3 stays blank. The sums of products are:
//
//     step   role 0                role 1                   role 2
//     0      3 XX                  YY                       3b ZZ
//     1      XY                    YZ                       3b ZX
//     2      XY D - YZ (3b ZX)     D S + (3b ZX) (3 XX)     S YZ + (3 XX) XY
fn team_add(lane: u32, a: Fe, b: Fe) -> Fe {
    let role = role_of(lane);
    let next = select(role + 1, 0, role >= 2);
    post(lane, a);
    let a_is_blank = fe_is_blank(posted(lane, 2));
    let a_next = posted(lane, next);
    post(lane, b);
    let done = a_is_blank || fe_is_blank(posted(lane, 2)) || role == 3;
    let b_next = posted(lane, next);

    var sum = a;
    if a_is_blank { sum = b; }
    var like = Fe();
    var factors = array(a, b_next, a_next, b);
    if !done { like = fp_times(fp_mul(a, b), select(select(3, 1, role == 1), 3 * SMALL_B, role == 2)); }
    for (var step = 1u; step < opaque(3); step++) {
        if !done { sum = fp_mul_add(factors[0], factors[1], factors[2], factors[3]); }
        if step == 1 {
            post(lane, like);
            let xx = posted(lane, 0);
            let d = fp_sub_loose(posted(lane, 1), posted(lane, 2));
            let s = fp_add_loose(posted(lane, 1), posted(lane, 2));
            post(lane, fp_times(sum, select(1, 3 * SMALL_B, role == 2)));
            factors = array(posted(lane, 0), d, fp_negate_if(posted(lane, 1), true), posted(lane, 2));
            if role == 1 { factors = array(d, s, posted(lane, 2), xx); }
            if role == 2 { factors = array(s, posted(lane, 1), xx, posted(lane, 0)); }
        }
    }
    return sum;
}

// X Z, Y Z^2, Z^2 and Z^3. Odd roles multiply twice.
fn team_for_host(lane: u32, own: Fe) -> Fe {
    let role = role_of(lane);
    post(lane, own);
    var coordinate = posted(lane, min(role, 2));
    for (var step = 0u; step < opaque(1) + (role & 1); step++) {
        coordinate = fp_mul(coordinate, posted(lane, 2));
    }
    return coordinate;
}
