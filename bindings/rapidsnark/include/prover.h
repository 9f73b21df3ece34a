/* rapidsnark's prover interface, served by wmsm: Groth16 proofs from a .zkey and a .wtns.
 *
 * A function that returns an int gives one of the statuses below. After a failure `error_msg`, if
 * it is not NULL, holds the cause, cut to `error_msg_maxsize` bytes with its terminator. Any thread
 * may make any call, also with the same prover. */
#ifndef WMSM_RAPIDSNARK_PROVER_H
#define WMSM_RAPIDSNARK_PROVER_H

#ifdef __cplusplus
extern "C" {
#endif

#define PROVER_OK 0
#define PROVER_ERROR 1
#define PROVER_ERROR_SHORT_BUFFER 2
#define PROVER_INVALID_WITNESS_LENGTH 3

/* The size of a buffer that holds any proof. */
void groth16_proof_size(unsigned long long *proof_size);

/* The size of a buffer that holds any public signals of that key. They read its header only. */
int groth16_public_size_for_zkey_buf(const void *zkey_buffer, unsigned long long zkey_size,
                                     unsigned long long *public_size, char *error_msg,
                                     unsigned long long error_msg_maxsize);
int groth16_public_size_for_zkey_file(const char *zkey_file_path, unsigned long long *public_size,
                                      char *error_msg, unsigned long long error_msg_maxsize);

/* A prover keeps its own copy of the key. */
int groth16_prover_create(void **prover_object, const void *zkey_buffer,
                          unsigned long long zkey_size, char *error_msg,
                          unsigned long long error_msg_maxsize);
int groth16_prover_create_zkey_file(void **prover_object, const char *zkey_file_path,
                                    char *error_msg, unsigned long long error_msg_maxsize);
/* Accepts NULL. */
void groth16_prover_destroy(void *prover_object);

/* Writes the proof and the public signals as JSON strings, each with a terminator.
 *
 * `*proof_size` and `*public_size` come in as the sizes of the buffers. After PROVER_OK they are
 * the lengths of the strings. After PROVER_ERROR_SHORT_BUFFER they are sizes with which another
 * call will succeed, and the buffers are untouched. */
int groth16_prover_prove(void *prover_object, const void *wtns_buffer, unsigned long long wtns_size,
                         char *proof_buffer, unsigned long long *proof_size, char *public_buffer,
                         unsigned long long *public_size, char *error_msg,
                         unsigned long long error_msg_maxsize);

/* The same with a prover that lasts for the one call. */
int groth16_prover(const void *zkey_buffer, unsigned long long zkey_size, const void *wtns_buffer,
                   unsigned long long wtns_size, char *proof_buffer, unsigned long long *proof_size,
                   char *public_buffer, unsigned long long *public_size, char *error_msg,
                   unsigned long long error_msg_maxsize);
int groth16_prover_zkey_file(const char *zkey_file_path, const void *wtns_buffer,
                             unsigned long long wtns_size, char *proof_buffer,
                             unsigned long long *proof_size, char *public_buffer,
                             unsigned long long *public_size, char *error_msg,
                             unsigned long long error_msg_maxsize);

#ifdef __cplusplus
}
#endif
#endif
