#include "base/embedded.h"

#include <stdio.h>
#include <string.h>

void embedded_print(struct text *out, const char *folder, const char *name) {
    char path[96];
    (void)snprintf(path, sizeof path, "%s/%s.wgsl", folder, name);
    for (const struct embedded_file *file = embedded_files; file->path; file++)
        if (strcmp(file->path, path) == 0) text_print(out, "\n// ---- %s\n\n%s", path, file->text);
}
