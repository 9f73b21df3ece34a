#include "ntt/forecast.h"

#include <math.h>

#include "field/scalars.h"
#include "field/words.h"
#include "runtime/router.h"

/* Of a product with its share of the sums and the copying, on one core. */
static const double CPU_PRODUCT_MS = HAS_MULTIPLY_128 ? 30e-6 : 90e-6;

/* A thread needs a tile of this many values. */
static const double TILE_VALUES = 1024;

static double products_of(unsigned log_count, double values) {
    return values * (log_count / 2.0 + 2);
}

double ntt_cpu_ms(unsigned log_count, double batch, unsigned threads) {
    const double values = ldexp(batch, (int)log_count);
    return CPU_PRODUCT_MS * products_of(log_count, values) /
           fmin(threads, ceil(values / TILE_VALUES));
}

/* A call has fewer dispatches than an MSM's, and an addition is ten products. */
double ntt_gpu_ms(const struct family *family, unsigned log_count, double batch, unsigned trips) {
    const double values = ldexp(batch, (int)log_count);
    return family->call_ms / 2 + products_of(log_count, values) / (10 * family->additions_per_ms) +
           router_upload_ms(trips * values * SCALAR_BYTES);
}
