#include "ntt/calls.h"

wmsm_ntt_request request_of(const struct ntt_case *c) {
    wmsm_ntt_request request = WMSM_INIT(wmsm_ntt_request);
    request.curve = c->curve;
    request.count = (uint64_t)1 << c->log_count;
    request.batch = (uint32_t)c->batch;
    request.inverse = !!(c->form & INVERSE);
    request.input_order = c->form & INPUT_REVERSED ? WMSM_ORDER_BIT_REVERSED : WMSM_ORDER_NATURAL;
    request.output_order = c->form & OUTPUT_REVERSED ? WMSM_ORDER_BIT_REVERSED : WMSM_ORDER_NATURAL;
    request.root = c->root;
    request.coset = c->form & COSET ? c->shift : NULL;
    return request;
}

wmsm_vector *vector_of(wmsm_context *context, wmsm_curve curve, const uint8_t *values,
                       size_t count) {
    const wmsm_scalars scalars = {
        .size = sizeof scalars, .curve = curve, .count = count, .bytes = values};
    wmsm_vector *vector;
    wmsm_error error;
    assert_ok(wmsm_vector_create(context, &scalars, &vector, &error), &error);
    return vector;
}

uint8_t *vector_values(wmsm_vector *vector) {
    uint8_t *values = allocate(wmsm_vector_count(vector), VALUE_BYTES);
    wmsm_error error;
    assert_ok(wmsm_vector_read(vector, 0, wmsm_vector_count(vector), NULL, values, &error), &error);
    return values;
}

wmsm_report run_case(wmsm_context *context, wmsm_curve curve, unsigned log_count, unsigned form,
                     size_t batch) {
    struct random random = random_seeded((curve * 32 + log_count) * FORMS + form);
    const struct ntt_case c = case_draw(&random, curve, log_count, form, batch);
    uint8_t *input = values_draw(&random, curve, case_values(&c));
    uint8_t *output = allocate(case_values(&c), VALUE_BYTES);
    wmsm_ntt_request request = request_of(&c);
    request.input = input;
    request.output = output;
    wmsm_report report = WMSM_INIT(wmsm_report);
    wmsm_error error;
    assert_ok(wmsm_ntt(context, &request, &report, &error), &error);
    case_check(&c, input, output);
    free(input);
    free(output);
    return report;
}
