/* A Groth16 proof from the files of snarkjs, and its verification.
 *
 *     cc prove.c $(pkg-config --cflags --libs wmsm) -o prove
 *     wmsm generate --log-n 12 --key test.zkey --witness test.wtns
 *     ./prove test.zkey test.wtns */
#include <stdio.h>
#include <stdlib.h>

#include <wmsm/groth16.h>

/* The library asks for a piece at a time, so a key of any size is never in memory twice. */
static wmsm_status read_file(void *file, uint64_t offset, size_t count, void *out, size_t *copied) {
    if (fseek(file, (long)offset, SEEK_SET) != 0) return WMSM_ERROR_READ;
    *copied = fread(out, 1, count, file);
    return ferror(file) ? WMSM_ERROR_READ : WMSM_OK;
}

static wmsm_source source_of(FILE *file) {
    wmsm_source source = WMSM_INIT(wmsm_source);
    source.length = WMSM_UNKNOWN_LENGTH;
    source.read = read_file;
    source.user = file;
    return source;
}

/* What the receiver of a proof does. It would get its verifier from wmsm_groth16_verifier_create.
 */
static wmsm_status verify(wmsm_context *context, const wmsm_groth16_prove_request *proof,
                          uint64_t public_count, wmsm_error *error) {
    wmsm_groth16_verifier *verifier = NULL;
    wmsm_status status = wmsm_groth16_verifier_from_key(proof->key, &verifier, error);
    if (status != WMSM_OK) return status;

    wmsm_groth16_verify_request request = WMSM_INIT(wmsm_groth16_verify_request);
    request.verifier = verifier;
    request.public_count = public_count;
    request.public_signals = proof->public_signals;
    request.a = proof->a;
    request.b = proof->b;
    request.c = proof->c;
    status = wmsm_groth16_verify(context, &request, error);
    wmsm_groth16_verifier_destroy(verifier);
    return status;
}

/* A prover loads its key once, and does this for each witness. */
static wmsm_status prove(wmsm_context *context, wmsm_groth16_key *key, const wmsm_source *wtns,
                         wmsm_error *error) {
    wmsm_groth16_key_info info = WMSM_INIT(wmsm_groth16_key_info);
    wmsm_status status = wmsm_groth16_key_describe(key, &info, error);
    if (status != WMSM_OK) return status;

    uint8_t a[WMSM_MAX_POINT_BYTES], b[WMSM_MAX_POINT_BYTES], c[WMSM_MAX_POINT_BYTES];
    wmsm_groth16_prove_request request = WMSM_INIT(wmsm_groth16_prove_request);
    request.key = key;
    request.wtns = wtns;
    request.a = a;
    request.b = b;
    request.c = c;
    request.public_signals = calloc((size_t)info.public_count, 32);
    wmsm_report report = WMSM_INIT(wmsm_report);
    status = wmsm_groth16_prove(context, &request, &report, error);
    if (status == WMSM_OK) status = verify(context, &request, info.public_count, error);
    if (status == WMSM_OK)
        printf("verified: a proof over %lu signals, in %.1f ms on %s\n",
               (unsigned long)info.signal_count, report.ms,
               report.device == WMSM_DEVICE_GPU ? report.adapter : "the CPU");
    free(request.public_signals);
    return status;
}

static wmsm_status run(FILE *zkey_file, FILE *wtns_file, wmsm_error *error) {
    const wmsm_source zkey = source_of(zkey_file), wtns = source_of(wtns_file);
    wmsm_groth16_key_request request = WMSM_INIT(wmsm_groth16_key_request);
    request.zkey = &zkey;
    wmsm_context *context = NULL;
    wmsm_groth16_key *key = NULL;
    wmsm_status status = wmsm_context_create(NULL, &context, error);
    if (status == WMSM_OK) status = wmsm_groth16_key_load(context, &request, &key, error);
    if (status == WMSM_OK) status = prove(context, key, &wtns, error);
    wmsm_groth16_key_destroy(key);
    wmsm_context_destroy(context);
    return status;
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fputs("usage: prove KEY.zkey WITNESS.wtns\n", stderr);
        return 2;
    }
    FILE *zkey = fopen(argv[1], "rb"), *wtns = zkey ? fopen(argv[2], "rb") : NULL;
    if (!wtns) perror(argv[zkey ? 2 : 1]);
    wmsm_error error;
    const int failed = !wtns || run(zkey, wtns, &error) != WMSM_OK;
    if (failed && wtns) fprintf(stderr, "prove: %s\n", error.message);
    if (zkey) fclose(zkey);
    if (wtns) fclose(wtns);
    return failed;
}
