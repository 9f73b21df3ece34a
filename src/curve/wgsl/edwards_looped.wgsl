// The addition of Hisil, Wong, Carter and Dawson, as a loop around one multiplication.
// edwards_unrolled.wgsl has the same names. With
//     A = (a.y - a.x) (b.y - b.x),  B = (a.y + a.x) (b.y + b.x),  C = 2 d a.t b.t,  D = 2 a.z b.z,
//     E = B - A,  F = D - C,  G = D + C,  H = B + A,
// the sum is (E F, G H, F G, E H). It holds for all points if d is no square, and otherwise for all
// of odd order. Magnitudes stand in brackets.

// Each case takes a product and names the next two factors. `z` is 2 b.z. If `mixed`, that is one
// and two steps are skipped. Otherwise b.t still lacks its factor d.
fn extended_sum(a: Point, b: Addend, z: Fe, mixed: bool) -> Point {
    var sum = Point();
    var e = Fe();
    var h = Fe();
    var c = Fe();
    var zz = a.z;
    var left = b.t;
    var right = coefficient();
    if mixed { right = a.t; }
    for (var step = select(0u, 2u, mixed); step < opaque(9); step++) {
        let product = fe_mul(left, right);
        switch step {
            case 0u: { c = product; left = a.z; right = z; }
            case 1u: { zz = product; left = c; right = a.t; }
            case 2u: { c = product; left = fe_sub(a.y, a.x); right = b.difference; }
            case 3u: { h = product; left = fe_add(a.y, a.x); right = b.total; }
            case 4u: {
                e = fe_sub(product, h); // [2]
                h = fe_add(product, h); // [2]
                left = e; right = h;
            }
            case 5u: { sum.t = product; right = fe_sub(zz, c); } // [2]
            case 6u: { sum.x = product; left = fe_add(zz, c); }  // [2]
            case 7u: { sum.z = product; right = h; }
            default: { sum.y = product; }
        }
    }
    return sum;
}

fn extended_mixed_sum(a: Point, b: Addend) -> Point { return extended_sum(a, b, fe_one(), true); }

fn extended_full_sum(a: Point, b: Point) -> Point {
    let addend = Addend(fe_sub(b.y, b.x), fe_add(b.y, b.x), fe_double(b.t));
    return extended_sum(a, addend, fe_double(b.z), false);
}
