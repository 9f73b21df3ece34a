#include "msm/cpu/rounds.h"

#include "base/integer.h"

enum {
    LEAST_SLICE = 400, /* additions that repay a slice's own doublings and inversions */
    SHRINKING = 3,     /* each round leaves one part in so many to later rounds */
    LAST_SLICE = 12,   /* the last round's slices are at most so many times the cost of a slice */
};

struct rounds rounds_choose(uint64_t work, unsigned workers, uint64_t cut_cost) {
    const unsigned side_by_side = (unsigned)MAX(MIN(work / LEAST_SLICE, workers), 1);
    unsigned count = 1;
    for (uint64_t last = work / side_by_side; last > LAST_SLICE * (cut_cost + LEAST_SLICE);
         last /= SHRINKING)
        count++;
    /* Two rounds do not pay: a worker seldom falls behind by a whole slice of the second. */
    if (workers == 1 || count == 2) count = 1;
    return (struct rounds){work, side_by_side * count, side_by_side};
}

uint64_t rounds_slice_start(const struct rounds *rounds, unsigned index) {
    const unsigned round = rounds->side_by_side;
    uint64_t left = rounds->work;
    for (unsigned end = round;; end += round) {
        const uint64_t later = end < rounds->slices ? left / SHRINKING : 0;
        if (index <= end) return rounds->work - later - (left - later) * (end - index) / round;
        left = later;
    }
}
