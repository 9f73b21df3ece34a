#include "files/file.h"

#include "files/descriptors.h"
#include "files/paths.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* No command reads half as many different files. */
#define MAX_INPUTS 16

static struct input {
    struct stat about;
    int descriptor; /* that the user named, or -1 */
    char name[256];
} inputs[MAX_INPUTS];
static size_t input_count;

static const struct input *find_input(const struct stat *about) {
    for (size_t i = 0; i < input_count; i++)
        if (same_file(&inputs[i].about, about)) return &inputs[i];
    return NULL;
}

const char *file_input_name(const struct stat *about) {
    const struct input *input = find_input(about);
    return input ? input->name : NULL;
}

static bool record_input(const struct file *file, const struct stat *about, int named_descriptor,
                         struct failure *failure) {
    const struct input *earlier = find_input(about);
    if (earlier && file->is_stream &&
        (!S_ISREG(about->st_mode) || earlier->descriptor == named_descriptor))
        return fail_input(failure, "%s: is given for two inputs, but can be read only once",
                          file->name);
    if (earlier || input_count == MAX_INPUTS) return true;
    struct input *input = &inputs[input_count++];
    *input = (struct input){*about, named_descriptor, ""};
    (void)snprintf(input->name, sizeof input->name, "%s", file->name);
    return true;
}

static bool map(int descriptor, off_t start, off_t end, struct file *file,
                struct failure *failure) {
    if (start >= end) return true;
    if ((uint64_t)end > SIZE_MAX)
        return fail_system(failure, "%s: too large for this machine's addresses", file->name);
    const uint8_t *bytes = mmap(NULL, (size_t)end, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (bytes == MAP_FAILED)
        return fail_system(failure, "%s: cannot map it: %s", file->name, strerror(errno));
    file->passed = (size_t)start;
    file->bytes = bytes + start;
    file->size = (size_t)(end - start);
    return true;
}

/* Leaves the descriptor at the end, as reading it would. */
static bool map_rest(int descriptor, struct file *file, struct failure *failure) {
    off_t start = lseek(descriptor, 0, SEEK_CUR), end = lseek(descriptor, 0, SEEK_END);
    if (start < 0 || end < 0) return fail_system(failure, "%s: %s", file->name, strerror(errno));
    return map(descriptor, start, end, file, failure);
}

const char *temporary_folder(void) {
    const char *folder = getenv("TMPDIR");
    return folder && *folder ? folder : "/tmp";
}

int temporary_open(void) {
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/wmsm-XXXXXX", temporary_folder());
    int descriptor = mkstemp(path);
    if (descriptor >= 0) unlink(path);
    return descriptor;
}

static bool fail_to_copy(const struct file *file, struct failure *failure) {
    return fail_system(failure,
                       "%s: cannot copy it to a temporary file in %s (TMPDIR names the folder): %s",
                       file->name, temporary_folder(), strerror(errno));
}

static bool map_copy(int descriptor, struct file *file, struct failure *failure) {
    int copy = temporary_open();
    if (copy < 0) return fail_to_copy(file, failure);
    if (file->awaits_writer) input_arrives(descriptor, -1);
    uint8_t block[1 << 16];
    off_t size = 0;
    ssize_t got;
    while ((got = read_some(descriptor, block, sizeof block)) > 0 &&
           write_all(copy, block, (size_t)got))
        size += got;
    if (got < 0)
        failure_set(failure, STATUS_SYSTEM, "%s: cannot read it: %s", file->name, strerror(errno));
    if (got > 0) fail_to_copy(file, failure);
    bool mapped = got == 0 && map(copy, 0, size, file, failure);
    close(copy);
    return mapped;
}

static bool check_descriptor(int descriptor, bool named, struct file *file,
                             struct failure *failure) {
    struct stat about;
    if (fstat(descriptor, &about) != 0)
        return fail_input(failure, "%s: %s", file->name, strerror(errno));
    file->is_stream = named || S_ISFIFO(about.st_mode) || S_ISSOCK(about.st_mode);
    file->awaits_writer = !named && S_ISFIFO(about.st_mode);
    if (S_ISDIR(about.st_mode) || !(S_ISREG(about.st_mode) || file->is_stream))
        return fail_input(failure, "%s: is a %s, not a file or a pipe", file->name,
                          S_ISDIR(about.st_mode) ? "directory" : "device");
    return record_input(file, &about, named ? descriptor : -1, failure);
}

static int open_without_waiting(const char *path) {
    int descriptor = open(path, O_RDONLY | O_NONBLOCK);
    if (descriptor >= 0) (void)fcntl(descriptor, F_SETFL, 0); /* reads do wait */
    return descriptor;
}

int file_open(const char *path, struct file *file, struct failure *failure) {
    bool standard_input = strcmp(path, "-") == 0;
    *file = (struct file){standard_input ? "standard input" : path, .bytes = (const uint8_t *)""};
    struct place place = {.descriptor = STDIN_FILENO};
    bool named = standard_input || (path_resolve(path, &place) && place.descriptor >= 0);
    int descriptor = named ? dup(place.descriptor) : open_without_waiting(path);
    if (descriptor < 0) {
        failure_set(failure, STATUS_INPUT, "%s: %s", file->name, strerror(errno));
    } else if (!check_descriptor(named ? place.descriptor : descriptor, named, file, failure)) {
        close(descriptor);
        return -1;
    }
    return descriptor;
}

bool file_map_opened(int descriptor, struct file *file, struct failure *failure) {
    struct stat about;
    bool regular = fstat(descriptor, &about) == 0 && S_ISREG(about.st_mode);
    return (regular ? map_rest : map_copy)(descriptor, file, failure);
}

bool file_map(const char *path, struct file *file, struct failure *failure) {
    int descriptor = file_open(path, file, failure);
    if (descriptor < 0) return false;
    bool mapped = file_map_opened(descriptor, file, failure);
    close(descriptor);
    return mapped;
}

void file_unmap(struct file *file) {
    if (file->size) munmap((void *)(file->bytes - file->passed), file->passed + file->size);
    *file = (struct file){0};
}
