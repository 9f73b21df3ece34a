// The evidence that the host asks for before it believes a result. An operation with counters of
// its own declares a longer Tally in place of this one.
struct Tally {
    workgroups: atomic<u32>, // that ran to their end
    cut_loops: atomic<u32>,  // threads in which the driver ended a loop early
}
