#include <wmsm/files.h>

#include "api/sized.h"
#include "formats/wtns.h"
#include "formats/zkey.h"

static wmsm_status open_source(const wmsm_source *given, struct reader *reader, wmsm_error *error) {
    wmsm_source source;
    TRY(SIZED_READ(wmsm_source, &source, given, error));
    return reader_init(reader, &source, error);
}

wmsm_status wmsm_zkey_describe(const wmsm_source *zkey, wmsm_circuit_info *info,
                               wmsm_error *error) {
    REQUIRE(zkey, error);
    struct reader reader;
    TRY(open_source(zkey, &reader, error));
    struct zkey file = {0};
    const wmsm_status status = zkey_open(&file, &reader, error);
    reader_release(&reader);
    TRY(status);

    const wmsm_circuit_info whole = {.curve = file.header.g1->id,
                                     .signal_count = file.header.signals,
                                     .public_count = file.header.public_signals,
                                     .domain_size = file.header.domain};
    return SIZED_WRITE(wmsm_circuit_info, info, &whole, error);
}

wmsm_status wmsm_wtns_describe(const wmsm_source *wtns, wmsm_circuit_info *info,
                               wmsm_error *error) {
    REQUIRE(wtns, error);
    struct reader reader;
    TRY(open_source(wtns, &reader, error));
    struct wtns file = {0};
    const wmsm_status status = wtns_open(&file, &reader, error);
    reader_release(&reader);
    TRY(status);

    const wmsm_circuit_info whole = {.curve = file.group->id, .signal_count = file.count};
    return SIZED_WRITE(wmsm_circuit_info, info, &whole, error);
}
