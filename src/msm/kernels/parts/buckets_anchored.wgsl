// The names of buckets_plain.wgsl, for the sums of anchored.wgsl.
//
// Making a Point of such a sum takes four products, for which a whole warp would wait. So `xyzz` stores
// it as it is: dx, dy, z and the factor in `buckets`, and the anchor at the same index in `anchors`.
// The factor's lowest limb is stored doubled, plus one. That tells it from a Point, whose fourth
// element is blank. A Point has no anchor, so other kernels write and clear `buckets` alone.

alias RunningSum = Anchored;

fn empty_sum() -> RunningSum { return anchored_of(Point()); }

fn sum_add_base(sum: RunningSum, base: Base, negate: bool) -> RunningSum {
    return anchored_add(sum, base_affine(base, negate));
}

fn is_anchored(quad: FeQuad) -> bool { return (quad[0].w & 1) == 1; }

fn factor_of(quad: FeQuad) -> Fe {
    var factor = fe_of_quad(quad, 3);
    factor[0] >>= 1;
    return factor;
}

// The anchor loads at once, and does not wait to learn whether it is needed.
fn open_bucket(index: u32) -> RunningSum {
    let quad = buckets[index];
    let anchor = anchors[index];
    let stored = point_unpack(quad);
    var sum = Anchored(Affine(fe_of_vectors(anchor[0]), fe_of_vectors(anchor[1])),
                       stored.x, stored.y, factor_of(quad), stored.z);
    if !is_anchored(quad) { sum = anchored_of(stored); }
    return sum;
}

fn close_bucket(index: u32, sum: RunningSum) {
    var factor = sum.factor;
    factor[0] = 2 * factor[0] + 1;
    buckets[index] = fe_quad(sum.dx, sum.dy, sum.z, factor);
    anchors[index] = AffineVectors(fe_vectors(sum.anchor.x), fe_vectors(sum.anchor.y));
}

// The first turn makes X and the second Y, so that the product is inlined once.
fn bucket_point(index: u32) -> Point {
    let quad = buckets[index];
    var anchor = anchors[index];
    var point = point_unpack(quad);
    for (var turn = 0u; turn < opaque(2) && is_anchored(quad); turn++) {
        let coordinate = anchored_coordinate(fe_of_vectors(anchor[0]), point.x, factor_of(quad), point.z);
        point = Point(point.y, coordinate, point.z);
        anchor[0] = anchor[1];
    }
    return point;
}

fn bucket_coordinate(index: u32, which: u32) -> Fe {
    let quad = buckets[index];
    let anchor = fe_of_vectors(anchors[index][which & 1]);
    var coordinate = fe_of_quad(quad, min(which, 2));
    if which < 2 && is_anchored(quad) {
        coordinate = anchored_coordinate(anchor, coordinate, factor_of(quad), fe_of_quad(quad, 2));
    }
    if which == 3 { coordinate = Fe(); }
    return coordinate;
}
