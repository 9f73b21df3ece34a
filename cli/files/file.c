#include "files/file.h"

#include "base/system.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static bool write_all(int descriptor, const uint8_t *bytes, size_t size) {
    while (size > 0) {
        ssize_t written = write(descriptor, bytes, size);
        if (written < 0) return false;
        bytes += written;
        size -= (size_t)written;
    }
    return true;
}

static bool map(int descriptor, off_t size, struct file *file, struct failure *failure) {
    if (size == 0) return true;
    if ((uint64_t)size > SIZE_MAX)
        return fail_system(failure, "%s: too large for this machine's addresses", file->name);
    void *bytes = mmap(NULL, (size_t)size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (bytes == MAP_FAILED)
        return fail_system(failure, "%s: cannot map it: %s", file->name, strerror(errno));
    file->bytes = bytes;
    file->size = (size_t)size;
    return true;
}

static bool map_copy(int descriptor, struct file *file, struct failure *failure) {
    FILE *copy = tmpfile();
    if (!copy)
        return fail_system(failure, "%s: no temporary file: %s", file->name, strerror(errno));
    uint8_t block[1 << 16];
    off_t size = 0;
    ssize_t got;
    while ((got = read(descriptor, block, sizeof block)) > 0 &&
           write_all(fileno(copy), block, (size_t)got))
        size += got;
    bool mapped = got == 0 ? map(fileno(copy), size, file, failure)
                           : fail_system(failure, "%s: cannot copy it to a temporary file: %s",
                                         file->name, strerror(errno));
    (void)fclose(copy);
    return mapped;
}

bool file_map(const char *path, struct file *file, struct failure *failure) {
    bool standard_input = strcmp(path, "-") == 0;
    *file = (struct file){standard_input ? "standard input" : path, (const uint8_t *)"", 0};
    int descriptor = standard_input ? STDIN_FILENO : open(path, O_RDONLY);
    if (descriptor < 0) return fail_input(failure, "%s: %s", path, strerror(errno));

    struct stat about;
    bool mapped;
    if (fstat(descriptor, &about) != 0) {
        mapped = fail_system(failure, "%s: %s", file->name, strerror(errno));
    } else if (S_ISREG(about.st_mode)) {
        mapped = map(descriptor, about.st_size, file, failure);
    } else if (S_ISFIFO(about.st_mode) || S_ISSOCK(about.st_mode) || standard_input) {
        mapped = map_copy(descriptor, file, failure);
    } else {
        mapped = fail_input(failure, "%s: is a %s, not a file or a pipe", file->name,
                            S_ISDIR(about.st_mode) ? "directory" : "device");
    }
    if (!standard_input) close(descriptor);
    return mapped;
}

void file_unmap(struct file *file) {
    if (file->size) munmap((void *)file->bytes, file->size);
    *file = (struct file){0};
}

static bool fail_to_write(const struct draft *draft, struct failure *failure) {
    return fail_system(failure, "%s: cannot write it: %s", draft->path, strerror(errno));
}

bool draft_open(struct draft *draft, const char *path, struct failure *failure) {
    *draft = (struct draft){.path = path};
    if (strcmp(path, "-") == 0)
        return fail_input(failure, "-: standard output is for the printed result; name a file");
    struct stat about;
    if (stat(path, &about) == 0 && !S_ISREG(about.st_mode)) {
        /* A pipe or a device must be written to, not replaced. */
        draft->descriptor = open(path, O_WRONLY);
    } else {
        draft->target = realpath(path, NULL);
        if (draft->target) path = draft->target;
        size_t size = strlen(path) + 32;
        draft->temporary = allocate(size, 1);
        (void)snprintf(draft->temporary, size, "%s.%ld.part", path, (long)getpid());
        draft->descriptor = open(draft->temporary, O_WRONLY | O_CREAT | O_EXCL, 0666);
    }
    if (draft->descriptor >= 0) return true;
    fail_to_write(draft, failure);
    free(draft->temporary);
    free(draft->target);
    return false;
}

bool draft_write(struct draft *draft, const void *bytes, size_t size, struct failure *failure) {
    return write_all(draft->descriptor, bytes, size) || fail_to_write(draft, failure);
}

bool draft_close(struct draft *draft, struct failure *failure) {
    if (close(draft->descriptor) != 0) fail_to_write(draft, failure);
    if (draft->temporary) {
        if (!failed(failure) &&
            rename(draft->temporary, draft->target ? draft->target : draft->path) != 0)
            fail_to_write(draft, failure);
        if (failed(failure)) unlink(draft->temporary);
        free(draft->temporary);
        free(draft->target);
    }
    return !failed(failure);
}
