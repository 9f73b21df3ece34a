#include "device.h"

#include <stdlib.h>
#include <strings.h>

static const char variable[] = "WMSM_RAPIDSNARK_DEVICE";

const char *device_word(wmsm_device device) {
    static const char *const words[] = {
        [WMSM_DEVICE_AUTO] = "auto", [WMSM_DEVICE_CPU] = "cpu", [WMSM_DEVICE_GPU] = "gpu"};
    return words[device];
}

bool device_from_environment(wmsm_device *device, struct failure *failure) {
    const char *word = getenv(variable);
    if (!word || !*word) word = device_word(WMSM_DEVICE_AUTO);
    for (*device = WMSM_DEVICE_AUTO; *device <= WMSM_DEVICE_GPU; ++*device)
        if (strcasecmp(word, device_word(*device)) == 0) return true;
    return fail_input(failure, "%s: '%s' is not auto, cpu or gpu", variable, word);
}
