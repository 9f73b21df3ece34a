// -x^2 + y^2 = 1 + d x^2 y^2, in extended coordinates: (x, y) = (X / Z, Y / Z) with T Z = X Y.
// The sums are in an edwards_*.wgsl.

// All of magnitude 1. No point has Z = 0, so a blank Z, as in cleared memory, is the identity too.
struct Point { x: Fe, y: Fe, z: Fe, t: Fe }

// The second point of a sum, as Y - X, Y + X and 2 d T. The sum also needs its 2 Z.
struct Addend { difference: Fe, total: Fe, t: Fe }

alias Base = array<FeWords, 3>; // a packed Addend, scaled so that 2 Z is one

fn point_pack(a: Point) -> FeQuad { return fe_quad(a.x, a.y, a.z, a.t); }

fn point_unpack(quad: FeQuad) -> Point {
    return Point(fe_of_quad(quad, 0), fe_of_quad(quad, 1),
                 fe_of_quad(quad, 2), fe_of_quad(quad, 3));
}

fn point_is_identity(a: Point) -> bool { return fe_is_blank(a.x) && fe_is_zero(fe_sub(a.y, a.z)); }

fn point_add(a: Point, b: Point) -> Point {
    var sum = a;
    if fe_is_blank(a.z) { sum = b; } else if !fe_is_blank(b.z) { sum = extended_full_sum(a, b); }
    return sum;
}

// Negating x swaps y - x with y + x.
fn point_add_base(a: Point, base: Base, negate: bool) -> Point {
    var from_point = a;
    if fe_is_blank(a.z) { from_point = Point(Fe(), fe_one(), fe_one(), Fe()); }
    var words = base;
    if negate { words = Base(base[1], base[0], base[2]); }
    let t = fe_negate_if(fe_unpack(words[2]), negate);
    return extended_mixed_sum(from_point, Addend(fe_unpack(words[0]), fe_unpack(words[1]), t));
}

fn base_of(a: Affine) -> Base {
    let difference = fe_mul(fe_sub(a.y, a.x), ONE_HALF);
    let total = fe_shrink(fe_add(difference, a.x));
    return Base(fe_pack(difference), fe_pack(total), fe_pack(fe_mul(fe_mul(a.x, a.y), coefficient())));
}

fn point_of_base(base: Base) -> Point { return point_add_base(Point(), base, false); }

fn point_to_affine(a: Point) -> Affine {
    let over_z = fe_invert(a.z);
    return Affine(fe_mul(a.x, over_z), fe_mul(a.y, over_z));
}

// A compressed point keeps y: x^2 = (y^2 - 1) / (d y^2 + 1), whose denominator is never zero.
fn other_coordinate_squared(y: Fe) -> Fe {
    let yy = fe_mul(y, y);
    let denominator = fe_shrink(fe_add(fe_mul(yy, coefficient()), fe_one()));
    return fe_mul(fe_sub(yy, fe_one()), fe_invert(denominator));
}

fn affine_from_kept(kept: Fe, other: Fe) -> Affine { return Affine(other, kept); }

fn affine_is_identity(a: Affine) -> bool {
    return fe_is_blank(a.x) && fe_is_zero(fe_sub(a.y, fe_one()));
}

fn affine_is_on_curve(a: Affine) -> bool {
    let xx = fe_mul(a.x, a.x);
    let yy = fe_mul(a.y, a.y);
    let right = fe_add(fe_mul(fe_mul(xx, yy), coefficient()), fe_one());
    return fe_is_zero(fe_sub(fe_sub(yy, xx), right));
}
