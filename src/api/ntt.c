/* Transforms and vectors: a caller's requests, checked and copied. */
#include <inttypes.h>
#include <string.h>

#include "api/arguments.h"
#include "api/job.h"
#include "ntt/jobs/jobs.h"
#include "ntt/roots.h"

static wmsm_status scalar_field_resolve(wmsm_curve curve, const struct group **group,
                                        wmsm_error *error) {
    TRY(curve_resolve(curve, group, error));
    if ((*group)->scalar_field) return WMSM_OK;
    return fail(error, WMSM_ERROR_ARGUMENT, "wmsm has no arithmetic in the scalar field of %s",
                (*group)->name);
}

static wmsm_status transform_field_resolve(wmsm_curve curve, const struct group **group,
                                           wmsm_error *error) {
    TRY(curve_resolve(curve, group, error));
    const struct field *field = (*group)->scalar_field;
    if (field && field->constants()->two_adicity > 1) return WMSM_OK;
    return fail(error, WMSM_ERROR_ARGUMENT,
                "%s has no transforms: its scalar field has no roots of unity of order 4",
                (*group)->name);
}

static wmsm_status target_read(const struct field *field, const wmsm_encoding *encoding,
                               void *bytes, struct residue_target *target, wmsm_error *error) {
    *target = (struct residue_target){.field = field, .bytes = bytes};
    wmsm_encoding whole;
    TRY(SIZED_READ(wmsm_encoding, &whole, encoding, error));
    TRY(scalar_layout_resolve(&whole, &target->layout, error));
    if (target->layout.bytes == SCALAR_BYTES) return WMSM_OK;
    return fail(error, WMSM_ERROR_ARGUMENT,
                "encoding: scalar_bytes of an output is %" PRIu32 ", and must be 32",
                target->layout.bytes);
}

/* Vectors */

wmsm_status wmsm_vector_create(wmsm_context *context, const wmsm_scalars *scalars,
                               wmsm_vector **vector, wmsm_error *error) {
    REQUIRE(vector, error);
    *vector = NULL;
    REQUIRE(context, error);
    wmsm_scalars whole;
    const struct group *group;
    TRY(sized_check("wmsm_scalars", scalars, error));
    TRY(SIZED_READ(wmsm_scalars, &whole, scalars, error));
    TRY(scalar_field_resolve(whole.curve, &group, error));
    TRY(within_limit("scalars", whole.count, WMSM_MAX_COUNT, error));
    struct scalar_source source = {.order = &group->constants()->r, .bytes = whole.bytes};
    TRY(encoding_resolve(group, whole.encoding, NULL, &source.layout, error));
    return scalar_vector_create(context, group->scalar_field, whole.count, &source, vector, error);
}

uint64_t wmsm_vector_count(const wmsm_vector *vector) { return vector ? vector->count : 0; }

void wmsm_vector_destroy(wmsm_vector *vector) {
    if (vector) resource_destroy(&vector->resource);
}

static wmsm_status create_read(wmsm_vector *vector, uint64_t first, uint64_t count,
                               const wmsm_encoding *encoding, void *out, wmsm_job **job,
                               wmsm_error *error) {
    REQUIRE(job, error);
    *job = NULL;
    REQUIRE(vector, error);
    REQUIRE(out, error);
    if (first > vector->count || count > vector->count - first)
        return fail(error, WMSM_ERROR_ARGUMENT,
                    "%" PRIu64 " scalars from index %" PRIu64 " reach past the vector's %" PRIu64,
                    count, first, vector->count);
    struct residue_target target;
    TRY(target_read(vector->field, encoding, out, &target, error));
    return read_job_create(vector, first, count, &target, job, error);
}

wmsm_status wmsm_vector_read(wmsm_vector *vector, uint64_t first, uint64_t count,
                             const wmsm_encoding *encoding, void *out, wmsm_error *error) {
    wmsm_job *job;
    TRY(create_read(vector, first, count, encoding, out, &job, error));
    return job_complete(job, NULL, error);
}

wmsm_status wmsm_vector_read_start(wmsm_vector *vector, uint64_t first, uint64_t count,
                                   const wmsm_encoding *encoding, void *out, wmsm_job **job,
                                   wmsm_error *error) {
    return job_launch(create_read(vector, first, count, encoding, out, job, error), job);
}

/* Roots of unity */

/* Every field that has transforms has roots for the longest. */
static wmsm_status log_count_read(uint64_t count, unsigned *log_count, wmsm_error *error) {
    if (count == 0 || count & (count - 1))
        return fail(error, WMSM_ERROR_ARGUMENT,
                    "the length of a transform must be a power of two, and %" PRIu64 " is not",
                    count);
    *log_count = log2_up(count);
    return within_limit("values in one transform", count, WMSM_MAX_NTT_COUNT, error);
}

wmsm_status wmsm_ntt_root(wmsm_curve curve, wmsm_ntt_convention convention, uint64_t count,
                          uint8_t root[32], wmsm_error *error) {
    const struct group *group;
    unsigned log_count;
    field_element element;
    REQUIRE(root, error);
    TRY(transform_field_resolve(curve, &group, error));
    TRY(at_most("convention", convention, WMSM_NTT_HALO2, error));
    TRY(log_count_read(count, &log_count, error));
    if (!conventional_root(group->scalar_field, convention, log_count, &element))
        return fail(error, WMSM_ERROR_ARGUMENT,
                    "%s has no root of unity for %s, a curve that it lacks",
                    wmsm_ntt_convention_name(convention), group->name);
    const natural plain = field_to_natural(group->scalar_field, element);
    memcpy(root, plain.words, SCALAR_BYTES);
    return WMSM_OK;
}

/* Transforms */

static wmsm_status element_read(const struct field *field, const char *name, const uint8_t *bytes,
                                field_element *element, wmsm_error *error) {
    natural value = {{0}};
    memcpy(value.words, bytes, SCALAR_BYTES);
    if (natural_bits(&value) == 0) return fail(error, WMSM_ERROR_ARGUMENT, "the %s is zero", name);
    if (natural_compare(&value, &field->constants()->p) >= 0)
        return fail(error, WMSM_ERROR_ARGUMENT, "the %s is not below the group order r", name);
    *element = field_from_natural(field, &value);
    return WMSM_OK;
}

static wmsm_status ntt_read(const struct field *field, const wmsm_ntt_request *given,
                            struct ntt *ntt, wmsm_error *error) {
    TRY(at_most("inverse", given->inverse, 1, error));
    TRY(at_most("input_order", given->input_order, WMSM_ORDER_BIT_REVERSED, error));
    TRY(at_most("output_order", given->output_order, WMSM_ORDER_BIT_REVERSED, error));
    *ntt = (struct ntt){.field = field,
                        .shift = field->constants()->one,
                        .inverse = given->inverse,
                        .input_reversed = given->input_order == WMSM_ORDER_BIT_REVERSED,
                        .output_reversed = given->output_order == WMSM_ORDER_BIT_REVERSED};
    TRY(log_count_read(given->count, &ntt->log_count, error));
    if (given->coset) TRY(element_read(field, "coset's shift", given->coset, &ntt->shift, error));
    if (given->root)
        TRY(element_read(field, "root", given->root, &ntt->root, error));
    else
        conventional_root(field, WMSM_NTT_ARKWORKS, ntt->log_count, &ntt->root);
    if (root_is_primitive(field, ntt->root, ntt->log_count)) return WMSM_OK;
    for (unsigned log_order = 0; log_order <= field->constants()->two_adicity; log_order++)
        if (root_is_primitive(field, ntt->root, log_order))
            return fail(error, WMSM_ERROR_ARGUMENT,
                        "the root has order 2^%u, and a transform of %" PRIu64
                        " values needs order 2^%u",
                        log_order, given->count, ntt->log_count);
    return fail(error, WMSM_ERROR_ARGUMENT,
                "the root is no root of unity of order %" PRIu64 ", nor of any other power of two",
                given->count);
}

/* `side` is "input" or "output". */
static wmsm_status side_check(const char *side, const void *bytes, const wmsm_vector *vector,
                              const struct group *group, uint64_t values, wmsm_error *error) {
    if (!bytes == !vector)
        return fail(error, WMSM_ERROR_ARGUMENT, "%s and %s_vector are both %s", side, side,
                    bytes ? "set" : "NULL");
    if (vector && vector->field != group->scalar_field)
        return fail(error, WMSM_ERROR_ARGUMENT, "%s_vector holds no scalars of %s", side,
                    group->name);
    if (vector && vector->count != values)
        return fail(error, WMSM_ERROR_ARGUMENT,
                    "%s_vector holds %" PRIu64 " scalars, and the request has %" PRIu64, side,
                    vector->count, values);
    return WMSM_OK;
}

static wmsm_status overlap_check(const struct transform_request *request, uint64_t values,
                                 wmsm_error *error) {
    const struct scalar_layout *in = &request->input.layout, *out = &request->output.layout;
    const uint64_t input = (uintptr_t)request->input.bytes,
                   output = (uintptr_t)request->output.bytes;
    if (!input || !output || (input == output && in->stride == out->stride) ||
        input + (values - 1) * in->stride + in->bytes <= output ||
        output + (values - 1) * out->stride + out->bytes <= input)
        return WMSM_OK;
    return fail(error, WMSM_ERROR_ARGUMENT,
                "the output overlaps the input, and is not the same array");
}

static wmsm_status layout_read(const wmsm_context *context, const wmsm_tuning *given,
                               wmsm_field *layout, wmsm_error *error) {
    wmsm_tuning tuning;
    TRY(tuning_read(&tuning, given, error));
    *layout = tuning.field ? tuning.field : context->tuning.field;
    return WMSM_OK;
}

static wmsm_status create_transform(wmsm_context *context, const wmsm_ntt_request *given,
                                    wmsm_job **job, wmsm_error *error) {
    REQUIRE(job, error);
    *job = NULL;
    REQUIRE(context, error);
    wmsm_ntt_request whole;
    const struct group *group;
    struct ntt ntt;
    TRY(sized_check("wmsm_ntt_request", given, error));
    TRY(SIZED_READ(wmsm_ntt_request, &whole, given, error));
    TRY(transform_field_resolve(whole.curve, &group, error));
    TRY(ntt_read(group->scalar_field, &whole, &ntt, error));

    struct transform_request request = {
        .transform = transform_of(&ntt),
        .batch = MAX(whole.batch, 1),
        .input_vector = whole.input_vector,
        .input = {.order = &group->constants()->r, .bytes = whole.input},
        .output_vector = whole.output_vector,
    };
    const uint64_t values = request.batch * whole.count;
    TRY(within_limit("values in one batch", values, MIN(WMSM_MAX_COUNT, SIZE_MAX / SCALAR_BYTES),
                     error));
    TRY(side_check("input", whole.input, whole.input_vector, group, values, error));
    TRY(side_check("output", whole.output, whole.output_vector, group, values, error));
    TRY(encoding_resolve(group, whole.input ? whole.input_encoding : NULL, NULL,
                         &request.input.layout, error));
    TRY(target_read(ntt.field, whole.output ? whole.output_encoding : NULL, whole.output,
                    &request.output, error));
    TRY(overlap_check(&request, values, error));
    TRY(layout_read(context, whole.tuning, &request.layout, error));

    const int exponent =
        (int)request.output.layout.montgomery_bits - (int)request.input.layout.montgomery_bits;
    request.transform.factor =
        field_product(ntt.field, request.transform.factor, field_power_of_two(ntt.field, exponent));
    request.input.layout.montgomery_bits = request.output.layout.montgomery_bits = 0;
    return transform_job_create(context, &request, job, error);
}

wmsm_status wmsm_ntt(wmsm_context *context, const wmsm_ntt_request *request, wmsm_report *report,
                     wmsm_error *error) {
    wmsm_job *job;
    TRY(create_transform(context, request, &job, error));
    return job_complete(job, report, error);
}

wmsm_status wmsm_ntt_start(wmsm_context *context, const wmsm_ntt_request *request, wmsm_job **job,
                           wmsm_error *error) {
    return job_launch(create_transform(context, request, job, error), job);
}

static wmsm_status create_preparation(wmsm_context *context, wmsm_curve curve,
                                      const wmsm_tuning *tuning, bool exactly, wmsm_job **job,
                                      wmsm_error *error) {
    REQUIRE(job, error);
    *job = NULL;
    REQUIRE(context, error);
    const struct group *group;
    wmsm_field layout;
    TRY(transform_field_resolve(curve, &group, error));
    TRY(layout_read(context, tuning, &layout, error));
    return ntt_prepare_job_create(context, group->scalar_field, layout, exactly, job, error);
}

wmsm_status wmsm_ntt_prepare(wmsm_context *context, wmsm_curve curve, wmsm_error *error) {
    wmsm_job *job;
    TRY(create_preparation(context, curve, NULL, false, &job, error));
    return job_complete(job, NULL, error);
}

wmsm_status wmsm_ntt_prepare_start(wmsm_context *context, wmsm_curve curve, wmsm_job **job,
                                   wmsm_error *error) {
    return job_launch(create_preparation(context, curve, NULL, false, job, error), job);
}

wmsm_status wmsm_ntt_selftest_start(wmsm_context *context, wmsm_curve curve,
                                    const wmsm_tuning *tuning, wmsm_job **job, wmsm_error *error) {
    return job_launch(create_preparation(context, curve, tuning, true, job, error), job);
}
