// Adds the sorted stream to the buckets with projective mixed additions. Thread i takes slice i.

@group(0) @binding(6) var<storage, read_write> buckets: array<FeQuad>;

fn run(thread: Thread) {
    if thread.index >= params.slices { return; }
    let length = stream_length();
    let each = slice_length(length);
    let slice = slice_at(thread.index, each, length);
    head_keys[thread.index] = slice.head_key;

    var fetch = fetch_start(thread, each);
    var sum = Point();
    var open_key = slice.head_key;
    var position = slice.first;
    var entry = entry_at(slice, position);
    while position < slice.end {
        let base = base_of_entry(entry);
        let negate = entry.y >= TOP_BIT;
        if entry.x != open_key {
            open_key = entry.x;
            sum = point_unpack(buckets[open_key]);
        }
        // These loads start now, so that the addition hides their wait.
        position++;
        entry = entry_at(slice, position);
        fetch.credit += fetch.rate;
        var fetched = vec4u();
        if fetch_is_due(fetch) { fetched = upload[fetch.next]; }

        sum = point_add_base(sum, base, negate);

        if fetch_is_due(fetch) {
            next_scalars[fetch.next] = fetched;
            fetch = Fetch(fetch.next + params.threads, fetch.credit - 1, fetch.rate);
        }
        if entry.x != open_key {
            if open_key == slice.head_key {
                heads[thread.index] = point_pack(sum);
            } else {
                buckets[open_key] = point_pack(sum);
            }
        }
    }
    fetch_finish(fetch);
    if position > slice.first { atomicAdd(&tally.added, position - slice.first); }
}
