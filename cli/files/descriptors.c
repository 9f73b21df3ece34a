#include "files/descriptors.h"

#include <errno.h>
#include <poll.h>
#include <stdint.h>
#include <unistd.h>

bool worth_retrying(int cause) { return cause == EAGAIN || cause == EINTR; }

/* After a failed call: false, with errno set, if the failure is final. */
static bool wait_to_retry(int descriptor, short event) {
    return worth_retrying(errno) &&
           (poll(&(struct pollfd){descriptor, event, 0}, 1, -1) >= 0 || worth_retrying(errno));
}

bool input_arrives(int descriptor, int wait_ms) {
    for (;;) {
        const int ready = poll(&(struct pollfd){descriptor, POLLIN, 0}, 1, wait_ms);
        if (ready >= 0 || !worth_retrying(errno)) return ready != 0;
    }
}

ssize_t read_some(int descriptor, void *out, size_t size) {
    for (;;) {
        const ssize_t got = read(descriptor, out, size);
        if (got >= 0 || !wait_to_retry(descriptor, POLLIN)) return got;
    }
}

bool write_all(int descriptor, const void *bytes, size_t size) {
    for (const uint8_t *rest = bytes; size > 0;) {
        const ssize_t written = write(descriptor, rest, size);
        if (written >= 0) {
            rest += written;
            size -= (size_t)written;
        } else if (!wait_to_retry(descriptor, POLLOUT)) {
            return false;
        }
    }
    return true;
}
