/* Walks a plan's passes, and the chunks of each. */
#include <math.h>

#include "base/integer.h"
#include "msm/plan/plan.h"

bool plan_next_pass(const struct plan *plan, struct pass *pass) {
    const struct windows *windows = &plan->windows;
    do {
        pass->first_window += pass->window_count;
        if (pass->first_window == windows->count) {
            pass->first_window = 0;
            pass->first_msm += pass->msm_count;
        }
        if (pass->first_msm == plan->input.msm_count) return false;
        pass->msm_count = MIN(plan->pass_msms, plan->input.msm_count - pass->first_msm);
        pass->window_count = MIN(plan->pass_windows, windows->count - pass->first_window);
        pass->rows_per_msm = window_first_row(windows, pass->first_window + pass->window_count) -
                             window_first_row(windows, pass->first_window);

        pass->first_base = UINT64_MAX;
        pass->end_base = pass->terms = 0;
        for (uint32_t i = 0; i < pass->msm_count; i++) {
            const struct msm_terms *msm = &plan->input.msms[pass->first_msm + i];
            if (!msm->count) continue;
            pass->first_base = MIN(pass->first_base, msm->first_base);
            pass->end_base = MAX(pass->end_base, msm->first_base + msm->count);
            pass->terms += msm->count;
        }
    } while (!pass->terms);
    return true;
}

/* The bases from `first` to before `end`; none if that is not above it. */
struct base_range {
    uint64_t first, end;
};

/* What the chunk's segment holds of an MSM, from one of its terms on. */
static struct base_range in_segment(const struct plan *plan, const struct chunk *chunk,
                                    const struct msm_terms *msm, uint64_t term) {
    const uint64_t segment_first = chunk->segment * plan->segment_points;
    return (struct base_range){
        MAX(msm->first_base + term, segment_first),
        MIN(msm->first_base + msm->count, segment_first + plan->segment_points)};
}

/* A short chunk at the end of a segment would be too short to fetch the next one. So the terms that
 * the segment has left go into chunks of one size, no larger than `size`. */
static uint32_t evened_size(const struct plan *plan, const struct pass *pass,
                            const struct chunk *chunk, uint32_t size) {
    if (!plan->fetches || plan->input.variant.chunk) return size;
    uint64_t left = 0;
    for (uint32_t i = chunk->next_msm; i < pass->msm_count; i++) {
        const struct base_range range =
            in_segment(plan, chunk, &plan->input.msms[pass->first_msm + i],
                       i == chunk->next_msm ? chunk->next_term : 0);
        left += range.end - MIN(range.first, range.end);
    }
    const bool ends_the_pass = left == pass->terms - chunk->terms_done;
    return left && !ends_the_pass ? (uint32_t)divide_up(left, divide_up(left, size)) : size;
}

/* Takes pieces from the chunk's segment until it has `size` scalars or the segment has no more. */
static void take_pieces(const struct plan *plan, const struct pass *pass, struct chunk *chunk,
                        uint32_t size, struct piece *pieces) {
    const uint64_t segment_first = chunk->segment * plan->segment_points;
    while (chunk->next_msm < pass->msm_count && chunk->scalar_count < size) {
        const struct msm_terms *msm = &plan->input.msms[pass->first_msm + chunk->next_msm];
        const struct base_range range = in_segment(plan, chunk, msm, chunk->next_term);
        const uint64_t first = range.first, end = range.end;
        const uint32_t count =
            first < end ? (uint32_t)MIN(end - first, size - chunk->scalar_count) : 0;
        if (count)
            pieces[chunk->piece_count++] =
                (struct piece){chunk->scalar_count, count, (uint32_t)(first - segment_first),
                               chunk->next_msm * pass->rows_per_msm << plan->windows.row_bits};
        chunk->scalar_count += count;
        chunk->next_term = first + count < end ? first + count - msm->first_base : 0;
        chunk->next_msm += !chunk->next_term;
    }
}

bool plan_next_chunk(const struct plan *plan, const struct pass *pass, struct chunk *chunk,
                     struct piece *pieces) {
    const uint64_t left = pass->terms - chunk->terms_done;
    if (!left) return false;
    chunk->first = !chunk->terms_done;
    if (chunk->first) {
        chunk->segment = pass->first_base / plan->segment_points;
        chunk->next_size = plan->first_chunk;
    }
    /* A small remainder joins this chunk. */
    const bool last = left <= plan->max_chunk && left <= (uint64_t)2 * chunk->next_size;
    const uint32_t size = last ? (uint32_t)left : chunk->next_size;

    chunk->previous_segment = chunk->segment;
    chunk->previous_count = chunk->scalar_count;
    chunk->scalar_count = chunk->piece_count = 0;
    for (;;) {
        take_pieces(plan, pass, chunk, evened_size(plan, pass, chunk, size), pieces);
        if (chunk->scalar_count) break;
        chunk->segment++;
        chunk->next_msm = 0;
    }
    chunk->terms_done += chunk->scalar_count;
    chunk->last = chunk->terms_done == pass->terms;
    chunk->next_size = (uint32_t)fmin(ceil(plan->growth * chunk->next_size), plan->steady_chunk);
    return true;
}

bool chunk_is_fetched(const struct plan *plan, const struct chunk *chunk) {
    return plan->fetches && !chunk->first;
}

uint32_t piece_msm(const struct plan *plan, const struct pass *pass, const struct piece *piece) {
    return pass->first_msm + (piece->first_key >> plan->windows.row_bits) / pass->rows_per_msm;
}

uint64_t piece_first_term(const struct plan *plan, const struct pass *pass,
                          const struct chunk *chunk, const struct piece *piece) {
    return chunk->segment * plan->segment_points + piece->first_base -
           plan->input.msms[piece_msm(plan, pass, piece)].first_base;
}
