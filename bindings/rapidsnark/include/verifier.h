/* rapidsnark's verifier interface, served by wmsm. */
#ifndef WMSM_RAPIDSNARK_VERIFIER_H
#define WMSM_RAPIDSNARK_VERIFIER_H

#ifdef __cplusplus
extern "C" {
#endif

#define VERIFIER_VALID_PROOF 0
#define VERIFIER_INVALID_PROOF 1
#define VERIFIER_ERROR 2

/* Takes the texts of snarkjs's proof.json, public.json and verification_key.json. A point off its
 * curve or outside the subgroup, or a signal of r or more, makes the proof invalid. Unless it is
 * valid, `error_msg` is filled as <prover.h> says. */
int groth16_verify(const char *proof, const char *inputs, const char *verification_key,
                   char *error_msg, unsigned long error_msg_maxsize);

#ifdef __cplusplus
}
#endif
#endif
