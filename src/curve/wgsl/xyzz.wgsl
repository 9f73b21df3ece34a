// XYZZ coordinates: (x, y) = (X / ZZ, Y / ZZZ) with ZZ^3 = ZZZ^2.
// The sums of finite points are in xyzz_looped.wgsl and in a weierstrass_*.wgsl.

// Magnitudes 4, 2, 1 and 1 (see fp.wgsl). ZZ = 0 marks the identity, so zeroed memory holds it.
struct Point { x: Fe, y: Fe, zz: Fe, zzz: Fe }

fn point_pack(a: Point) -> FeQuad { return fe_quad(a.x, a.y, a.zz, a.zzz); }

fn point_unpack(quad: FeQuad) -> Point {
    return Point(fe_of_quad(quad, 0), fe_of_quad(quad, 1),
                 fe_of_quad(quad, 2), fe_of_quad(quad, 3));
}

fn point_is_identity(a: Point) -> bool { return fe_is_blank(a.zz); }
fn point_of(a: Affine) -> Point { return Point(a.x, a.y, fe_one(), fe_one()); }
fn point_of_base(base: Base) -> Point { return point_of(base_affine(base, false)); }

fn point_add(a: Point, b: Point) -> Point {
    var sum = a;
    if point_is_identity(a) { sum = b; } else if !point_is_identity(b) { sum = xyzz_full_sum(a, b); }
    return sum;
}

fn point_add_affine(a: Point, b: Affine) -> Point {
    var sum = Point();
    if point_is_identity(a) { sum = point_of(b); } else { sum = xyzz_mixed_sum(a, b); }
    return sum;
}

fn point_add_base(a: Point, base: Base, negate: bool) -> Point {
    return point_add_affine(a, base_affine(base, negate));
}

// Of a finite point. ZZ / ZZZ is 1 / Z.
fn point_to_affine(a: Point) -> Affine {
    let over_zzz = fe_invert(a.zzz);
    let over_z = fe_mul(a.zz, over_zzz);
    return Affine(fe_mul(a.x, fe_mul(over_z, over_z)), fe_mul(a.y, over_zzz));
}
