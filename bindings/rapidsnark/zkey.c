#include "zkey.h"

#include "shared.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool zkey_input_from_bytes(struct zkey_input *input, const void *zkey_buffer,
                           unsigned long long size, struct failure *failure) {
    *input = (struct zkey_input){.name = "the key", .source = WMSM_INIT(wmsm_source)};
    input->source.bytes = zkey_buffer;
    input->source.length = size;
    return GIVEN(zkey_buffer, failure);
}

static wmsm_status read_piece(void *user, uint64_t offset, size_t count, void *out,
                              size_t *copied) {
    const struct zkey_input *input = user;
    ssize_t got;
    do got = pread(input->descriptor, out, count, (off_t)offset);
    while (got < 0 && errno == EINTR);
    if (got < 0) return WMSM_ERROR_READ;
    *copied = (size_t)got;
    return WMSM_OK;
}

bool zkey_input_open(struct zkey_input *input, const char *zkey_file_path,
                     struct failure *failure) {
    if (!GIVEN(zkey_file_path, failure)) return false;
    /* Without O_NONBLOCK, opening a pipe would wait for its writer. */
    const int descriptor = open(zkey_file_path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0) return fail_input(failure, "%s: %s", zkey_file_path, strerror(errno));
    struct stat about;
    if (fstat(descriptor, &about) != 0 || !S_ISREG(about.st_mode)) {
        close(descriptor);
        return fail_input(failure, "%s: is not a regular file", zkey_file_path);
    }
    *input = (struct zkey_input){zkey_file_path, WMSM_INIT(wmsm_source), descriptor};
    input->source.length = (uint64_t)about.st_size;
    input->source.read = read_piece;
    input->source.user = input;
    return true;
}

void zkey_input_close(struct zkey_input *input) { close(input->descriptor); }
