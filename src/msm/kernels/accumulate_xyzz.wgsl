// Adds the sorted stream to the buckets with projective mixed additions. Thread i takes slice i
// (see parts/slices.wgsl), and keeps the sum of one bucket at a time in registers.
//
// The slices fill whole workgroups, and a barrier keeps each workgroup in step. Its threads then
// share their instruction fetches, and none is left to finish alone. The barrier comes before the
// loads, so that no thread waits for another's, unless the addition is so long that its fetches
// matter more. A thread whose slice has ended goes on adding, to a sum that it never stores.

fn run(thread: Thread) {
    let length = stream_length();
    let each = slice_length(length);
    let slice = slice_at(thread.index, each, length);
    head_keys[thread.index] = slice.head_key;

    var fetch = fetch_start(thread, each * params.stretch);
    var sum = Point();
    var open_key = slice.head_key;
    var home = params.first_head + thread.index; // where in `buckets` the sum belongs
    var position = slice.first;
    var entry = entry_at(slice, position);
    for (var turns = workgroup_max(thread.lane, slice.end - slice.first); turns > 0; turns--) {
        if !FILLS_INSTRUCTION_CACHE { workgroupBarrier(); }
        let live = entry.x != NO_KEY;
        let base = base_of_entry(entry);
        let negate = entry.y >= TOP_BIT;
        if live && entry.x != open_key {
            open_key = entry.x;
            home = entry.x;
            sum = point_unpack(buckets[home]);
        }
        // These loads start now, and complete during the addition.
        position += u32(live);
        entry = entry_at(slice, position);
        fetch = fetch_load(fetch);

        if FILLS_INSTRUCTION_CACHE { workgroupBarrier(); }
        sum = point_add_base(sum, base, negate);

        fetch = fetch_store(fetch);
        if live && entry.x != open_key { buckets[home] = point_pack(sum); }
    }
    fetch_finish(fetch);
    if position > slice.first { atomicAdd(&tally.added, position - slice.first); }
}
