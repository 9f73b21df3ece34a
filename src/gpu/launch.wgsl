// The frame of every kernel. A kernel adds `Tally` (see tally.wgsl), `Params`, which starts with a
// Launch, its buffers from binding 2 on, and `run`. Each folder's params.h mirrors its Params.
//
// Drivers limit how the threads of a workgroup may share data:
// - A workgroup variable that one thread writes for the others is atomic. Metal can move the read of
//   a plain one above the barrier.
// - It is written with atomicExchange. Samsung's Xclipse runs a workgroup atomicStore as an addition.
// - No thread reads from storage what another wrote in the same dispatch. wgpu does not mark buffers
//   coherent, so Mali and Adreno may return the old value.

struct Launch { columns: u32, zero: u32, unused: vec2u }

struct Thread {
    index: u32,  // in a 1-D dispatch, folded or not
    group: u32,  // likewise, of its workgroup
    lane: u32,   // in its workgroup
    column: u32, // in a 2-D dispatch
    row: u32,
}

const TOP_BIT = 0x80000000u;

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read_write> tally: Tally;

// A loop bound that no compiler can see, so that none unrolls a loop around a multiplication.
fn opaque(count: u32) -> u32 { return count + params.launch.zero; }

// Adreno drivers miscompile shifts by a run-time amount, so these multiply instead. They take the
// same path for every amount from 0 to 31, so a self-test of one amount covers the others.
fn power_of_two(exponent: u32) -> u32 { return u32(bitcast<f32>((127 + exponent) << 23)); }
fn shift_right(value: u32, bits: u32) -> u32 { return reverseBits(reverseBits(value) * power_of_two(bits)); }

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
