// The sum of xyzz_looped.wgsl, by a team in four steps. With (X, Y, ZZ, ZZZ) for `a` over the common
// denominators, the products are:
//
//     step   role 0          role 1             role 2     role 3
//     0      X = a.x b.zz    Y = a.y b.zzz      a.zz b.x   a.zzz b.y
//     1      P^2             X^2, if doubling   ZZ         ZZZ
//     2      Q = X P^2       R^2                ZZ P^2     P^3
//     3      Y P^3           R (Q - X3)                    ZZZ P^3
//
// After each step a thread names its next two factors. It keeps a factor of the step after in `held`
// and one of step 3 in `spare`. In the end `held` is the result. Magnitudes stand in brackets.
fn team_add(lane: u32, a: Fe, b: Fe) -> Fe {
    let role = role_of(lane);
    post(lane, a);
    let a_is_identity = fe_is_blank(posted(lane, 2));
    post(lane, b);
    var done = a_is_identity || fe_is_blank(posted(lane, 2));
    var doubling = false;

    var held = a;
    if a_is_identity { held = b; }
    var spare = b;
    var left = a;
    var right = posted(lane, role ^ 2);
    for (var step = 0u; step < opaque(4); step++) {
        var product = Fe();
        if !done { product = fe_mul(left, right); }
        post(lane, product);
        if done {
            // The team still takes part in the barriers.
        } else if step == 0 {
            let x = posted(lane, 0);
            let y = posted(lane, 1);
            var p = fe_sub(posted(lane, 2), x);
            let r = fe_sub(posted(lane, 3), y);
            doubling = fe_is_zero(p);
            if doubling {
                p = fe_double(y);
                done = !fe_is_zero(r); // the points cancel
            }
            left = held; right = spare;
            held = p;
            if role == 0 { left = p; right = p; held = x; spare = y; }
            if role == 1 { left = x; right = x; held = r; }
            if done { held = Fe(); }
        } else if step == 1 {
            left = held; right = posted(lane, 0);
            if role == 1 {
                if doubling { left = fe_add(fe_double(product), product); } // [3]
                right = left;
            }
            if role == 2 { left = product; }
            if role == 3 { spare = product; }
        } else if step == 2 {
            let q = posted(lane, 0);
            right = posted(lane, 3);
            held = fe_sub(fe_sub(posted(lane, 1), q), q);
            if !doubling { held = fe_sub(held, right); } // X3 [4]
            if role == 1 { right = fe_sub(q, held); } else { left = spare; }
            if role == 2 { held = product; }
        } else {
            if role == 1 { held = fe_sub(product, posted(lane, 0)); } // [2]
            if role == 3 { held = product; }
        }
    }
    return held;
}

fn team_for_host(lane: u32, own: Fe) -> Fe { return own; }
