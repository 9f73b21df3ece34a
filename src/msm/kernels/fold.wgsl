// Adds the affine accumulators' sums to the buckets, and zeroes them for the next chunk.
// Thread i takes bucket i.

struct Params { launch: Launch, keys: u32 }

@group(0) @binding(2) var<storage, read_write> run_sums: array<Affine>;
@group(0) @binding(3) var<storage, read_write> buckets: array<FeQuad>;

fn run(thread: Thread) {
    let key = thread.index;
    if key >= params.keys { return; }
    let sum = run_sums[key];
    if fe_is_blank(sum.x) && fe_is_blank(sum.y) { return; }
    run_sums[key] = Affine();
    buckets[key] = point_pack(point_add_affine(point_unpack(buckets[key]), sum));
}
