// The formulas of weierstrass_looped.wgsl written out, over Fp only. They gain two squarings and a
// shared reduction, for a kernel several times the size. Magnitudes stand in brackets.

// The sum of `a` and the point whose X and Y are `b`, over the same denominators.
// xyzz_looped.wgsl derives this. In this order NVIDIA's compiler just fits 13 limbs into 168
// registers, and so three warps into a scheduler. Most other orders cost BLS12 a tenth: measure.
// It may return early: browsers get it only for short coordinates, which leave registers to spare.
fn xyzz_aligned_sum(a: Point, b: Affine) -> Point {
    var p = fp_sub_loose(b.x, a.x); // [5]
    var r = fp_sub_loose(b.y, a.y); // [3]
    let doubling = fp_is_zero(p);
    if doubling {
        if !fp_is_zero(r) { return Point(); }
        let xx = fp_sqr(a.x);
        r = fp_add(fe_double(xx), xx); // [3]
        p = fe_double(a.y);            // [4]
    }
    let pp = fp_sqr(p);
    let zz = fp_mul(a.zz, pp);
    let q = fp_mul(a.x, pp);
    let ppp = fp_mul(p, pp);
    let zzz = fp_mul(a.zzz, ppp);
    let x = fp_sub(fp_sub_loose(fp_combine(fp_sqr(r), ppp, select(-1, 0, doubling)), q), q); // [4]
    let y = fp_mul_add(r, fp_sub_loose(q, x), fp_negate_if(a.y, true), ppp); // 3 * 5 + 2 * 1
    return Point(x, y, zz, zzz);
}

fn xyzz_mixed_sum(a: Point, b: Affine) -> Point {
    return xyzz_aligned_sum(a, Affine(fp_mul(b.x, a.zz), fp_mul(b.y, a.zzz)));
}

// The first turn aligns the X and the second the Y, which keeps the kernel as short as a mixed sum.
fn xyzz_full_sum(a: Point, b: Point) -> Point {
    var first = a;
    var second = b;
    for (var turn = 0u; turn < opaque(2); turn++) {
        let x = fp_mul(second.x, first.zz);
        first = Point(first.y, fp_mul(first.x, second.zz), first.zzz, fp_mul(first.zz, second.zz));
        second = Point(second.y, x, second.zzz, Fe());
    }
    return xyzz_aligned_sum(first, Affine(second.x, second.y));
}

fn affine_sum(a: Affine, b: Affine, over_run: Fe, tangent: bool) -> Affine {
    var rise = fp_sub(b.y, a.y);
    if tangent {
        let xx = fp_sqr(a.x);
        rise = fp_add(fe_double(xx), xx);
    }
    let slope = fp_mul(rise, over_run);
    let x = fp_shrink(fp_shrink(fp_sub(fp_sub(fp_sqr(slope), a.x), b.x)));
    return Affine(x, fp_shrink(fp_sub(fp_mul(slope, fp_sub(a.x, x)), a.y)));
}
