// The second half of the bucket reduction: weights the segments by their place in the row, and
// combines them. Each dispatch halves every live array in place: column i adds item i + `half` to
// item i, and row a of the grid takes array a.
//
// Array 0 is the weighted sums, array 1 the plain ones. The top half that the plain sums leave
// behind is all segments with one bit of s set, so it needs only that bit's weight: it becomes one
// more array to sum. In the end, item 2^j of the plain sums is that of bit j.

struct Params { launch: Launch, total: u32, half: u32 }

@group(0) @binding(2) var<storage, read_write> sums: array<FeQuad>;

fn run(thread: Thread) {
    if thread.column >= params.half { return; }
    let array_start = select(shift_right(params.total, thread.row - 1), 0u, thread.row == 1);
    let low = select(array_start, params.total, thread.row == 0) + thread.column;
    let high = low + params.half;
    sums[low] = point_pack(point_add(point_unpack(sums[low]), point_unpack(sums[high])));
}
