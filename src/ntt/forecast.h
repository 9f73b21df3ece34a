/* What a batch of transforms takes, in milliseconds, for choosing a device. */
#ifndef WMSM_NTT_FORECAST_H
#define WMSM_NTT_FORECAST_H

#include "gpu/family.h"

double ntt_cpu_ms(unsigned log_count, double batch, unsigned threads);

/* Warm. The values make so many `trips` between the host and the GPU: 0, 1 or 2. */
double ntt_gpu_ms(const struct family *family, unsigned log_count, double batch, unsigned trips);

#endif
