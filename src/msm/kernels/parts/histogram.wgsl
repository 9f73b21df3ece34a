// Counters in workgroup memory, four for each thread.

const SLOTS = 4 * WORKGROUP;

var<workgroup> histogram: array<atomic<u32>, SLOTS>;

// The four slots that this lane looks after.
fn own_slots(lane: u32) -> vec4u { return lane + WORKGROUP * vec4u(0, 1, 2, 3); }

fn set_slots(slots: vec4u, values: vec4u) {
    _ = atomicExchange(&histogram[slots.x], values.x);
    _ = atomicExchange(&histogram[slots.y], values.y);
    _ = atomicExchange(&histogram[slots.z], values.z);
    _ = atomicExchange(&histogram[slots.w], values.w);
}

fn get_slots(slots: vec4u) -> vec4u {
    return vec4u(atomicLoad(&histogram[slots.x]), atomicLoad(&histogram[slots.y]),
                 atomicLoad(&histogram[slots.z]), atomicLoad(&histogram[slots.w]));
}
