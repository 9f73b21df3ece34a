/* rapidsnark's interface has no place for settings, so the device comes from the environment. */
#ifndef WMSM_RAPIDSNARK_DEVICE_H
#define WMSM_RAPIDSNARK_DEVICE_H

#include "base/failure.h"

#include <wmsm/wmsm.h>

bool device_from_environment(wmsm_device *device, struct failure *failure);

/* As `wmsm --device` takes it. */
const char *device_word(wmsm_device device);

#endif
