// Bit reversal of a vector that is longer than one binding: a thread moves one 32-byte value.
//
// An index is (segment, middle, low), where low has as many bits as segment. Its reverse is those
// three reversed, in the opposite order. So one dispatch moves all that goes from one segment to
// another: the values whose `low` is the reverse of the target segment.

struct Params {
    launch: Launch,
    middles: u32,
    middle_mirror: u32, // 2^32 / middles
    segments: u32,
    source_low: u32,
    target_low: u32,
}

@group(0) @binding(2) var<storage, read> source: array<array<vec4u, 2>>;
@group(0) @binding(3) var<storage, read_write> values: array<array<vec4u, 2>>;

fn run(thread: Thread) {
    if thread.index >= params.middles { return; }
    let middle = reverseBits(thread.index * params.middle_mirror);
    values[middle * params.segments + params.target_low] = source[thread.index * params.segments + params.source_low];
}
