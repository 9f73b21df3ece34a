// -x^2 + y^2 = 1 + d x^2 y^2, in extended coordinates: (x, y) = (X / Z, Y / Z) with T Z = X Y.

// All of magnitude 1. No point has Z = 0, so a blank Z, as in cleared memory, is the identity too.
struct Point { x: Fe, y: Fe, z: Fe, t: Fe }

alias Base = array<FeWords, 3>; // x, y, d x y

fn point_pack(a: Point) -> FeQuad { return fe_quad(a.x, a.y, a.z, a.t); }

fn point_unpack(quad: FeQuad) -> Point {
    return Point(fe_of_quad(quad, 0), fe_of_quad(quad, 1),
                 fe_of_quad(quad, 2), fe_of_quad(quad, 3));
}

fn point_is_identity(a: Point) -> bool { return fe_is_blank(a.x) && fe_is_zero(fe_sub(a.y, a.z)); }

// The complete addition of Hisil, Wong, Carter and Dawson, as a loop around one multiplication.
// Each case takes a product and names the next two factors. If `mixed`, b is affine, with d T for T.
fn extended_sum(a: Point, b: Point, mixed: bool) -> Point {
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
            case 0u: { c = product; left = a.z; right = b.z; }
            case 1u: { zz = product; left = c; right = a.t; }
            case 2u: { c = product; left = fe_sub(a.y, a.x); right = fe_sub(b.y, b.x); }
            case 3u: { h = product; left = fe_add(a.y, a.x); right = fe_add(b.y, b.x); }
            case 4u: {
                e = fe_sub(product, h); // [2]
                h = fe_add(product, h); // [2]
                left = e; right = h;
            }
            case 5u: { sum.t = product; right = fe_double(fe_sub(zz, c)); }                 // [4]
            case 6u: { sum.x = product; left = fe_double(fe_add(zz, c)); }                  // [4]
            case 7u: { sum.z = product; right = h; }
            default: { sum.y = product; }
        }
    }
    return sum;
}

fn point_add(a: Point, b: Point) -> Point {
    var sum = a;
    if fe_is_blank(a.z) { sum = b; } else if !fe_is_blank(b.z) { sum = extended_sum(a, b, false); }
    return sum;
}

fn point_add_base(a: Point, base: Base, negate: bool) -> Point {
    var from_point = a;
    if fe_is_blank(a.z) { from_point = Point(Fe(), fe_one(), fe_one(), Fe()); }
    let x = fe_negate_if(fe_unpack(base[0]), negate);
    let dt = fe_negate_if(fe_unpack(base[2]), negate);
    return extended_sum(from_point, Point(x, fe_unpack(base[1]), fe_one(), dt), true);
}

fn base_of(a: Affine) -> Base {
    return Base(fe_pack(a.x), fe_pack(a.y), fe_pack(fe_mul(fe_mul(a.x, a.y), coefficient())));
}

fn point_of_base(base: Base) -> Point {
    let x = fe_unpack(base[0]);
    let y = fe_unpack(base[1]);
    return Point(x, y, fe_one(), fe_mul(x, y));
}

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
