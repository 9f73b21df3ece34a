#include "files/drafts.h"

#include "base/cleanup.h"
#include "files/descriptors.h"
#include "files/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

_Static_assert(MAX_DRAFTS <= MAX_UNFINISHED_FILES, "a signal must find every temporary file");

static bool fail_to_write(const char *name, struct failure *failure) {
    return fail_system(failure, "%s: cannot write it: %s", name, strerror(errno));
}

/* False if there is no such file yet. */
static bool stat_target(const struct draft *draft, struct stat *about) {
    const struct place *target = &draft->target;
    return (target->descriptor >= 0 ? fstat(target->descriptor, about)
                                    : stat(target->path, about)) == 0;
}

static bool collide(const struct draft *a, const struct draft *b) {
    struct stat about_a, about_b;
    if (a->direct && b->direct) return false; /* the second follows the first */
    if (stat_target(a, &about_a) && stat_target(b, &about_b)) return same_file(&about_a, &about_b);
    return strcmp(a->target.path, b->target.path) == 0;
}

static bool check_target(const struct drafts *drafts, const struct draft *draft,
                         struct failure *failure) {
    for (const struct draft *other = drafts->each; other < draft; other++)
        if (collide(other, draft))
            return fail_input(failure,
                              "%s and %s are one file; the outputs must be different files",
                              other->name, draft->name);
    struct stat about;
    if (!stat_target(draft, &about) || !S_ISREG(about.st_mode)) return true;
    const char *input = drafts->updating ? NULL : file_input_name(&about);
    if (input)
        return fail_input(failure, "%s: writing it would destroy the input %s; name another file",
                          draft->name, input);
    /* The mode is tested too because access() lets root write to anything. */
    if (!draft->direct && (!(about.st_mode & 0222) || access(draft->target.path, W_OK) != 0))
        return fail_input(failure, "%s: is read-only, so it is not replaced", draft->name);
    return true;
}

static mode_t mode_of_new_files(void) {
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

/* Beside the target, since rename() cannot cross file systems. Only its owner can read it yet. */
static bool create_temporary(struct draft *draft, struct failure *failure) {
    memcpy(draft->temporary, draft->target.path, sizeof draft->target.path);
    memcpy(strrchr(draft->temporary, '/'), TEMPORARY_NAME, sizeof TEMPORARY_NAME);
    cleanup_add(draft->temporary);
    draft->descriptor = mkstemp(draft->temporary);
    if (draft->descriptor >= 0) return true;
    cleanup_forget(draft->temporary);
    *draft->temporary = '\0';
    return fail_to_write(draft->name, failure);
}

static void discard(struct draft *draft) {
    if (draft->descriptor >= 0) close(draft->descriptor);
    draft->descriptor = -1;
    if (*draft->temporary) unlink(draft->temporary);
    cleanup_forget(draft->temporary);
    *draft->temporary = '\0';
}

static bool is_open_as(int descriptor, const struct stat *about) {
    struct stat own;
    return fstat(descriptor, &own) == 0 && same_file(&own, about);
}

/* Renaming over a file that the shell has opened for us would lose all that it holds. */
static void choose_route(struct draft *draft) {
    struct stat about;
    bool exists = stat_target(draft, &about);
    for (int stream = STDOUT_FILENO; stream <= STDERR_FILENO; stream++)
        if (exists && S_ISREG(about.st_mode) && draft->target.descriptor < 0 &&
            is_open_as(stream, &about))
            draft->target.descriptor = stream;
    draft->direct = draft->target.descriptor >= 0 || (exists && !S_ISREG(about.st_mode));
}

static bool open_direct(struct drafts *drafts, struct draft *draft, struct failure *failure) {
    struct place *target = &draft->target;
    if (target->descriptor == STDOUT_FILENO) {
        if (!drafts->standard_output) {
            (void)fflush(stdout);
            drafts->standard_output = dup(STDOUT_FILENO);
            dup2(STDERR_FILENO, STDOUT_FILENO);
        }
        target->descriptor = drafts->standard_output;
    }
    draft->descriptor =
        target->descriptor >= 0 ? dup(target->descriptor) : open(target->path, O_WRONLY);
    return draft->descriptor >= 0 || fail_to_write(draft->name, failure);
}

struct draft *draft_open(struct drafts *drafts, const char *path, struct failure *failure) {
    if (strcmp(path, "-") == 0)
        failure_set(failure, STATUS_INPUT, "-: name a file for the output, or /dev/stdout");
    if (!*path) failure_set(failure, STATUS_INPUT, "the name of an output is empty");
    if (drafts->count == MAX_DRAFTS) failure_set(failure, STATUS_INPUT, "too many outputs");
    if (failed(failure)) return NULL;

    struct draft *draft = &drafts->each[drafts->count];
    *draft = (struct draft){path, .descriptor = -1};
    if (!path_resolve(path, &draft->target)) {
        fail_to_write(path, failure);
        return NULL;
    }
    choose_route(draft);
    if (!check_target(drafts, draft, failure)) return NULL;
    if (draft->direct) {
        open_direct(drafts, draft, failure);
    } else if (create_temporary(draft, failure)) {
        discard(draft); /* that was a trial; even SIGKILL leaves nothing until the first write */
    }
    if (failed(failure)) return NULL;
    drafts->count++;
    return draft;
}

bool draft_write(struct draft *draft, const void *bytes, size_t size, struct failure *failure) {
    if (failed(failure) || (draft->descriptor < 0 && !create_temporary(draft, failure)))
        return false;
    return write_all(draft->descriptor, bytes, size) || fail_to_write(draft->name, failure);
}

bool draft_write_json(struct draft *draft, const json_t *value, struct failure *failure) {
    char *text = failed(failure) ? NULL : json_dumps(value, JSON_INDENT(1));
    if (!text) return fail_system(failure, "cannot make JSON of the result");
    draft_write(draft, text, strlen(text), failure);
    free(text);
    return draft_write(draft, "\n", 1, failure);
}

/* Everything that can fail for want of space, while the target is still untouched. */
static void finish(struct draft *draft, struct failure *failure) {
    if (!draft_write(draft, "", 0, failure)) return;
    int descriptor = draft->descriptor;
    struct stat old;
    if (!draft->direct && stat_target(draft, &old)) {
        /* Only root may give a file away, and only a member may choose its group. If the group
         * cannot be kept, its rights must not pass to ours. */
        if (fchown(descriptor, old.st_uid, old.st_gid) != 0 &&
            fchown(descriptor, (uid_t)-1, old.st_gid) != 0)
            old.st_mode &= ~(mode_t)S_IRWXG;
        (void)fchmod(descriptor, old.st_mode & 0777); /* some file systems have no modes */
        if (fsync(descriptor) != 0) fail_to_write(draft->name, failure);
    } else if (!draft->direct) {
        (void)fchmod(descriptor, mode_of_new_files());
    }
    draft->descriptor = -1;
    if (close(descriptor) != 0) fail_to_write(draft->name, failure);
}

static void put_in_place(struct draft *draft, bool keep_old, struct failure *failure) {
    if (failed(failure) || draft->direct) return;
    char old[PATH_MAX + sizeof ".old"];
    (void)snprintf(old, sizeof old, "%s.old", draft->target.path);
    if (keep_old && rename(draft->target.path, old) != 0 && errno != ENOENT) {
        fail_to_write(old, failure);
    } else if (rename(draft->temporary, draft->target.path) != 0) {
        fail_to_write(draft->name, failure);
    }
}

bool drafts_close(struct drafts *drafts, struct failure *failure) {
    struct draft *const first = drafts->each, *const end = first + drafts->count;
    /* Checked again, since the command may have read more files by now. */
    for (struct draft *draft = first; draft < end && !failed(failure); draft++)
        if (check_target(drafts, draft, failure)) finish(draft, failure);
    for (struct draft *draft = first; draft < end; draft++) {
        put_in_place(draft, drafts->updating, failure);
        discard(draft);
    }
    if (drafts->standard_output > 0) close(drafts->standard_output);
    *drafts = (struct drafts){0};
    return !failed(failure);
}
