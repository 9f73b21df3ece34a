#include "groth16/witness.h"

#include <inttypes.h>

#include "base/first_failure.h"
#include "base/wipe.h"

enum { PIECE_SIGNALS = 1 << 15 };

struct scalar_layout signal_layout(struct scalar_layout layout) {
    if (layout.range != WMSM_SCALARS_BELOW_2R || !layout.montgomery_bits)
        layout.range = WMSM_SCALARS_BELOW_R;
    return layout;
}

void witness_of_scalars(struct witness *witness, const void *scalars, uint64_t count,
                        const struct scalar_layout *layout) {
    witness->source = (struct scalar_source){.layout = signal_layout(*layout), .bytes = scalars};
    witness->count = count;
}

static wmsm_status check_length(uint64_t count, const struct proving_key *key, wmsm_error *error) {
    if (count == key->signal_count) return WMSM_OK;
    return fail(error, WMSM_ERROR_WITNESS,
                "the witness has %" PRIu64 " signals and the key has %" PRIu32
                ": they are for different circuits",
                count, key->signal_count);
}

static wmsm_status copy_values(struct witness *witness, struct control *control,
                               wmsm_error *error) {
    const uint32_t total = witness->wtns.count;
    if (!witness->copy) witness->copy = calloc(total, SCALAR_BYTES);
    if (!witness->copy) return fail_memory(error);
    while (witness->copied < total) {
        const uint32_t count = MIN(total - witness->copied, PIECE_SIGNALS);
        const uint8_t *values;
        TRY(check_cancelled(control, error));
        TRY(wtns_values(&witness->wtns, &witness->reader, witness->copied, count, &values, error));
        memcpy(witness->copy + (size_t)witness->copied * SCALAR_BYTES, values,
               (size_t)count * SCALAR_BYTES);
        witness->copied += count;
    }
    return WMSM_OK;
}

static wmsm_status open_file(struct witness *witness, const struct proving_key *key,
                             struct control *control, wmsm_error *error) {
    const struct wtns *wtns = &witness->wtns;
    const uint8_t *values;
    if (!witness->copy) TRY(wtns_open(&witness->wtns, &witness->reader, error));
    if (wtns->group != key->g1)
        return fail(error, WMSM_ERROR_WITNESS, "the witness is for %s and the key is for %s",
                    wtns->group->name, key->g1->name);
    TRY(check_length(wtns->count, key, error));
    if (witness->reader.source.read) {
        TRY(copy_values(witness, control, error));
        values = witness->copy;
    } else {
        TRY(wtns_values(wtns, &witness->reader, 0, wtns->count, &values, error));
    }
    witness_of_scalars(witness, values, wtns->count,
                       &(struct scalar_layout){.bytes = SCALAR_BYTES, .stride = SCALAR_BYTES});
    return WMSM_OK;
}

wmsm_status witness_open(struct witness *witness, const struct proving_key *key,
                         struct control *control, wmsm_error *error) {
    static const uint64_t one[SCALAR_WORDS] = {1};
    uint64_t first[SCALAR_WORDS];
    if (!witness->source.bytes) TRY(open_file(witness, key, control, error));
    TRY(check_length(witness->count, key, error));
    witness->source.order = &key->g1->constants()->r;
    TRY(signals_read(&witness->source, 0, 1, first, error));
    if (memcmp(first, one, sizeof one) == 0) return WMSM_OK;
    return fail(error, WMSM_ERROR_WITNESS,
                "signal 0 of the witness is not the constant 1; check its encoding");
}

wmsm_status signals_read(const struct scalar_source *source, uint64_t first, size_t count,
                         void *out, wmsm_error *error) {
    const size_t good = scalars_decode(source, first, count, out);
    if (good == count) return WMSM_OK;
    error_describe(error, WMSM_ERROR_SCALAR, "signal %" PRIu64 ": not below %sthe group order r",
                   first + good, source->layout.range == WMSM_SCALARS_BELOW_2R ? "twice " : "");
    if (error) error->index = first + good;
    return WMSM_ERROR_SCALAR;
}

void witness_release(struct witness *witness) {
    wipe_and_free(witness->copy, (size_t)witness->copied * SCALAR_BYTES);
    reader_release(&witness->reader);
    *witness = (struct witness){0};
}
