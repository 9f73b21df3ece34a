// What the two affine accumulators share: one step along a slice, on either side of an inversion.
//
// An Affine of all zeros is the identity here, since (0, 0) lies on no curve. An affine sum cannot
// start from a projective bucket, so it goes to `run_sums`, and the fold kernel adds it to its bucket.

@group(0) @binding(6) var<storage, read_write> run_sums: array<Affine>;

const STEP_IDLE = 0u;    // past the end of the slice
const STEP_START = 1u;   // the sum so far is the identity
const STEP_CHORD = 2u;
const STEP_TANGENT = 3u; // P + P
const STEP_CANCEL = 4u;  // P - P, or twice a point of order two

// `run` is the denominator of the slope, or else one. It has magnitude 2 and is never zero, which
// would spoil a shared inversion.
struct Step { kind: u32, key: u32, point: Affine, run: Fe }

fn affine_is_blank(a: Affine) -> bool { return fe_is_blank(a.x) && fe_is_blank(a.y); }

fn step_at(slice: Slice, position: u32, sum: Affine) -> Step {
    var step = Step(STEP_IDLE, NO_KEY, Affine(), fe_one());
    if position < slice.end {
        let entry = entries[position];
        step.key = entry.x;
        step.point = base_affine(base_of_entry(entry), entry.y >= TOP_BIT);
        step.kind = STEP_START;
        if !affine_is_blank(sum) {
            step.kind = STEP_CHORD;
            step.run = fe_sub(step.point.x, sum.x);
        }
        if step.kind == STEP_CHORD && fe_is_zero(step.run) {
            step.kind = STEP_TANGENT;
            step.run = fe_add(step.point.y, sum.y);
            if fe_is_zero(step.run) {
                step.kind = STEP_CANCEL;
                step.run = fe_one();
            }
        }
    }
    return step;
}

// Stores what slice `index` has summed for one bucket.
fn store_sum(index: u32, slice: Slice, key: u32, sum: Affine) {
    let head = params.first_head + index;
    if key != slice.head_key {
        run_sums[key] = sum;
    } else if affine_is_blank(sum) {
        buckets[head] = FeQuad();
    } else {
        buckets[head] = point_pack(point_of(sum));
    }
}

// Returns the sum for the next step: blank if this one took a bucket's last entry, and stored it.
fn take_step(index: u32, slice: Slice, position: u32, sum: Affine, step: Step, over_run: Fe) -> Affine {
    var next = step.point;
    if step.kind == STEP_CANCEL {
        next = Affine();
    } else if step.kind == STEP_CHORD || step.kind == STEP_TANGENT {
        next = affine_sum(sum, step.point, over_run, step.kind == STEP_TANGENT);
    }
    if entry_at(slice, position + 1).x != step.key {
        store_sum(index, slice, step.key, next);
        next = Affine();
    }
    return next;
}
