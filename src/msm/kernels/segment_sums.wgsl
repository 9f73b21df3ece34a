// The first half of the bucket reduction. Thread i takes the K = `length` buckets from i K, which
// are segment s of some row, and finds their plain sum and the sum of j times bucket j.
//
// `sums` holds the plain ones and then the weighted ones, each at s * rows + row.
// The reduction is two small kernels because one large one fails to run on Apple GPUs.

struct Params { launch: Launch, rows: u32, segments: u32, segment_bits: u32, length: u32 }

@group(0) @binding(2) var<storage, read_write> buckets: array<FeQuad>;
@group(0) @binding(3) var<storage, read_write> sums: array<FeQuad>;
@group(0) @binding(4) var<storage, read_write> anchors: array<AffineVectors>;

fn run(thread: Thread) {
    let total = params.rows * params.segments;
    let inside = thread.index < total;
    let first = thread.index * params.length;
    let plain = (thread.index & (params.segments - 1)) * params.rows
        + shift_right(thread.index, params.segment_bits);
    let weighted = plain + total;

    // On the way down, each bucket is replaced by the sum of those from it up; the last of these is
    // the plain sum. On the way back up, all the others are added. So one sum is in registers at a
    // time, and the addition is inlined once. Where its code is long, a barrier keeps the
    // workgroup in step, as in accumulate_xyzz. The load goes before it, which saves BLS12 a tenth.
    let top = first + params.length - 1;
    var sum = Point();
    for (var turn = 0u; turn < 2 * params.length - 1; turn++) {
        let descends = turn < params.length;
        let bucket = select(first + turn + 1 - params.length, top - turn, descends);
        // Threads past the end read what follows the buckets, which nothing writes.
        let other = bucket_point(select(total * params.length, bucket, inside));
        if KEEPS_STEP { workgroupBarrier(); }
        if inside {
            sum = point_add(sum, other);
            if descends { buckets[bucket] = point_pack(sum); }
            if bucket == first {
                sums[plain] = point_pack(sum);
                sum = Point();
            }
        }
    }
    if inside { sums[weighted] = point_pack(sum); }
}
