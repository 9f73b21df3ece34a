/* What a path stands for, once its links are followed. */
#ifndef WMSM_CLI_PATHS_H
#define WMSM_CLI_PATHS_H

#include <limits.h>
#include <stdbool.h>
#include <sys/stat.h>

struct place {
    int descriptor;      /* N for /dev/fd/N and its aliases, such as /dev/stdout; otherwise -1 */
    char path[PATH_MAX]; /* absolute and free of links; the file itself need not exist */
};

/* False, with errno set, if a folder on the way is missing or the links form a circle. */
bool path_resolve(const char *path, struct place *place);

static inline bool same_file(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

#endif
