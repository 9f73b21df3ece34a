#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static bool reserve(struct text *text, size_t extra) {
    if (text->length + extra < text->capacity) return true;
    const size_t capacity = 2 * (text->length + extra) + 256;
    char *chars = realloc(text->chars, capacity);
    if (!chars) return false;
    text->chars = chars;
    text->capacity = capacity;
    return true;
}

void text_print(struct text *text, const char *format, ...) {
    /* If the text does not fit, the first attempt gives its length and the second has room. */
    for (size_t needed = 0; !text->failed;) {
        text->failed = !reserve(text, needed);
        if (text->failed) return;
        const size_t room = text->capacity - text->length;
        va_list arguments;
        va_start(arguments, format);
        needed = (size_t)vsnprintf(text->chars + text->length, room, format, arguments);
        va_end(arguments);
        if (needed < room) {
            text->length += needed;
            return;
        }
    }
}

wmsm_status text_finish(struct text *text, char **chars, wmsm_error *error) {
    if (text->failed) {
        free(text->chars);
        return fail_memory(error);
    }
    *chars = text->chars;
    return WMSM_OK;
}
