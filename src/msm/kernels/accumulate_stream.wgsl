// Sums the sorted stream with affine additions, S = slices / threads of them sharing each inversion.
// Thread t walks slices t, t + threads, ... in step, one entry of each a round.
//
// Each of a thread's slices is a "slot". A round is Montgomery's batch inversion: it multiplies the
// denominators of the slots' slopes together, inverts the product, and goes back through the slots
// to find each inverse and add. Sums and partial products lie in storage, by slice, so that S can be
// a uniform and neighbouring threads touch neighbouring memory.

struct Walker { x: FeVectors, y: FeVectors, product_before: FeVectors }

@group(0) @binding(7) var<storage, read_write> walkers: array<Walker>;

fn sum_of(index: u32) -> Affine {
    return Affine(fe_of_vectors(walkers[index].x), fe_of_vectors(walkers[index].y));
}

fn keep_sum(index: u32, sum: Affine) {
    walkers[index].x = fe_vectors(sum.x);
    walkers[index].y = fe_vectors(sum.y);
}

fn run(thread: Thread) {
    if thread.index >= params.threads { return; }
    let length = stream_length();
    let each = slice_length(length);
    var live_slots = 0u;
    for (var index = thread.index; index < params.slices; index += params.threads) {
        let slice = slice_at(index, each, length);
        head_keys[index] = slice.head_key;
        keep_sum(index, Affine());
        live_slots += u32(slice.first < slice.end);
    }
    if live_slots == 0 { return; }

    var added = 0u;
    for (var round = 0u; round < each; round++) {
        var product = fe_one();
        for (var slot = 0u; slot < live_slots; slot++) {
            let index = slot * params.threads + thread.index;
            let slice = Slice(index * each, min(index * each + each, length), NO_KEY);
            walkers[index].product_before = fe_vectors(product);
            product = fe_mul(product, step_at(slice, slice.first + round, sum_of(index)).run);
        }

        var inverse = product; // round 0 adds nothing, so its product is one
        if round > 0 { inverse = fe_invert(product); }

        for (var slot = live_slots; slot > 0; slot--) {
            let index = (slot - 1) * params.threads + thread.index;
            let slice = Slice(index * each, min(index * each + each, length), head_keys[index]);
            let over_run = fe_mul(inverse, fe_of_vectors(walkers[index].product_before));
            let sum = sum_of(index);
            let step = step_at(slice, slice.first + round, sum);
            inverse = fe_mul(inverse, step.run);
            keep_sum(index, take_step(index, slice, slice.first + round, sum, step, over_run));
            added += u32(step.kind != STEP_IDLE);
        }
    }
    atomicAdd(&tally.added, added);
}
