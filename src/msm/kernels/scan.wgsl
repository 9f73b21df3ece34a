// Gives each bin its place in the next stream, and zeroes its count for the next use.
// Thread i takes bins 4 i .. 4 i + 3.
//
// Bins need only be contiguous, not in order. So each workgroup scans its own and claims room for
// them with one atomic addition, and one dispatch serves any number of bins.

struct Params { launch: Launch, level: u32, quads: u32 }

@group(0) @binding(2) var<storage, read_write> counts: array<vec4u>;
@group(0) @binding(3) var<storage, read_write> cursors: array<vec4u>;

var<workgroup> totals: array<u32, WORKGROUP>;
var<workgroup> claimed: atomic<u32>;

fn run(thread: Thread) {
    let inside = thread.index < params.quads;
    var own = vec4u();
    if inside {
        own = counts[thread.index];
        counts[thread.index] = vec4u();
    }
    let own_total = own.x + own.y + own.z + own.w;

    var total = own_total; // of this lane and those before it
    for (var reach = 1u; reach < WORKGROUP; reach <<= 1) {
        totals[thread.lane] = total;
        workgroupBarrier();
        if thread.lane >= reach {
            let earlier = thread.lane - reach;
            total += totals[earlier];
        }
        workgroupBarrier();
    }
    if thread.lane == WORKGROUP - 1 && total > 0 {
        let next_stream = params.level + 1;
        _ = atomicExchange(&claimed, atomicAdd(&tally.lengths[next_stream], total));
        if params.level == 0 { atomicAdd(&tally.sorted, total); }
    }
    workgroupBarrier();

    if inside {
        let first = atomicLoad(&claimed) + total - own_total;
        cursors[thread.index] = first + vec4u(0, own.x, own.x + own.y, own_total - own.w);
    }
}
