// The frame of every kernel. A kernel adds `Params`, which starts with a Launch, its buffers from
// binding 2 on, and `run`. The planner fills each Params field by field.

struct Launch { columns: u32, zero: u32, unused: vec2u }

// The evidence that the host asks for before it believes a result, and the lengths of the streams.
struct Tally {
    workgroups: atomic<u32>, // that ran to their end
    cut_loops: atomic<u32>,  // threads in which the driver ended a loop early
    sorted: atomic<u32>,     // entries that went into the sort
    added: atomic<u32>,      // entries that went into a sum
    first_bad: atomic<u32>,  // the lowest point that failed to load
    overflowed: atomic<u32>, // scalars that were taken for sparse had too many digits
    lengths: array<atomic<u32>, STREAMS>, // as the digits kernel and each level of the sort leave it
}

struct Thread {
    index: u32,  // in a 1-D dispatch, folded or not
    group: u32,  // likewise, of its workgroup
    lane: u32,   // in its workgroup
    column: u32, // in a 2-D dispatch
    row: u32,
}

const STREAMS = 6u;
const NO_KEY = 0xffffffffu;
const TOP_BIT = 0x80000000u;

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read_write> tally: Tally;

// A loop bound that no compiler can see, so that none unrolls a loop around a multiplication.
fn opaque(count: u32) -> u32 { return count + params.launch.zero; }

// Adreno drivers miscompile shifts by a run-time amount.
fn shift_right(value: u32, bits: u32) -> u32 {
    var shifted = select(value, value >> 16, (bits & 16) != 0);
    shifted = select(shifted, shifted >> 8, (bits & 8) != 0);
    shifted = select(shifted, shifted >> 4, (bits & 4) != 0);
    shifted = select(shifted, shifted >> 2, (bits & 2) != 0);
    return select(shifted, shifted >> 1, (bits & 1) != 0);
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let group = id.y * params.launch.columns + id.x;
    run(Thread(group * WORKGROUP + lane, group, lane, id.x * WORKGROUP + lane, id.y));

    // Old lavapipe gives a thread 65,535 turns in all, and silently runs every later loop once.
    var turns = 0u;
    while turns < opaque(2) { turns++; }
    if turns != 2 { atomicAdd(&tally.cut_loops, 1u); }
    if lane == 0 { atomicAdd(&tally.workgroups, 1u); }
}
