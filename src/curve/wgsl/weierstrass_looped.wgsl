// The formulas of the kernels' inner loops, each around one multiplication.
// weierstrass_unrolled.wgsl has the same names.

fn xyzz_mixed_sum(a: Point, b: Affine) -> Point { return xyzz_sum(a, point_of(b), true); }
fn xyzz_full_sum(a: Point, b: Point) -> Point { return xyzz_sum(a, b, false); }

// a + b, given the inverse of their slope's denominator. If `tangent`, b is a. Whatever a later step
// needs stays in registers through every step, so `sum` holds it until the result replaces it.
fn affine_sum(a: Affine, b: Affine, over_run: Fe, tangent: bool) -> Affine {
    var sum = Affine(b.x, a.y);
    var left = fe_sub(b.y, a.y);
    var right = over_run;
    if tangent { left = a.x; right = a.x; sum.x = over_run; }
    for (var step = u32(!tangent); step < opaque(4); step++) {
        let product = fe_mul(left, right);
        switch step {
            case 0u: { left = fe_add(fe_double(product), product); right = sum.x; sum.x = a.x; }
            case 1u: { left = product; right = product; }
            case 2u: {
                sum.x = fe_shrink(fe_shrink(fe_sub(fe_sub(product, a.x), sum.x)));
                right = fe_sub(a.x, sum.x);
            }
            default: { sum.y = fe_shrink(fe_sub(product, sum.y)); }
        }
    }
    return sum;
}
