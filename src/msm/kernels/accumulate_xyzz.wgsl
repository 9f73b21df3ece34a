// Adds the sorted stream to the buckets with projective mixed additions. Thread i takes slice i
// (see parts/slices.wgsl), and keeps the sum of one bucket at a time in registers.

fn run(thread: Thread) {
    if thread.index >= params.slices { return; }
    let length = stream_length();
    let each = slice_length(length);
    let slice = slice_at(thread.index, each, length);
    head_keys[thread.index] = slice.head_key;

    var fetch = fetch_start(thread, each);
    var sum = Point();
    var open_key = slice.head_key;
    var home = params.first_head + thread.index; // where in `buckets` the sum belongs
    var position = slice.first;
    var entry = entry_at(slice, position);
    while position < slice.end {
        let base = base_of_entry(entry);
        let negate = entry.y >= TOP_BIT;
        if entry.x != open_key {
            open_key = entry.x;
            home = entry.x;
            sum = point_unpack(buckets[home]);
        }
        // These loads start now, and complete during the addition.
        position++;
        entry = entry_at(slice, position);
        fetch = fetch_load(fetch);

        sum = point_add_base(sum, base, negate);

        fetch = fetch_store(fetch);
        if entry.x != open_key { buckets[home] = point_pack(sum); }
    }
    fetch_finish(fetch);
    if position > slice.first { atomicAdd(&tally.added, position - slice.first); }
}
