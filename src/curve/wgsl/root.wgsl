// Square roots of coordinates by Tonelli and Shanks, which serves Fp and Fp2 alike.

struct Root { value: Fe, exists: bool }

fn to_root_exponent(a: Fe) -> Fe {
    var power = fe_one();
    // Two steps a bit: the even one squares, the odd one multiplies if the bit is set.
    for (var step = 2 * ROOT_EXPONENT_BITS; step > 0; step--) {
        var factor = power;
        if (step & 1) == 1 {
            if !root_exponent_bit(step >> 1) { continue; }
            factor = a;
        }
        power = fe_mul(power, factor);
    }
    return power;
}

// For magnitudes up to 8; the root has magnitude 1.
fn fe_root(a: Fe) -> Root {
    // root^2 = a * excess throughout, and each round halves the order that `excess` can have.
    let power = to_root_exponent(a);
    var root = Fe();
    var excess = a;
    for (var turn = 0u; turn < opaque(2); turn++) {
        root = excess;
        excess = fe_mul(excess, power);
    }

    var unity = fe_of(ROOT_OF_UNITY_0, ROOT_OF_UNITY_1);
    for (var order = TWO_ADICITY; order > 1; order--) {
        var probe = excess;
        for (var i = 2u; i < order; i++) { probe = fe_mul(probe, probe); }
        let settled = fe_is_zero(fe_sub(probe, fe_one()));
        for (var turn = 0u; turn < opaque(3); turn++) {
            var factor = unity;
            if turn == 0 { factor = root; } else if turn == 2 { factor = excess; }
            let product = fe_mul(factor, unity);
            if turn == 1 {
                unity = product;
            } else if !settled {
                if turn == 0 { root = product; } else { excess = product; }
            }
        }
    }
    return Root(root, fe_is_blank(root) || fe_is_zero(fe_sub(excess, fe_one())));
}
