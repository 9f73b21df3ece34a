/* A test circuit as the files that snarkjs and circom would write for it. */
#ifndef WMSM_GROTH16_TEST_KEY_FILES_H
#define WMSM_GROTH16_TEST_KEY_FILES_H

#include "base/pool.h"
#include "groth16/test_key/circuit.h"

struct file_writer {
    wmsm_writer write;
    void *user;
};

wmsm_status circuit_write_zkey(const struct circuit *circuit, struct pool *pool,
                               struct file_writer writer, struct control *control,
                               wmsm_error *error);
wmsm_status circuit_write_wtns(const struct circuit *circuit, struct file_writer writer,
                               wmsm_error *error);

/* Makes the circuit of a request, which is whole and checked, and writes its files. */
wmsm_status test_files_write(const wmsm_groth16_generate_request *request, struct pool *pool,
                             struct control *control, wmsm_error *error);

#endif
