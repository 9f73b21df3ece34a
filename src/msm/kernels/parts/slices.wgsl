// The schedule of all three accumulators: the sorted stream, cut into slices whatever the sizes of
// its buckets. They are equal, except that the first `long_slices` are `stretch` times as long.
//
// A bucket belongs to the slice that holds its first entry. A slice that starts inside a bucket
// sums those entries into its "head" instead. Heads, by slice, are a shorter sorted stream that
// lies behind the buckets, and the merge kernel adds it to them.

struct Params {
    launch: Launch,
    stream: u32, // the index of the stream's length in tally.lengths
    slices: u32, // with each long one counted `stretch` times
    shortest_slice: u32,
    long_slices: u32,
    stretch: u32,
    threads: u32, // that start at once
    first_head: u32,
    fetch_words: u32,
    room: u32, // for entries
}

struct Slice { first: u32, end: u32, head_key: u32 }

@group(0) @binding(2) var<storage, read> entries: array<vec2u>;
@group(0) @binding(3) var<storage, read> bases: array<Base>;
@group(0) @binding(4) var<storage, read_write> head_keys: array<u32>;
@group(0) @binding(5) var<storage, read_write> buckets: array<FeQuad>; // and then the heads

// A faulty sort may count billions. The job then fails its checks, and must not hang the GPU first.
fn stream_length() -> u32 { return min(atomicLoad(&tally.lengths[params.stream]), params.room); }

// The length of a short slice: the stream over the slices, rounded up. Only the GPU knows how many
// entries are live, and it divides in f32 because integer division is unreliable on Apple GPUs.
fn slice_length(length: u32) -> u32 {
    var each = max(u32(f32(length) / f32(params.slices)), params.shortest_slice);
    while each * params.slices < length { each++; }
    return each;
}

fn slice_start(index: u32, each: u32, length: u32) -> u32 {
    return min((index + min(index, params.long_slices) * (params.stretch - 1)) * each, length);
}

fn slice_at(index: u32, each: u32, length: u32) -> Slice {
    var slice = Slice(slice_start(index, each, length), slice_start(index + 1, each, length), NO_KEY);
    if slice.first > 0 && slice.first < slice.end {
        let before = slice.first - 1;
        let key = entries[slice.first].x;
        if entries[before].x == key { slice.head_key = key; }
    }
    return slice;
}

fn entry_at(slice: Slice, position: u32) -> vec2u {
    if position >= slice.end { return vec2u(NO_KEY, 0); }
    return entries[position];
}

fn base_of_entry(entry: vec2u) -> Base {
    let index = entry.y & ~TOP_BIT;
    return bases[index];
}
