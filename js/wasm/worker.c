/* A worker's parts of an MSM and of a proof. Each runs to its end on the calling thread. */
#include "api/request.h"
#include "base/clock.h"
#include "curve/registry.h"
#include "glue.h"
#include "groth16/cpu.h"
#include "msm/cpu/cpu.h"

static wmsm_status sum_stretch(const struct request *request, const struct stretch *stretch,
                               wmsm_report *report, wmsm_error *error) {
    const struct group *group = request->batch.group;
    const double start = clock_ms();
    unsigned window = request->tuning.window;
    group_point sum;
    TRY(cpu_msm_stretch(&request->batch, request->bases->set.host_points, stretch, &window, &sum,
                        error));
    uint64_t point[MAX_POINT_WORDS];
    group->to_host_point(&sum, point);
    points_encode(group, &request->result_layout, point, 1, request->results[0]);
    report->device = WMSM_DEVICE_CPU;
    report->window = window;
    report->ms = clock_ms() - start;
    return WMSM_OK;
}

/* One `struct stretch` of the request's only MSM. The context is the CPU's and runs no job. Of the
 * report it sets the device, the window and the time. */
wmsm_status EXPORTED(compute_stretch)(wmsm_context *context, const wmsm_request *given, double from,
                                      double to, unsigned cuts, wmsm_report *report,
                                      wmsm_error *error) {
    struct request request;
    TRY(request_read(&request, context, given, error));
    const wmsm_status status =
        sum_stretch(&request, &(struct stretch){from, to, cuts}, report, error);
    request_free(&request);
    return status;
}

size_t EXPORTED(sum_bytes)(void) { return sizeof(group_point); }

/* A range of a key's query, as host points, times plain scalars. `*window` is as for cpu_msm. */
wmsm_status EXPORTED(sum_points)(wmsm_curve curve, const void *host_points, const uint8_t *scalars,
                                 size_t count, unsigned *window, group_point *sum,
                                 wmsm_error *error) {
    const struct msm_batch batch = {.group = group_find(curve),
                                    .layout = {.bytes = SCALAR_BYTES, .stride = SCALAR_BYTES},
                                    .in_subgroup = true,
                                    .is_secret = true,
                                    .msms = &(struct msm_terms){.count = count, .scalars = scalars},
                                    .count = 1};
    return cpu_msm(NULL, &batch, host_points, window, sum, &(struct control){0}, error);
}

/* Vector 0, 1 or 2 of a proof's quotient: A w, B w or their product, moved to the shifted domain.
 */
wmsm_status EXPORTED(quotient_vector)(const wmsm_js_key_sizes *sizes, uint32_t *starts,
                                      struct matrix_term *terms, uint64_t *coefficients,
                                      const uint64_t *signals, unsigned which, uint64_t *vector,
                                      wmsm_error *error) {
    struct proving_key key;
    wmsm_status status =
        key_init(&key, group_find(sizes->curve), sizes->signal_count, 0, sizes->domain_size, error);
    if (status == WMSM_OK) {
        struct matrix matrix = {.row_count = 2 * key.domain};
        matrix.starts = starts, matrix.terms = terms, matrix.coefficients = coefficients;
        for (uint32_t i = 0; i < key.domain; i++) {
            uint64_t *value = vector + (size_t)i * SCALAR_WORDS, factor[SCALAR_WORDS];
            matrix_row_value(&matrix, key.field, 2 * i + which % 2, signals, value);
            if (which < 2) continue;
            matrix_row_value(&matrix, key.field, 2 * i + 1, signals, factor);
            key.field->multiply(value, value, factor, 1);
        }
        status = cpu_extend(NULL, &key, vector, 1, &(struct control){0}, error);
    }
    key_release(&key);
    return status;
}

/* From a range of those three vectors to the same range of H's scalars, which replace `a`. */
void EXPORTED(quotient_join)(wmsm_curve curve, uint64_t *a, const uint64_t *b, const uint64_t *c,
                             size_t count) {
    cpu_join(NULL, group_find(curve)->scalar_field, a, b, c, count);
}
