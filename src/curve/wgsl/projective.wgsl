// Projective coordinates, (x, y) = (X / Z, Y / Z), on a curve over Fp whose order is odd and whose b
// is small. Magnitudes stand in brackets (see fp.wgsl).

// Of magnitude 1. The identity is (0, Y, 0), and zeroed memory stands for it too.
struct Point { x: Fe, y: Fe, z: Fe }

fn point_pack(a: Point) -> FeQuad { return fe_quad(a.x, a.y, a.z, Fe()); }

fn point_unpack(quad: FeQuad) -> Point {
    return Point(fe_of_quad(quad, 0), fe_of_quad(quad, 1), fe_of_quad(quad, 2));
}

fn point_add(a: Point, b: Point) -> Point {
    var sum = a;
    if fe_is_blank(a.z) { sum = b; } else if !fe_is_blank(b.z) { sum = complete_sum(a, b); }
    return sum;
}

// The loops below work on the first of three elements, and move the others up.
fn shift_in(queue: Point, last: Fe) -> Point { return Point(queue.y, queue.z, last); }

fn sums_of_neighbours(a: Point) -> Point {
    return Point(fp_add(a.x, a.y), fp_add(a.y, a.z), fp_add(a.z, a.x));
}

// The addition law of Renes, Costello and Batina, which has no special case where the order is odd.
// With XX = X1 X2, XY = X1 Y2 + X2 Y1 and so on, D = YY - 3b ZZ and S = YY + 3b ZZ:
//     X3 = XY D - YZ (3b ZX),  Y3 = D S + (3b ZX) (3 XX),  Z3 = S YZ + (3 XX) XY.
fn complete_sum(a: Point, b: Point) -> Point {
    var left = a;
    var right = b;
    var like = Point(); // XX, YY and ZZ
    for (var turn = 0u; turn < opaque(3); turn++) {
        like = shift_in(like, fp_mul(left.x, right.x));
        left = shift_in(left, left.x);
        right = shift_in(right, right.x);
    }

    left = sums_of_neighbours(left);
    right = sums_of_neighbours(right);
    for (var turn = 0u; turn < opaque(3); turn++) {
        left = shift_in(left, fp_mul(left.x, right.x));
        right = shift_in(right, right.z);
    }
    let xy = fp_sub(fp_sub_loose(left.x, like.x), like.y);               // [3]
    let yz = fp_sub(fp_sub_loose(left.y, like.y), like.z);               // [3]
    let zx = fp_times(fp_sub(fp_sub_loose(left.z, like.z), like.x), 3 * SMALL_B);
    let zz = fp_times(like.z, 3 * SMALL_B);

    // Each coordinate is a product of neighbours in XY, D, S, YZ, plus the same in -YZ, 3b ZX, 3 XX, XY.
    // A result takes the place of a factor that is done with.
    var firsts = array(xy, fp_negate_if(yz, true));
    left = Point(fp_sub_loose(like.y, zz), fp_add_loose(like.y, zz), yz);
    right = Point(zx, fp_add(fp_add_loose(like.x, like.x), like.x), xy);
    for (var turn = 0u; turn < opaque(3); turn++) {
        let coordinate = fp_mul_add(firsts[0], left.x, firsts[1], right.x); // at most 2 * 3 + 3 * 3
        firsts = array(left.x, right.x);
        left = shift_in(left, coordinate);
        right = shift_in(right, right.z);
    }
    return left;
}
