// The evidence that the host asks for before it believes a sum, and the lengths of the streams.
// After its first two members it is `struct msm_counters`.
struct Tally {
    workgroups: atomic<u32>, // that ran to their end
    cut_loops: atomic<u32>,  // threads in which the driver ended a loop early
    sorted: atomic<u32>,     // entries that went into the sort
    added: atomic<u32>,      // entries that went into a sum
    first_bad: atomic<u32>,  // the lowest point that failed to load
    overflowed: atomic<u32>, // scalars that were taken for sparse had too many digits
    identities: atomic<u32>, // among the points that were loaded
    lengths: array<atomic<u32>, STREAMS>, // as the digits kernel and each step of the sort leave it
}

const STREAMS = 6u;
const NO_KEY = 0xffffffffu;
