#include "msm/gpu/staging.h"

#include "base/error.h"
#include "base/integer.h"
#include "gpu/upload.h"

static const struct msm_terms *terms_of(const struct staged_chunk *staged,
                                        const struct piece *piece) {
    return &staged->batch->msms[piece_msm(staged->plan, staged->pass, piece)];
}

static uint64_t first_term_of(const struct staged_chunk *staged, const struct piece *piece) {
    return piece_first_term(staged->plan, staged->pass, staged->chunk, piece);
}

/* Pieces that lie in vectors leave gaps, which their copies fill later. */
static wmsm_status write_scalars(const void *argument, uint64_t first, size_t count, void *out,
                                 wmsm_error *error) {
    const struct staged_chunk *staged = argument;
    const struct piece *piece = staged->pieces;
    for (size_t span = staged->chunk->piece_count; span > 1; span -= span / 2)
        if (piece[span / 2].first_scalar <= first) piece += span / 2;

    for (size_t done = 0; done < count; piece++) {
        const size_t skipped = (size_t)first + done - piece->first_scalar;
        const size_t taken = MIN(piece->count - skipped, count - done);
        if (!terms_of(staged, piece)->vector)
            TRY(scalars_read(staged->batch, piece_msm(staged->plan, staged->pass, piece),
                             first_term_of(staged, piece) + skipped, taken,
                             (uint8_t *)out + done * SCALAR_BYTES, error));
        done += taken;
    }
    return WMSM_OK;
}

wmsm_status stage_scalars(struct recorder *recorder, const struct staged_chunk *staged,
                          wmsm_error *error) {
    struct run *run = &recorder->run;
    const struct chunk *chunk = staged->chunk;
    const struct buffer *input = recorder_buffer(recorder, BUFFER_INPUT);
    if (staged->plan->vectors < staged->batch->count) {
        const struct item_source scalars = {write_scalars, staged, SCALAR_BYTES};
        const struct buffer *upload = NULL;
        TRY(upload_items(run, &scalars, 0, chunk->scalar_count, &upload, error));
        if (!chunk_is_fetched(staged->plan, chunk))
            run_copy(run, WMSM_STAGE_UPLOAD, upload, 0, input, 0,
                     (uint64_t)chunk->scalar_count * SCALAR_BYTES);
    }
    for (uint32_t i = 0; staged->plan->vectors && i < chunk->piece_count; i++) {
        const struct piece *piece = &staged->pieces[i];
        const struct msm_terms *terms = terms_of(staged, piece);
        if (terms->vector)
            run_copy_items(run, WMSM_STAGE_SORT, terms->vector,
                           terms->first_scalar + first_term_of(staged, piece), piece->count, input,
                           (uint64_t)piece->first_scalar * SCALAR_BYTES);
    }
    return WMSM_OK;
}
