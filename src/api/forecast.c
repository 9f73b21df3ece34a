#include "api/forecast.h"

#include <math.h>

#include "base/integer.h"
#include "msm/batch.h"

static const double UPLOAD_BYTES_PER_MS = 8e6;

struct work_class forecast_class(const struct group *group, double live_terms) {
    return (struct work_class){
        .cost = (group->element_bytes > 32) + 2U * (group->degree > 1),
        .size = MIN(bit_length((uint64_t)live_terms) / 2, SIZE_CLASSES - 1U),
    };
}

double forecast_cost(const struct group *group) {
    return variant_addition_cost(&(struct variant){.group = group});
}

double forecast_upload_ms(double bytes) { return bytes / UPLOAD_BYTES_PER_MS; }

double forecast_gpu_ms(const struct profile *profile, const struct group *group, uint32_t msms,
                       double terms, double live_terms) {
    /* At about the best window, reducing the buckets adds a quarter. */
    const double window = fmax(log2(live_terms / msms + 1) - 4, 4);
    const double additions = 1.25 * live_terms * SCALAR_BITS / window;
    return forecast_cost(group) * (profile->call_ms + additions / profile->additions_per_ms) +
           forecast_upload_ms(terms * SCALAR_BYTES);
}

static double nearest_correction(const struct forecast *forecast, enum processor processor,
                                 struct work_class class) {
    const float *by_size = forecast->corrections[processor][class.cost];
    for (unsigned away = 0; away < SIZE_CLASSES; away++) {
        if (class.size + away < SIZE_CLASSES && by_size[class.size + away] > 0)
            return by_size[class.size + away];
        if (class.size >= away && by_size[class.size - away] > 0) return by_size[class.size - away];
    }
    return 1;
}

double forecast_correct(const struct forecast *forecast, enum processor processor,
                        struct work_class class, double ms) {
    return ms * nearest_correction(forecast, processor, class);
}

bool forecast_was_observed(const struct forecast *forecast, enum processor processor,
                           struct work_class class) {
    return forecast->corrections[processor][class.cost][class.size] > 0;
}

/* Chance makes a job slower and never faster, and a processor that is thought slow gets no job to
 * clear its name. So a correction falls at once, but only doubles at most. */
void forecast_observe(struct forecast *forecast, enum processor processor, struct work_class class,
                      double ms, double observed_ms) {
    if (ms <= 0 || observed_ms <= 0) return;
    const double most = 2 * nearest_correction(forecast, processor, class);
    forecast->corrections[processor][class.cost][class.size] = (float)fmin(observed_ms / ms, most);
}
