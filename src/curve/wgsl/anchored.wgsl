// A running sum of affine points in ten products and five reductions each, where XYZZ needs nine
// reductions. It builds on projective.wgsl.
//
// A sum is held relative to the last point that was added to it. The line from a point (x, y) along
// (u, v) meets the curve at the offsets (u, v) / w whose w are the roots of
//     K w^2 + (v^2 - 3 x u^2) w - u^3,  where K = 2 y v - 3 x^2 u.
// One root gives the sum so far. So the other, which gives the negative of the next sum, follows from
// the sum of the roots, and the products by K merge with those of the next addition.

// The point anchor + (dx, dy) factor / z. All have magnitude 1.
struct Anchored { anchor: Affine, dx: Fe, dy: Fe, factor: Fe, z: Fe }

fn anchored_of(a: Point) -> Anchored {
    var y = a.y;
    y[0] |= i32(fp_is_blank(y)); // zeroed memory becomes a true identity
    return Anchored(Affine(), a.x, y, fe_one(), a.z);
}

// In this order NVIDIA's compiler fits 9 limbs into 128 registers, and so four warps into a scheduler.
// Nearly every other order, of the lines or of the factors, takes 168 and is slower: measure.
fn anchored_add(a: Anchored, b: Affine) -> Anchored {
    let u = fp_mul_add(fp_sub_loose(a.anchor.x, b.x), a.z, a.dx, a.factor);
    let minus_3x = fp_sub_loose(fp_sub_loose(fp_negate_if(b.x, true), b.x), b.x);
    let t = fp_mul(minus_3x, u);
    let v = fp_mul_add(fp_sub_loose(a.anchor.y, b.y), a.z, a.dy, a.factor);
    let k = fp_mul_add(b.x, t, fp_add_loose(b.y, b.y), v);
    let z = fp_mul_add_sqr(t, u, a.z, k, v);
    var sum = Anchored(Affine(b.x, fp_negate_if(b.y, true)), fp_negate_if(u, true), v, k, z);
    if fp_is_blank(u) && fp_is_blank(v) { sum = anchored_double(sum.anchor); }
    return sum;
}

// Twice the negative of the anchor (x, y): the offset is (-2y, -3 x^2) 3x (y^2 + 3b) / (8 y^3).
// This is rare, so it is a loop around one multiplication.
fn anchored_double(anchor: Affine) -> Anchored {
    var sum = Anchored(anchor, fp_times(anchor.y, -2), Fe(), Fe(), Fe());
    var left = fp_times(anchor.x, 3);
    var right = anchor.x;
    for (var step = 0u; step < opaque(4); step++) {
        let product = fp_mul(left, right);
        switch step {
            case 0u: {
                sum.dy = fp_negate_if(product, true);
                sum.factor = left; // 3x, until step 2
                left = anchor.y; right = anchor.y;
            }
            case 1u: { left = fp_times(product, 8); sum.z = product; } // y^2, until step 2
            case 2u: {
                left = fp_add(sum.z, fp_times(coefficient(), 3)); right = sum.factor;
                sum.z = product;
            }
            default: { sum.factor = product; }
        }
    }
    return sum;
}

// X or Y of the projective point whose Z is `z`, from the anchor's coordinate and the offset's.
fn anchored_coordinate(anchor: Fe, offset: Fe, factor: Fe, z: Fe) -> Fe {
    return fp_mul_add(anchor, z, offset, factor);
}
