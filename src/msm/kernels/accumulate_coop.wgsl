// Sums the sorted stream with affine additions, COOP_G threads sharing each inversion. Thread i
// takes slice i and keeps its one sum in registers. The slices fill whole workgroups, and all
// threads run every round, since share_group.wgsl has barriers.

fn run(thread: Thread) {
    let length = stream_length();
    let each = slice_length(length);
    let slice = slice_at(thread.index, each, length);
    if thread.index < params.slices { head_keys[thread.index] = slice.head_key; }

    var sum = Affine();
    var added = 0u;
    let rounds = rounds_together(thread.lane, slice.end - slice.first);
    for (var round = 0u; round < rounds; round++) {
        let step = step_at(slice, slice.first + round, sum);
        var over_run = step.run; // round 0 adds nothing, so it has only ones to invert
        if round > 0 { over_run = invert_together(thread.lane, fe_shrink(step.run)); }
        sum = take_step(thread.index, slice, slice.first + round, sum, step, over_run);
        added += u32(step.kind != STEP_IDLE);
    }
    if added > 0 { atomicAdd(&tally.added, added); }
}
