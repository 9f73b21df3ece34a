#include "engine/profile.h"

#include "files/file.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *variable(const char *name) {
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

bool profile_path(const char *option, char path[PROFILE_PATH_BYTES]) {
    const char *named = option ? option : variable("WMSM_PROFILE");
    const char *config = variable("XDG_CONFIG_HOME"), *home = variable("HOME");
    int length = 0;
    if (named) {
        if (strcmp(named, "none") != 0) length = snprintf(path, PROFILE_PATH_BYTES, "%s", named);
    } else if (config) {
        length = snprintf(path, PROFILE_PATH_BYTES, "%s/wmsm/profile", config);
    } else if (home) {
        length = snprintf(path, PROFILE_PATH_BYTES, "%s/.config/wmsm/profile", home);
    }
    return length > 0 && length < PROFILE_PATH_BYTES;
}

typedef wmsm_status profile_reader(wmsm_context *, const char *, size_t, wmsm_error *);

static void read_with(profile_reader *reader, wmsm_context *context, const char *path) {
    struct failure failure = {0};
    struct file file;
    wmsm_error error;
    if (!file_map(path, &file, &failure)) {
        warn("ignoring the tuning profile %s", failure.message);
    } else if (reader(context, (const char *)file.bytes, file.size, &error) != WMSM_OK) {
        warn("ignoring the tuning profile %s: %s; `wmsm tune` makes a new one", path,
             error.message);
    }
    file_unmap(&file);
}

void profile_load(wmsm_context *context, const char *option) {
    char path[PROFILE_PATH_BYTES];
    if (!profile_path(option, path)) return;
    if (option || access(path, F_OK) == 0) read_with(wmsm_profile_import, context, path);
}

void profile_merge(wmsm_context *context, const char *path) {
    if (access(path, F_OK) == 0) read_with(wmsm_profile_merge, context, path);
}

/* If a folder cannot be made, opening the file reports it. */
static void make_folders(const char *path) {
    char folder[PROFILE_PATH_BYTES];
    for (const char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        (void)snprintf(folder, sizeof folder, "%.*s", (int)(slash - path), path);
        mkdir(folder, 0777);
    }
}

struct draft *profile_draft(struct drafts *drafts, const char *path, struct failure *failure) {
    if (!failed(failure)) make_folders(path);
    drafts->updating = true;
    return draft_open(drafts, path, failure);
}

bool profile_write(wmsm_context *context, struct draft *draft, struct failure *failure) {
    char *text;
    wmsm_error error;
    if (!succeeded(wmsm_profile_export(context, &text, &error), &error, failure)) return false;
    draft_write(draft, text, strlen(text), failure);
    wmsm_text_destroy(text);
    return !failed(failure);
}
