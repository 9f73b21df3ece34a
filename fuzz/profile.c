/* The tuning profile's parser. What it accepts must survive being stored and read again. */
#include "fuzz.h"

#include "runtime/records.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct records first = {0}, second = {0};
    wmsm_error error;
    const wmsm_status status = records_parse(&first, (const char *)data, size, &error);
    require(status == WMSM_OK || status == WMSM_ERROR_PROFILE);
    /* No mutation gets the checksum right, but the records before it have been read by then. */
    if (first.count > 0) {
        char *text, *again;
        require(records_print(&first, &text, &error) == WMSM_OK);
        require(records_parse(&second, text, strlen(text), &error) == WMSM_OK);
        require(records_print(&second, &again, &error) == WMSM_OK);
        require(first.count == second.count && strcmp(text, again) == 0);
        free(again);
        free(text);
    }
    records_free(&second);
    records_free(&first);
    return 0;
}
