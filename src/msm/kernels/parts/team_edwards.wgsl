// The sum of edwards_looped.wgsl, by a team in three steps. The products are:
//
//     step   role 0                       role 1                       role 2       role 3
//     0      A = (a.y - a.x) (b.y - b.x)  B = (a.y + a.x) (b.y + b.x)  Z = a.z b.z  a.t b.t
//     1                                                                             C = d a.t b.t
//     2      E F                          G H                          G F          E H
//
// E and H are B - A and B + A, of magnitude 2. F and G are 2 (Z - C) and 2 (Z + C), of magnitude 4.

// This thread's factor of step 0, from the point that its team has posted.
fn first_factor(lane: u32) -> Fe {
    let role = role_of(lane);
    var factor = posted(lane, max(role, 1));
    if role < 2 { factor = fe_add(factor, fe_negate_if(posted(lane, 0), role == 0)); }
    return factor;
}

fn team_add(lane: u32, a: Fe, b: Fe) -> Fe {
    let role = role_of(lane);
    post(lane, a);
    let a_is_blank = fe_is_blank(posted(lane, 2));
    var left = first_factor(lane);
    post(lane, b);
    let done = a_is_blank || fe_is_blank(posted(lane, 2));
    var right = first_factor(lane);

    var product = a;
    if a_is_blank { product = b; }
    for (var step = 0u; step < opaque(3); step++) {
        if !done && (step != 1 || role == 3) { product = fe_mul(left, right); }
        left = product;
        right = coefficient();
        if step == 1 {
            post(lane, product);
            left = fe_double(fe_add(posted(lane, 2), posted(lane, 3)));
            if role == 0 || role == 3 { left = fe_sub(posted(lane, 1), posted(lane, 0)); }
            right = fe_add(posted(lane, 1), posted(lane, 0));
            if role == 0 || role == 2 { right = fe_double(fe_sub(posted(lane, 2), posted(lane, 3))); }
        }
    }
    return product;
}

fn team_for_host(lane: u32, own: Fe) -> Fe { return own; }
