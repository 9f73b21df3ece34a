// The sums of edwards_looped.wgsl written out. Magnitudes stand in brackets.

// In this order NVIDIA's compiler fits 13 limbs into 168 registers; another cost BLS12-377 a quarter.
// The compiler keeps Karatsuba's differences of a factor until its next use on the same side of a
// product, so `h` changes sides.
fn extended_mixed_sum(a: Point, b: Addend) -> Point {
    let c = fp_mul(a.t, b.t);
    let lower = fp_mul(fp_sub_loose(a.y, a.x), b.difference);
    let upper = fp_mul(fp_add(a.y, a.x), b.total);
    let e = fp_sub_loose(upper, lower); // [2]
    let h = fp_add(upper, lower);       // [2]
    let f = fp_sub_loose(a.z, c);       // [2]
    let g = fp_add(a.z, c);             // [2]
    let t = fp_mul(e, h);
    let x = fp_mul(e, f);
    let z = fp_mul(f, g);
    return Point(x, fp_mul(h, g), z, t);
}

// a.z counts only through 2 a.z b.z, so with that product in its place the sum is a mixed one.
fn extended_full_sum(a: Point, b: Point) -> Point {
    let t = fp_mul(fe_double(b.t), coefficient());
    return extended_mixed_sum(Point(a.x, a.y, fp_mul(a.z, fe_double(b.z)), a.t),
                              Addend(fp_sub_loose(b.y, b.x), fp_add(b.y, b.x), t));
}
