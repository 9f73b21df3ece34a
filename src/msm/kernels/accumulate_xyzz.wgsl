// Adds the sorted stream to the buckets with projective mixed additions. Thread i takes slice i
// (see parts/slices.wgsl), and keeps the sum of one bucket at a time in registers.
//
// The slices fill whole workgroups, and a barrier keeps each workgroup in step. Its threads then
// share their instruction fetches, and none is left to finish alone. The barrier comes before the
// loads, so that no thread waits for another's, unless the addition is so long that its fetches
// matter more. A thread whose slice has ended goes on adding, to a sum that it never stores.
//
// Under PREFETCHES too few threads fit a multiprocessor to hide each other's loads, so each base is
// loaded a turn early, and each entry two.

@group(0) @binding(8) var<storage, read_write> anchors: array<AffineVectors>;

fn run(thread: Thread) {
    let length = stream_length();
    let each = slice_length(length);
    let slice = slice_at(thread.index, each, length);
    head_keys[thread.index] = slice.head_key;

    var fetch = fetch_start(thread, each * params.stretch);
    var sum = empty_sum();
    var open_key = slice.head_key;
    var home = params.first_head + thread.index; // where in `buckets` the sum belongs
    var position = slice.first;
    var entry = entry_at(slice, position);
    var next_entry = entry_at(slice, position + 1);
    var prefetched = base_of_entry(entry);
    for (var turns = workgroup_max(thread.lane, slice.end - slice.first); turns > 0; turns--) {
        if !FILLS_INSTRUCTION_CACHE { workgroupBarrier(); }
        let live = entry.x != NO_KEY;
        var base = prefetched;
        if !PREFETCHES { base = base_of_entry(entry); }
        let negate = entry.y >= TOP_BIT;
        if live && entry.x != open_key {
            open_key = entry.x;
            home = entry.x;
            sum = open_bucket(home);
        }
        // These loads start now, and complete during the addition.
        position += u32(live);
        if PREFETCHES {
            entry = next_entry;
            next_entry = entry_at(slice, position + 1);
            prefetched = base_of_entry(entry);
        } else {
            entry = entry_at(slice, position);
        }
        fetch = fetch_load(fetch);

        if FILLS_INSTRUCTION_CACHE { workgroupBarrier(); }
        sum = sum_add_base(sum, base, negate);

        fetch = fetch_store(fetch);
        if live && entry.x != open_key { close_bucket(home, sum); }
    }
    fetch_finish(fetch);
    if position > slice.first { atomicAdd(&tally.added, position - slice.first); }
}
