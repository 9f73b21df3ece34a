#include "files/paths.h"

#include <errno.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MAX_LINKS 40

static bool join(char out[PATH_MAX], const char *folder, const char *name) {
    const char *slash = !*folder || strcmp(folder, "/") == 0 ? "" : "/";
    if (snprintf(out, PATH_MAX, "%s%s%s", folder, slash, name) < PATH_MAX) return true;
    errno = ENAMETOOLONG;
    return false;
}

static int descriptor_named(const char *folder, const char *name) {
    char descriptors[PATH_MAX], *end;
    long number = strtol(name, &end, 10);
    bool named = end > name && !*end && number >= 0 && number <= INT_MAX &&
                 realpath("/dev/fd", descriptors) && strcmp(folder, descriptors) == 0;
    return named ? (int)number : -1;
}

/* realpath alone would not do: it fails on a file that has yet to be made, and on Linux it looks
 * through /dev/stdout at the file behind it. */
bool path_resolve(const char *path, struct place *place) {
    char next[PATH_MAX], folder[PATH_MAX], scratch[PATH_MAX];
    if (!join(next, "", path)) return false;
    for (int links = 0; links < MAX_LINKS; links++) {
        const char *slash = strrchr(next, '/'), *name = slash ? slash + 1 : next;
        if (!join(scratch, "", next) || !realpath(dirname(scratch), folder) ||
            !join(place->path, folder, name))
            return false;
        place->descriptor = descriptor_named(folder, name);
        ssize_t length = place->descriptor < 0 ? readlink(place->path, scratch, PATH_MAX - 1) : -1;
        if (length < 0) return true;
        scratch[length] = '\0';
        if (!join(next, *scratch == '/' ? "" : folder, scratch)) return false;
    }
    errno = ELOOP;
    return false;
}
