/* The real devices and kernels behind the double, each made once and kept. */
#ifndef WMSM_TESTS_FAULTS_REAL_H
#define WMSM_TESTS_FAULTS_REAL_H

#include "device/device.h"

const wmsm_adapter *real_adapter(void);
struct device *real_device(const struct device_request *request);
/* It may still be compiling. */
struct device_kernel *real_kernel(struct device *device, const struct kernel_source *source);
void real_release_all(void);

#endif
