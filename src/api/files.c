#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "api/sized.h"
#include "formats/file.h"

static wmsm_status open_source(const wmsm_source *given, struct reader *reader, wmsm_error *error) {
    wmsm_source source;
    TRY(SIZED_READ(wmsm_source, &source, given, error));
    return reader_init(reader, &source, error);
}

const char *wmsm_format_name(wmsm_format format) { return file_format_name(format); }

wmsm_status wmsm_file_open(const wmsm_source *source, wmsm_format format, wmsm_curve curve,
                           wmsm_file **file, wmsm_error *error) {
    REQUIRE(file, error);
    *file = NULL;
    REQUIRE(source, error);
    if (format != WMSM_FORMAT_UNKNOWN && !file_format_name(format))
        return fail(error, WMSM_ERROR_ARGUMENT, "unknown format id %d", (int)format);
    struct reader reader;
    TRY(open_source(source, &reader, error));
    *file = malloc(sizeof **file);
    if (!*file) return fail_memory(error);
    **file = (wmsm_file){reader, format, curve, .outcome.status = WMSM_PENDING};
    return WMSM_OK;
}

wmsm_status wmsm_file_describe(wmsm_file *file, wmsm_file_info *info, wmsm_error *error) {
    REQUIRE(file, error);
    TRY(sized_check("wmsm_file_info", info, error));
    const wmsm_status status = file_list(file, error);
    const struct catalog *catalog = &file->catalog;
    wmsm_file_info whole = {.format = file->format};
    if (status == WMSM_OK) {
        whole.section_count = catalog->count;
        if (catalog->description)
            snprintf(whole.description, sizeof whole.description, "%s", catalog->description);
    }
    TRY(SIZED_WRITE(wmsm_file_info, info, &whole, error));
    return status;
}

wmsm_status wmsm_file_section(const wmsm_file *file, uint32_t index, wmsm_section *section,
                              wmsm_error *error) {
    REQUIRE(file, error);
    if (file->outcome.status != WMSM_OK)
        return fail(error, WMSM_ERROR_ARGUMENT, "wmsm_file_describe has not succeeded on the file");
    if (index >= file->catalog.count)
        return fail(error, WMSM_ERROR_ARGUMENT,
                    "there is no section %" PRIu32 "; the file has %" PRIu32, index,
                    file->catalog.count);
    return SIZED_WRITE(wmsm_section, section, &file->catalog.sections[index], error);
}

void wmsm_file_destroy(wmsm_file *file) {
    if (file) file_release(file);
    free(file);
}
