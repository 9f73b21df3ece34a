// Passes values between the threads of a workgroup. These functions have barriers, so all its
// threads must call them together.

var<workgroup> board: array<Fe, WORKGROUP>;
var<workgroup> largest: atomic<u32>;
var<workgroup> copies_of_largest: array<u32, WORKGROUP>;

// Shows `value` to the workgroup as board[lane], until the next call.
fn post(lane: u32, value: Fe) {
    workgroupBarrier();
    board[lane] = value;
    workgroupBarrier();
}

// The largest `own` of any thread, as a value that may bound a loop with barriers. Call it once.
// Only a plain variable can be loaded as such a value, and every lane writes one: see launch.wgsl.
fn workgroup_max(lane: u32, own: u32) -> u32 {
    if lane == 0 { _ = atomicExchange(&largest, 0u); }
    workgroupBarrier();
    if own > 0 { atomicMax(&largest, own); }
    workgroupBarrier();
    copies_of_largest[lane] = atomicLoad(&largest);
    return workgroupUniformLoad(&copies_of_largest[0]);
}
