/* librapidsnark has this file too, so it must not exit, print or keep any state. */
#include "groth16/json.h"

#include "base/digits.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

enum { SCALAR_BYTES = 32, MAX_NUMBER_BYTES = 48, MAX_DIGITS = 3 * MAX_NUMBER_BYTES };

static wmsm_curve_info describe(wmsm_curve curve) {
    wmsm_curve_info info = WMSM_INIT(wmsm_curve_info);
    wmsm_curve_describe(curve, &info, NULL);
    return info;
}

static size_t g1_point_bytes(wmsm_curve curve) { return (size_t)2 * describe(curve).element_bytes; }

static uint8_t *try_allocate(size_t count, size_t size, struct failure *failure) {
    uint8_t *memory = calloc(count, size);
    if (!memory) failure_set(failure, STATUS_SYSTEM, "out of memory");
    return memory;
}

static const char *snarkjs_name(wmsm_curve curve) {
    return curve == WMSM_BN254 ? "bn128" : "bls12381";
}

static bool is_zero(const uint8_t *bytes, size_t size) {
    return bytes[0] == 0 && memcmp(bytes, bytes + 1, size - 1) == 0;
}

static json_t *number_to_json(const uint8_t *bytes, size_t size) {
    uint8_t rest[MAX_NUMBER_BYTES];
    char digits[MAX_DIGITS + 1] = "", *first = digits + MAX_DIGITS;
    memcpy(rest, bytes, size);
    do {
        unsigned remainder = 0;
        for (size_t i = size; i-- > 0; remainder %= 10) {
            remainder = remainder << 8 | rest[i];
            rest[i] = (uint8_t)(remainder / 10);
        }
        *--first = (char)('0' + remainder);
    } while (!is_zero(rest, size));
    return json_string(first);
}

/* The shape of a point of G1 or of G2. */
struct point_shape {
    size_t element_bytes, degree;
};

static struct point_shape shape_of(wmsm_curve curve, size_t degree) {
    return (struct point_shape){describe(curve).element_bytes, degree};
}

static json_t *point_to_json(struct point_shape shape, const uint8_t *point) {
    const size_t size = shape.element_bytes, coordinate_bytes = shape.degree * size;
    uint8_t xyz[3 * 2 * MAX_NUMBER_BYTES] = {0};
    memcpy(xyz, point, 2 * coordinate_bytes);
    xyz[(is_zero(point, 2 * coordinate_bytes) ? 1 : 2) * coordinate_bytes] = 1;
    json_t *json = json_array();
    for (size_t i = 0; i < 3; i++) {
        const uint8_t *at = xyz + i * coordinate_bytes;
        json_t *c0 = number_to_json(at, size);
        json_array_append_new(
            json, shape.degree == 1 ? c0 : json_pack("[oo]", c0, number_to_json(at + size, size)));
    }
    return json;
}

json_t *proof_to_json(wmsm_curve curve, const struct proof_points *proof) {
    return json_pack("{so so so ss ss}",                                  //
                     "pi_a", point_to_json(shape_of(curve, 1), proof->a), //
                     "pi_b", point_to_json(shape_of(curve, 2), proof->b), //
                     "pi_c", point_to_json(shape_of(curve, 1), proof->c), //
                     "protocol", "groth16", "curve", snarkjs_name(curve));
}

json_t *signals_to_json(const uint8_t *signals, uint64_t count) {
    json_t *json = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(json, number_to_json(signals + i * SCALAR_BYTES, SCALAR_BYTES));
    return json;
}

static const char *const g2_members[] = {"vk_beta_2", "vk_gamma_2", "vk_delta_2"};

static json_t *points_to_key_json(const wmsm_groth16_key_info *info, const uint8_t *g1_points,
                                  const uint8_t *g2_points) {
    const size_t g1_bytes = g1_point_bytes(info->curve);
    const struct point_shape g1 = shape_of(info->curve, 1), g2 = shape_of(info->curve, 2);
    json_t *json = json_pack("{ss ss sI so}", "protocol", "groth16",    //
                             "curve", snarkjs_name(info->curve),        //
                             "nPublic", (json_int_t)info->public_count, //
                             "vk_alpha_1", point_to_json(g1, g1_points));
    for (size_t i = 0; i < COUNT_OF(g2_members); i++)
        json_object_set_new(json, g2_members[i], point_to_json(g2, g2_points + i * 2 * g1_bytes));
    json_t *ic = json_array();
    for (size_t i = 0; i <= info->public_count; i++)
        json_array_append_new(ic, point_to_json(g1, g1_points + (i + 1) * g1_bytes));
    json_object_set_new(json, "IC", ic);
    return json;
}

json_t *verifying_key_to_json(const wmsm_groth16_key *key, struct failure *failure) {
    wmsm_groth16_key_info info = WMSM_INIT(wmsm_groth16_key_info);
    wmsm_groth16_verifier *verifier;
    wmsm_error error;
    if (!succeeded(wmsm_groth16_key_describe(key, &info, &error), &error, failure) ||
        !succeeded(wmsm_groth16_verifier_from_key(key, &verifier, &error), &error, failure))
        return NULL;
    uint8_t *g1_points =
        try_allocate((size_t)info.public_count + 2, g1_point_bytes(info.curve), failure);
    uint8_t g2_points[3 * WMSM_MAX_POINT_BYTES];
    json_t *json = NULL;
    if (g1_points &&
        succeeded(wmsm_groth16_verifier_export(verifier, NULL, g1_points, g2_points, &error),
                  &error, failure))
        json = points_to_key_json(&info, g1_points, g2_points);
    free(g1_points);
    wmsm_groth16_verifier_destroy(verifier);
    return json;
}

/* NULL, or what is wrong with it. */
static const char *number_from_json(const json_t *json, uint8_t *bytes, size_t size) {
    char small[32];
    const char *text = json_string_value(json);
    if (json_is_integer(json)) {
        (void)snprintf(small, sizeof small, "%" JSON_INTEGER_FORMAT, json_integer_value(json));
        text = small;
    }
    const enum number_outcome outcome =
        text ? number_to_bytes(text, bytes, size) : NUMBER_MALFORMED;
    if (outcome == NUMBER_MALFORMED)
        return "is not a whole number of 0 or more, in decimal or after 0x";
    return outcome == NUMBER_TOO_LARGE ? "is too large for its field" : NULL;
}

/* The third coordinate may be left out. */
static bool point_from_json(const char *file, const char *name, const json_t *json,
                            struct point_shape shape, uint8_t *point, struct failure *failure) {
    const size_t size = shape.element_bytes, coordinate_bytes = shape.degree * size;
    uint8_t xyz[3 * 2 * MAX_NUMBER_BYTES] = {0}, *z = xyz + 2 * coordinate_bytes;
    if (!json) return fail_input(failure, "%s: has no %s", file, name);
    if (json_array_size(json) != 2 && json_array_size(json) != 3)
        return fail_input(failure, "%s: %s is not a point, [x, y, 1]", file, name);
    z[0] = 1;
    for (size_t i = 0; i < json_array_size(json) * shape.degree; i++) {
        const json_t *coordinate = json_array_get(json, i / shape.degree);
        if (shape.degree == 2 && json_array_size(coordinate) != 2)
            return fail_input(
                failure, "%s: %s is not a point of G2, whose coordinates are [c0, c1]", file, name);
        const char *fault =
            number_from_json(shape.degree == 2 ? json_array_get(coordinate, i % 2) : coordinate,
                             xyz + i * size, size);
        if (fault)
            return fail_input(failure, "%s: %s: %c %s", file, name, "xyz"[i / shape.degree], fault);
    }
    if (z[0] > 1 || !is_zero(z + 1, coordinate_bytes - 1))
        return fail_input(failure, "%s: %s: z is neither 1 nor 0; give the affine point", file,
                          name);
    /* Zeros would pass for infinity in "le". */
    if (z[0] == 1 && is_zero(xyz, 2 * coordinate_bytes))
        return fail_input(failure, "%s: %s: not on the curve", file, name);
    if (z[0] == 0) memset(xyz, 0, sizeof xyz);
    memcpy(point, xyz, 2 * coordinate_bytes);
    return true;
}

static bool member_point(const char *file, const json_t *object, const char *name,
                         struct point_shape shape, uint8_t *point, struct failure *failure) {
    return point_from_json(file, name, json_object_get(object, name), shape, point, failure);
}

/* Leaves `*curve` as it is if the file names none. */
static bool read_heading(const char *file, const json_t *json, const char *what, wmsm_curve *curve,
                         struct failure *failure) {
    static const struct {
        const char *name;
        wmsm_curve curve;
    } curves[] = {{"bn128", WMSM_BN254},        {"bn254", WMSM_BN254},
                  {"altbn128", WMSM_BN254},     {"alt_bn128", WMSM_BN254},
                  {"bls12381", WMSM_BLS12_381}, {"bls12-381", WMSM_BLS12_381},
                  {"bls12_381", WMSM_BLS12_381}};
    if (!json_is_object(json))
        return fail_input(failure,
                          "%s: is not %s, which is a JSON object; check the order of the files",
                          file, what);
    const char *protocol = json_string_value(json_object_get(json, "protocol"));
    if (protocol && strcasecmp(protocol, "groth16") != 0)
        return fail_input(failure, "%s: is for %.40s, not for Groth16", file, protocol);
    const char *name = json_string_value(json_object_get(json, "curve"));
    if (!name) return true;
    for (size_t i = 0; i < COUNT_OF(curves); i++) {
        if (strcasecmp(name, curves[i].name) != 0) continue;
        *curve = curves[i].curve;
        return true;
    }
    return fail_input(failure, "%s: its curve, %.40s, is not bn128 or bls12381", file, name);
}

bool proof_from_json(const char *file, const json_t *json, wmsm_curve curve,
                     struct proof_points *proof, struct failure *failure) {
    wmsm_curve own = curve;
    if (!read_heading(file, json, "a proof", &own, failure)) return false;
    if (own != curve)
        return fail_input(failure, "%s: is on %s, and the key is on %s", file, describe(own).name,
                          describe(curve).name);
    return member_point(file, json, "pi_a", shape_of(curve, 1), proof->a, failure) &&
           member_point(file, json, "pi_b", shape_of(curve, 2), proof->b, failure) &&
           member_point(file, json, "pi_c", shape_of(curve, 1), proof->c, failure);
}

uint8_t *signals_from_json(const char *file, const json_t *json, struct failure *failure) {
    if (!json_is_array(json)) {
        failure_set(failure, STATUS_INPUT,
                    "%s: is not a JSON array of public signals; check the order of the files",
                    file);
        return NULL;
    }
    uint8_t *signals = try_allocate(json_array_size(json) + 1, SCALAR_BYTES, failure);
    for (size_t i = 0; signals && i < json_array_size(json); i++) {
        const char *fault =
            number_from_json(json_array_get(json, i), signals + i * SCALAR_BYTES, SCALAR_BYTES);
        if (!fault) continue;
        failure_set(failure, STATUS_INPUT, "%s: signal %zu %s", file, i, fault);
        free(signals);
        return NULL;
    }
    return signals;
}

static bool read_ic(const char *file, const json_t *json, wmsm_curve curve, uint8_t *points,
                    struct failure *failure) {
    const json_t *ic = json_object_get(json, "IC"), *stated = json_object_get(json, "nPublic");
    const size_t count = json_array_size(ic);
    if (count == 0) return fail_input(failure, "%s: has no points in IC", file);
    uint64_t public_count = count - 1;
    if (stated && (number_from_json(stated, (uint8_t *)&public_count, sizeof public_count) ||
                   public_count != count - 1))
        return fail_input(failure, "%s: nPublic is not %zu, the number of signals that IC is for",
                          file, count - 1);
    for (size_t i = 0; i < count && !failed(failure); i++) {
        char name[32];
        (void)snprintf(name, sizeof name, "IC[%zu]", i);
        point_from_json(file, name, json_array_get(ic, i), shape_of(curve, 1),
                        points + i * g1_point_bytes(curve), failure);
    }
    return !failed(failure);
}

wmsm_groth16_verifier *verifier_from_json(const char *file, const json_t *json, wmsm_curve *curve,
                                          struct failure *failure) {
    uint8_t alpha[WMSM_MAX_POINT_BYTES], in_g2[COUNT_OF(g2_members)][WMSM_MAX_POINT_BYTES];
    *curve = WMSM_BN254; /* the oldest files name no curve, and knew no other */
    if (!read_heading(file, json, "a verification key", curve, failure) ||
        !member_point(file, json, "vk_alpha_1", shape_of(*curve, 1), alpha, failure))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(g2_members); i++)
        if (!member_point(file, json, g2_members[i], shape_of(*curve, 2), in_g2[i], failure))
            return NULL;

    const size_t count = json_array_size(json_object_get(json, "IC"));
    uint8_t *ic = try_allocate(count + 1, g1_point_bytes(*curve), failure);
    const wmsm_groth16_verifying_key points = {.size = sizeof points,
                                               .curve = *curve,
                                               .public_count = count - 1,
                                               .alpha = alpha,
                                               .beta = in_g2[0],
                                               .gamma = in_g2[1],
                                               .delta = in_g2[2],
                                               .ic = ic};
    wmsm_groth16_verifier *verifier = NULL;
    wmsm_error error;
    if (ic && read_ic(file, json, *curve, ic, failure))
        succeeded_with(file, wmsm_groth16_verifier_create(&points, &verifier, &error), &error,
                       failure);
    free(ic);
    return verifier;
}
