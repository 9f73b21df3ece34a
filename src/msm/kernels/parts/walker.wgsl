// What the two affine accumulators share: one step along a slice, on either side of an inversion.
//
// A blank Affine is the identity here, since (0, 0) lies on no curve. An affine sum cannot start
// from a projective bucket, so it goes to `run_sums`, and the fold kernel adds it to its bucket.

@group(0) @binding(6) var<storage, read_write> run_sums: array<Affine>;

const STEP_IDLE = 0u;    // past the end of the slice
const STEP_START = 1u;   // the sum so far is the identity
const STEP_CHORD = 2u;
const STEP_TANGENT = 3u; // P + P
const STEP_CANCEL = 4u;  // P - P, or twice a point of order two

// `run` is what to invert: of magnitude 2, and never zero, so that it spoils no shared product.
struct Step { kind: u32, key: u32, point: Affine, run: Fe }

fn affine_is_blank(a: Affine) -> bool { return fe_is_blank(a.x) && fe_is_blank(a.y); }

fn step_at(slice: Slice, position: u32, sum: Affine) -> Step {
    if position >= slice.end { return Step(STEP_IDLE, NO_KEY, Affine(), fe_one()); }
    let entry = entries[position];
    let point = base_affine(base_of_entry(entry), entry.y >= TOP_BIT);
    if affine_is_blank(sum) { return Step(STEP_START, entry.x, point, fe_one()); }

    let run = fe_sub(point.x, sum.x);
    if !fe_is_zero(run) { return Step(STEP_CHORD, entry.x, point, run); }
    let twice_y = fe_add(point.y, sum.y);
    if !fe_is_zero(twice_y) { return Step(STEP_TANGENT, entry.x, point, twice_y); }
    return Step(STEP_CANCEL, entry.x, point, fe_one());
}

// Returns the sum for the next step: blank if this one ended a bucket's run and stored it.
fn take_step(index: u32, slice: Slice, position: u32, sum: Affine, step: Step, over_run: Fe) -> Affine {
    var next = Affine();
    if step.kind == STEP_IDLE { return next; }
    if step.kind == STEP_START {
        next = step.point;
    } else if step.kind != STEP_CANCEL {
        next = affine_sum(sum, step.point, over_run, step.kind == STEP_TANGENT);
    }

    if entry_at(slice, position + 1).x == step.key { return next; }
    let head = params.first_head + index;
    if step.key != slice.head_key {
        run_sums[step.key] = next;
    } else if affine_is_blank(next) {
        buckets[head] = FeQuad();
    } else {
        buckets[head] = point_pack(point_of(next));
    }
    return Affine();
}
