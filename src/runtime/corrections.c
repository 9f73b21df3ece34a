#include "runtime/corrections.h"

#include <math.h>

#include "base/integer.h"

struct work_class work_class_of(enum work_kind kind, unsigned element_bytes, unsigned degree,
                                double items) {
    return (struct work_class){
        .kind = kind,
        .cost = (element_bytes > 32) + 2U * (degree > 1),
        .size = MIN(bit_length((uint64_t)items) / 2, SIZE_CLASSES - 1U),
    };
}

double corrections_apply(const struct corrections *corrections, enum processor processor,
                         struct work_class class, double ms) {
    const float *by_size = corrections->factors[processor][class.kind][class.cost];
    for (unsigned away = 0; away < SIZE_CLASSES; away++) {
        if (class.size + away < SIZE_CLASSES && by_size[class.size + away] > 0)
            return ms * by_size[class.size + away];
        if (class.size >= away && by_size[class.size - away] > 0)
            return ms * by_size[class.size - away];
    }
    return ms;
}

bool corrections_have(const struct corrections *corrections, enum processor processor,
                      struct work_class class) {
    return corrections->factors[processor][class.kind][class.cost][class.size] > 0;
}

/* A correction falls at once, but at most doubles. One slow job may be chance, and a processor that
 * seems slow gets no more jobs, so an overestimate would never be corrected. */
void corrections_observe(struct corrections *corrections, enum processor processor,
                         struct work_class class, double ms, double observed_ms) {
    if (ms <= 0 || observed_ms <= 0) return;
    const double most = corrections_apply(corrections, processor, class, 2);
    corrections->factors[processor][class.kind][class.cost][class.size] =
        (float)fmin(observed_ms / ms, most);
}
