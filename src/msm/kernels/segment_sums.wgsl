// The first half of the bucket reduction. Thread i takes the K = `length` buckets from i K, which
// are segment s of some row, and finds their plain sum and the sum of j times bucket j.
//
// `sums` holds the plain ones and then the weighted ones, each at s * rows + row.
// The reduction is two small kernels because one large one fails to run on Apple GPUs.

struct Params { launch: Launch, rows: u32, segments: u32, segment_bits: u32, length: u32 }

@group(0) @binding(2) var<storage, read> buckets: array<FeQuad>;
@group(0) @binding(3) var<storage, read_write> sums: array<FeQuad>;

fn run(thread: Thread) {
    let total = params.rows * params.segments;
    if thread.index >= total { return; }
    let first = thread.index * params.length;
    let plain = (thread.index & (params.segments - 1)) * params.rows
        + shift_right(thread.index, params.segment_bits);
    let weighted = plain + total;

    // Running sums from the last bucket down. Odd turns add a bucket to `running`, and even ones add
    // `running` to the weighted sum, so that the addition is inlined once. The weighted sum stays in
    // storage, which leaves the registers to the addition.
    let last = first + params.length - 1;
    var running = point_unpack(buckets[last]);
    sums[weighted] = point_pack(running);
    for (var turn = 2 * params.length - 3; turn > 0; turn--) {
        let takes_bucket = (turn & 1) == 1;
        let bucket = first + (turn >> 1);
        var other = FeQuad();
        if takes_bucket { other = buckets[bucket]; } else { other = sums[weighted]; }
        let sum = point_add(running, point_unpack(other));
        if takes_bucket { running = sum; } else { sums[weighted] = point_pack(sum); }
    }
    sums[plain] = point_pack(running);
}
