#include "groth16/json.h"
#include "shared.h"
#include "zkey.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* A scalar has at most 78 digits, and an element of BLS12-381's base field 115. A proof is eight of
 * those, and under 128 bytes of punctuation and names. */
enum { SIGNAL_BYTES = 32, SIGNAL_TEXT_BYTES = 82, PROOF_TEXT_BYTES = 8 * 115 + 128 };

enum { ZKEY_SECTION_IC = 3, WTNS_SECTION_VALUES = 2 };

static unsigned long long public_text_bytes(uint64_t count) {
    return count * SIGNAL_TEXT_BYTES + 4;
}

struct rapidsnark_prover {
    wmsm_context *context;
    wmsm_groth16_key *key;
    wmsm_groth16_key_info info;
};

static int conclude(const struct failure *failure, char *message, unsigned long long size) {
    copy_message(failure, message, size);
    return failed(failure) ? PROVER_ERROR : PROVER_OK;
}

/* Sizes */

void groth16_proof_size(unsigned long long *proof_size) {
    if (proof_size) *proof_size = PROOF_TEXT_BYTES;
}

/* Reads the headers of a file, and describes its section with that number. */
static bool find_section(const char *name, const wmsm_source *source, wmsm_format format,
                         uint32_t id, wmsm_section *section, struct failure *failure) {
    wmsm_file *file = NULL;
    wmsm_file_info info = WMSM_INIT(wmsm_file_info);
    wmsm_error error;
    wmsm_status status = wmsm_file_open(source, format, 0, &file, &error);
    if (status == WMSM_OK) status = wmsm_file_describe(file, &info, &error);
    *section = WMSM_INIT(wmsm_section);
    for (uint32_t i = 0; status == WMSM_OK && section->id != id && i < info.section_count; i++)
        status = wmsm_file_section(file, i, section, &error);
    wmsm_file_destroy(file);
    if (!succeeded_with(name, status, &error, failure)) return false;
    return section->id == id ||
           fail_input(failure, "%s: is a %s, not for Groth16", name, info.description);
}

static void measure(const struct zkey_input *zkey, unsigned long long *public_size,
                    struct failure *failure) {
    wmsm_section ic; /* a point for the constant 1, and one for each public signal */
    if (GIVEN(public_size, failure) &&
        find_section(zkey->name, &zkey->source, WMSM_FORMAT_ZKEY, ZKEY_SECTION_IC, &ic, failure))
        *public_size = public_text_bytes(ic.count - 1);
}

int groth16_public_size_for_zkey_buf(const void *zkey_buffer, unsigned long long zkey_size,
                                     unsigned long long *public_size, char *error_msg,
                                     unsigned long long error_msg_maxsize) {
    struct failure failure = {0};
    struct zkey_input zkey;
    if (zkey_input_from_bytes(&zkey, zkey_buffer, zkey_size, &failure))
        measure(&zkey, public_size, &failure);
    return conclude(&failure, error_msg, error_msg_maxsize);
}

int groth16_public_size_for_zkey_file(const char *zkey_file_path, unsigned long long *public_size,
                                      char *error_msg, unsigned long long error_msg_maxsize) {
    struct failure failure = {0};
    struct zkey_input zkey;
    if (zkey_input_open(&zkey, zkey_file_path, &failure)) {
        measure(&zkey, public_size, &failure);
        zkey_input_close(&zkey);
    }
    return conclude(&failure, error_msg, error_msg_maxsize);
}

/* Provers */

static void create(const struct zkey_input *zkey, void **prover_object, struct failure *failure) {
    struct rapidsnark_prover loaded = {shared_context(failure), NULL,
                                       WMSM_INIT(wmsm_groth16_key_info)};
    const wmsm_groth16_key_request request = {.size = sizeof request, .zkey = &zkey->source};
    wmsm_error error;
    if (!loaded.context || !GIVEN(prover_object, failure) ||
        !succeeded_with(zkey->name,
                        wmsm_groth16_key_load(loaded.context, &request, &loaded.key, &error),
                        &error, failure))
        return;

    succeeded(wmsm_groth16_key_describe(loaded.key, &loaded.info, &error), &error, failure);
    struct rapidsnark_prover *prover = failed(failure) ? NULL : malloc(sizeof *prover);
    if (prover) {
        *prover = loaded;
        *prover_object = prover;
    } else {
        failure_set(failure, STATUS_SYSTEM, "out of memory");
        wmsm_groth16_key_destroy(loaded.key);
    }
}

int groth16_prover_create(void **prover_object, const void *zkey_buffer,
                          unsigned long long zkey_size, char *error_msg,
                          unsigned long long error_msg_maxsize) {
    struct failure failure = {0};
    struct zkey_input zkey;
    if (zkey_input_from_bytes(&zkey, zkey_buffer, zkey_size, &failure))
        create(&zkey, prover_object, &failure);
    return conclude(&failure, error_msg, error_msg_maxsize);
}

int groth16_prover_create_zkey_file(void **prover_object, const char *zkey_file_path,
                                    char *error_msg, unsigned long long error_msg_maxsize) {
    struct failure failure = {0};
    struct zkey_input zkey;
    if (zkey_input_open(&zkey, zkey_file_path, &failure)) {
        create(&zkey, prover_object, &failure);
        zkey_input_close(&zkey);
    }
    return conclude(&failure, error_msg, error_msg_maxsize);
}

void groth16_prover_destroy(void *prover_object) {
    struct rapidsnark_prover *prover = prover_object;
    if (prover) wmsm_groth16_key_destroy(prover->key);
    free(prover);
}

/* Proofs */

/* The caller's buffer, and the text that is meant for it. */
struct output_buffer {
    char *buffer;
    unsigned long long *size;
    char *text;
};

static char *to_text(json_t *json) {
    char *text = json_dumps(json, JSON_COMPACT);
    json_decref(json);
    return text;
}

static int prove(const struct rapidsnark_prover *prover, const wmsm_source *wtns,
                 struct output_buffer *proof, struct output_buffer *public,
                 struct failure *failure) {
    wmsm_section witness;
    if (!find_section("the witness", wtns, WMSM_FORMAT_WTNS, WTNS_SECTION_VALUES, &witness,
                      failure))
        return PROVER_ERROR;
    if (witness.count != prover->info.signal_count) {
        failure_set(failure, STATUS_INPUT,
                    "the witness has %" PRIu64 " signals, and the key %" PRIu64, witness.count,
                    prover->info.signal_count);
        return PROVER_INVALID_WITNESS_LENGTH;
    }

    struct proof_points points;
    wmsm_error error;
    uint8_t *signals = calloc((size_t)prover->info.public_count + 1, SIGNAL_BYTES);
    const wmsm_groth16_prove_request request = {.size = sizeof request,
                                                .key = prover->key,
                                                .wtns = wtns,
                                                .a = points.a,
                                                .b = points.b,
                                                .c = points.c,
                                                .public_signals = signals};
    if (signals &&
        succeeded(wmsm_groth16_prove(prover->context, &request, NULL, &error), &error, failure)) {
        proof->text = to_text(proof_to_json(prover->info.curve, &points));
        public->text = to_text(signals_to_json(signals, prover->info.public_count));
    }
    free(signals);
    if (proof->text && public->text) return PROVER_OK;
    failure_set(failure, STATUS_SYSTEM, "out of memory");
    return PROVER_ERROR;
}

static int deliver(struct output_buffer proof, struct output_buffer public,
                   struct failure *failure) {
    const size_t proof_length = strlen(proof.text), public_length = strlen(public.text);
    if (*proof.size <= proof_length || *public.size <= public_length) {
        failure_set(
            failure, STATUS_INPUT,
            "the proof needs %d bytes and has %llu; the public signals need %zu and have %llu",
            PROOF_TEXT_BYTES, *proof.size, public_length + 1, *public.size);
        *proof.size = PROOF_TEXT_BYTES; /* the next proof is another, and may have more digits */
        *public.size = public_length + 1;
        return PROVER_ERROR_SHORT_BUFFER;
    }
    memcpy(proof.buffer, proof.text, proof_length + 1);
    memcpy(public.buffer, public.text, public_length + 1);
    *proof.size = proof_length;
    *public.size = public_length;
    return PROVER_OK;
}

// NOLINTBEGIN(readability-non-const-parameter): they are written through struct output_buffer
int groth16_prover_prove(void *prover_object, const void *wtns_buffer, unsigned long long wtns_size,
                         char *proof_buffer, unsigned long long *proof_size, char *public_buffer,
                         unsigned long long *public_size, char *error_msg,
                         unsigned long long error_msg_maxsize) {
    // NOLINTEND(readability-non-const-parameter)
    struct failure failure = {0};
    if (!(GIVEN(prover_object, &failure) && GIVEN(wtns_buffer, &failure) &&
          GIVEN(proof_buffer, &failure) && GIVEN(proof_size, &failure) &&
          GIVEN(public_buffer, &failure) && GIVEN(public_size, &failure)))
        return conclude(&failure, error_msg, error_msg_maxsize);

    const wmsm_source wtns = {.size = sizeof wtns, .length = wtns_size, .bytes = wtns_buffer};
    struct output_buffer proof = {proof_buffer, proof_size, NULL},
                         public = {public_buffer, public_size, NULL};
    int status = prove(prover_object, &wtns, &proof, &public, &failure);
    if (status == PROVER_OK) status = deliver(proof, public, &failure);
    free(proof.text);
    free(public.text);
    copy_message(&failure, error_msg, error_msg_maxsize);
    return status;
}

int groth16_prover(const void *zkey_buffer, unsigned long long zkey_size, const void *wtns_buffer,
                   unsigned long long wtns_size, char *proof_buffer, unsigned long long *proof_size,
                   char *public_buffer, unsigned long long *public_size, char *error_msg,
                   unsigned long long error_msg_maxsize) {
    void *prover = NULL;
    int status =
        groth16_prover_create(&prover, zkey_buffer, zkey_size, error_msg, error_msg_maxsize);
    if (status == PROVER_OK)
        status = groth16_prover_prove(prover, wtns_buffer, wtns_size, proof_buffer, proof_size,
                                      public_buffer, public_size, error_msg, error_msg_maxsize);
    groth16_prover_destroy(prover);
    return status;
}

int groth16_prover_zkey_file(const char *zkey_file_path, const void *wtns_buffer,
                             unsigned long long wtns_size, char *proof_buffer,
                             unsigned long long *proof_size, char *public_buffer,
                             unsigned long long *public_size, char *error_msg,
                             unsigned long long error_msg_maxsize) {
    void *prover = NULL;
    int status =
        groth16_prover_create_zkey_file(&prover, zkey_file_path, error_msg, error_msg_maxsize);
    if (status == PROVER_OK)
        status = groth16_prover_prove(prover, wtns_buffer, wtns_size, proof_buffer, proof_size,
                                      public_buffer, public_size, error_msg, error_msg_maxsize);
    groth16_prover_destroy(prover);
    return status;
}
