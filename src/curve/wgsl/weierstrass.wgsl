// y^2 = x^3 + b: its bases and affine points. xyzz.wgsl or projective.wgsl adds `Point`.

alias Base = array<FeWords, 2>; // x, y

fn base_of(a: Affine) -> Base { return Base(fe_pack(a.x), fe_pack(a.y)); }

fn base_affine(base: Base, negate: bool) -> Affine {
    return Affine(fe_unpack(base[0]), fe_negate_if(fe_unpack(base[1]), negate));
}

// A compressed point keeps x. The square of the other coordinate has magnitude 2.
fn other_coordinate_squared(x: Fe) -> Fe { return fe_add(fe_mul(fe_mul(x, x), x), coefficient()); }
fn affine_from_kept(kept: Fe, other: Fe) -> Affine { return Affine(kept, other); }

fn affine_is_identity(a: Affine) -> bool { return false; }

fn affine_is_on_curve(a: Affine) -> bool {
    return fe_is_zero(fe_sub(fe_mul(a.y, a.y), other_coordinate_squared(a.x)));
}
