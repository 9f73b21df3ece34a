#include "groth16/test_key/files.h"

#include <stdlib.h>
#include <string.h>

#include "base/first_failure.h"
#include "curve/fixed_base.h"
#include "curve/pairing/pairing.h"
#include "curve/registry.h"
#include "formats/wtns.h"
#include "formats/zkey.h"
#include "groth16/test_key/setup.h"

enum { BUFFER_BYTES = 4 << 20, CONTRIBUTIONS_SECTION = 10 };

/* Gathers small items into large writes. It remembers a failure, after which it writes nothing. */
struct output {
    struct file_writer writer;
    uint8_t *buffer;
    size_t filled;
    wmsm_status status;
    wmsm_error *error;
};

static void flush(struct output *out) {
    if (out->status == WMSM_OK && out->filled > 0) {
        const wmsm_status status = out->writer.write(out->writer.user, out->buffer, out->filled);
        if (status == WMSM_PENDING)
            out->status = fail(out->error, WMSM_ERROR_ARGUMENT, "a writer may not be pending");
        else if (status != WMSM_OK)
            out->status = fail(out->error, status, "the write function failed");
    }
    out->filled = 0;
}

/* The next `size` bytes of the file, at most BUFFER_BYTES, for the caller to fill. */
static uint8_t *reserve(struct output *out, size_t size) {
    if (size > BUFFER_BYTES - out->filled) flush(out);
    out->filled += size;
    return out->buffer + out->filled - size;
}

static void put(struct output *out, const void *bytes, size_t size) {
    memcpy(reserve(out, size), bytes, size);
}

static void put_u32(struct output *out, uint32_t value) { put(out, &value, sizeof value); }

static void put_section(struct output *out, uint32_t id, uint64_t size) {
    put_u32(out, id);
    put(out, &size, sizeof size);
}

static void put_prime(struct output *out, const natural *prime, uint32_t size) {
    put_u32(out, size);
    put(out, prime->words, size);
}

static wmsm_status output_open(struct output *out, struct file_writer writer, const char *magic,
                               uint32_t version, uint32_t sections, wmsm_error *error) {
    *out = (struct output){.writer = writer, .buffer = malloc(BUFFER_BYTES), .error = error};
    if (!out->buffer) return fail_memory(error);
    put(out, magic, strlen(magic));
    put_u32(out, version);
    put_u32(out, sections);
    return WMSM_OK;
}

static wmsm_status output_close(struct output *out) {
    flush(out);
    free(out->buffer);
    return out->status;
}

wmsm_status circuit_write_wtns(const struct circuit *circuit, struct file_writer writer,
                               wmsm_error *error) {
    struct output out;
    TRY(output_open(&out, writer, "wtns", 2, 2, error));
    put_section(&out, 1, 8 + SCALAR_BYTES);
    put_prime(&out, &circuit->g1->constants()->r, SCALAR_BYTES);
    put_u32(&out, circuit->signal_count);
    put_section(&out, WTNS_VALUES_SECTION, (uint64_t)circuit->signal_count * SCALAR_BYTES);
    for (size_t i = 0; i < circuit->signal_count; i++)
        put(&out, circuit->signals + i * SCALAR_WORDS, SCALAR_BYTES);
    return output_close(&out);
}

struct key_output {
    struct output out;
    const struct circuit *circuit;
    struct logarithms logarithms;
    struct fixed_base g1, g2;
    struct pool *pool;
    struct control *control;
    uint64_t work_done, work; /* in bytes of points */
};

struct point_run {
    const struct fixed_base *base;
    const uint64_t *logarithms;
    size_t count;
    uint8_t *points;
    struct control *control;
    struct first_failure failure;
};

static void point_task(void *argument, size_t task, unsigned worker) {
    struct point_run *run = argument;
    const size_t first = task * FIXED_BASE_BATCH, count = MIN(run->count - first, FIXED_BASE_BATCH);
    uint8_t *points = run->points + first * group_host_point_bytes(run->base->group);
    wmsm_error error;
    (void)worker;
    if (check_cancelled(run->control, &error) != WMSM_OK ||
        fixed_base_multiply(run->base, run->logarithms + first * SCALAR_WORDS, count, points,
                            &error) != WMSM_OK)
        failure_record(&run->failure, task, &error);
}

/* A .zkey holds host points as they are. */
static void put_points(struct key_output *key, const struct fixed_base *base,
                       const uint64_t *logarithms, size_t total) {
    struct output *out = &key->out;
    const size_t bytes = group_host_point_bytes(base->group);
    for (size_t first = 0, count; first < total && out->status == WMSM_OK; first += count) {
        count = MIN(total - first, BUFFER_BYTES / bytes);
        struct point_run run = {base,         logarithms + first * SCALAR_WORDS,
                                count,        reserve(out, count * bytes),
                                key->control, NO_FAILURE};
        if (out->status != WMSM_OK) return;
        pool_run(key->pool, point_task, &run, (size_t)divide_up(count, FIXED_BASE_BATCH));
        out->status = failure_report(&run.failure, out->error);
        key->work_done += count * bytes;
        key->control->progress =
            (unsigned)MIN(key->work_done * PROGRESS_FULL / key->work, PROGRESS_FULL);
    }
}

static void put_query(struct key_output *key, enum zkey_section section, const uint64_t *logarithms,
                      uint32_t count) {
    const struct fixed_base *base = section == ZKEY_B2 ? &key->g2 : &key->g1;
    put_section(&key->out, section, (uint64_t)count * group_host_point_bytes(base->group));
    put_points(key, base, logarithms, count);
}

static void put_header(struct key_output *key) {
    struct output *out = &key->out;
    const struct circuit *circuit = key->circuit;
    const struct group *g1 = circuit->g1;
    put_section(out, 1, 4);
    put_u32(out, ZKEY_GROTH16);
    put_section(out, 2, 20 + g1->element_bytes + SCALAR_BYTES + 9 * group_host_point_bytes(g1));
    put_prime(out, &g1->constants()->p, g1->element_bytes);
    put_prime(out, &g1->constants()->r, SCALAR_BYTES);
    put_u32(out, circuit->signal_count);
    put_u32(out, circuit->public_count);
    put_u32(out, circuit->domain);
    put_points(key, &key->g1, key->logarithms.alpha, 1);
    put_points(key, &key->g1, key->logarithms.beta, 1);
    put_points(key, &key->g2, key->logarithms.beta, 1);
    put_points(key, &key->g2, key->logarithms.gamma, 1);
    put_points(key, &key->g1, key->logarithms.delta, 1);
    put_points(key, &key->g2, key->logarithms.delta, 1);
}

static void put_coefficients(struct output *out, const struct matrix *matrix) {
    put_section(out, ZKEY_COEFFICIENTS, 4 + (uint64_t)matrix->term_count * ZKEY_COEFFICIENT_BYTES);
    put_u32(out, matrix->term_count);
    for (uint32_t row = 0; row < matrix->row_count; row++) {
        for (uint32_t i = matrix->starts[row]; i < matrix->starts[row + 1]; i++) {
            const struct matrix_term term = matrix->terms[i];
            put(out, (uint32_t[]){row % 2, row / 2, term.signal}, 3 * sizeof(uint32_t));
            put(out, matrix->coefficients + (size_t)term.coefficient * SCALAR_WORDS, SCALAR_BYTES);
        }
    }
}

/* The warning takes the place of the circuit's hash, and no contribution follows. */
static void put_contributions(struct output *out) {
    static const char warning[64] = "UNSAFE test key of wmsm: its trapdoor is public";
    put_section(out, CONTRIBUTIONS_SECTION, sizeof warning + 4);
    put(out, warning, sizeof warning);
    put_u32(out, 0);
}

/* A table of width w costs 2^(w - 1) additions a window, against one for each point. */
static wmsm_status create_table(struct fixed_base *base, struct pool *pool, wmsm_curve curve,
                                uint64_t points, wmsm_error *error) {
    const struct group *group = group_find(curve);
    uint64_t generator[MAX_POINT_WORDS];
    group_generator(group, generator);
    return fixed_base_create(base, pool, group, generator, MIN(MAX(bit_length(points), 7) - 3, 15),
                             error);
}

static wmsm_status write_key(struct key_output *key, struct file_writer writer, wmsm_error *error) {
    const struct circuit *circuit = key->circuit;
    const struct logarithms *logarithms = &key->logarithms;
    const struct pairing *pairing = pairing_find(circuit->g1->id);
    const uint32_t signals = circuit->signal_count, known = circuit->public_count + 1;
    key->work = (5 * (uint64_t)signals + circuit->domain) * group_host_point_bytes(circuit->g1);
    TRY(logarithms_create(&key->logarithms, circuit, key->pool, key->control, error));
    TRY(create_table(&key->g1, key->pool, pairing->g1, 4 * (uint64_t)signals, error));
    TRY(create_table(&key->g2, key->pool, pairing->g2, signals, error));

    TRY(output_open(&key->out, writer, "zkey", 1, CONTRIBUTIONS_SECTION, error));
    put_header(key);
    put_query(key, ZKEY_IC, logarithms->c, known);
    put_coefficients(&key->out, &circuit->ab);
    put_query(key, ZKEY_A, logarithms->a, signals);
    put_query(key, ZKEY_B1, logarithms->b, signals);
    put_query(key, ZKEY_B2, logarithms->b, signals);
    put_query(key, ZKEY_C, logarithms->c + (size_t)known * SCALAR_WORDS, signals - known);
    put_query(key, ZKEY_H, logarithms->h, circuit->domain);
    put_contributions(&key->out);
    return output_close(&key->out);
}

wmsm_status circuit_write_zkey(const struct circuit *circuit, struct pool *pool,
                               struct file_writer writer, struct control *control,
                               wmsm_error *error) {
    struct key_output key = {.circuit = circuit, .pool = pool, .control = control};
    const wmsm_status status = write_key(&key, writer, error);
    logarithms_release(&key.logarithms);
    fixed_base_release(&key.g1);
    fixed_base_release(&key.g2);
    return status;
}

wmsm_status test_files_write(const wmsm_groth16_generate_request *request, struct pool *pool,
                             struct control *control, wmsm_error *error) {
    const struct file_writer zkey = {request->write_zkey, request->zkey_user};
    const struct file_writer wtns = {request->write_wtns, request->wtns_user};
    struct circuit circuit;
    wmsm_status status =
        circuit_create(&circuit, group_find(request->curve), (uint32_t)request->constraint_count,
                       request->witness, control, error);
    if (status == WMSM_OK && wtns.write) status = circuit_write_wtns(&circuit, wtns, error);
    if (status == WMSM_OK && zkey.write)
        status = circuit_write_zkey(&circuit, pool, zkey, control, error);
    circuit_release(&circuit);
    return status;
}
