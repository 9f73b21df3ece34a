// Adds the sorted stream to the buckets with projective mixed additions. Thread i takes slice i.

@group(0) @binding(6) var<storage, read_write> buckets: array<FeQuad>;

fn run(thread: Thread) {
    if thread.index >= params.slices { return; }
    let length = stream_length();
    let slice = slice_at(thread.index, slice_length(length), length);
    head_keys[thread.index] = slice.head_key;
    if slice.first == slice.end { return; }

    var sum = Point();
    var open_key = slice.head_key;
    var entry = entries[slice.first];
    var position = slice.first;
    while position < slice.end {
        let base = base_of_entry(entry);
        let negate = entry.y >= TOP_BIT;
        if entry.x != open_key {
            open_key = entry.x;
            sum = point_unpack(buckets[open_key]);
        }
        // Fetched now, so that the addition hides the wait.
        position++;
        entry = vec2u(NO_KEY, 0);
        if position < slice.end { entry = entries[position]; }

        sum = point_add_base(sum, base, negate);

        if entry.x != open_key {
            if open_key == slice.head_key {
                heads[thread.index] = point_pack(sum);
            } else {
                buckets[open_key] = point_pack(sum);
            }
        }
    }
    atomicAdd(&tally.added, position - slice.first);
}
