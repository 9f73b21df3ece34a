#include "base/arguments.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* File names need not be UTF-8, hence the _nocheck calls. */
static void add(struct arguments *arguments, const char *name, const char *value, size_t length) {
    if (!option_given(arguments, name)) json_object_set_new(arguments->values, name, json_array());
    json_array_append_new(json_object_get(arguments->values, name),
                          json_stringn_nocheck(value, length));
}

void arguments_add(struct arguments *arguments, const char *name, const char *value) {
    add(arguments, name, value ? value : "", value ? strlen(value) : 0);
}

static bool spells(const char *text, size_t length, const char *word) {
    return strlen(word) == length && strncasecmp(text, word, length) == 0;
}

struct arguments arguments_override(const struct arguments *arguments, const char *settings,
                                    const struct option_group *allowed) {
    struct arguments result = {json_deep_copy(arguments->values), arguments->failure};
    for (const char *at = settings; *at; at += *at == ',') {
        size_t length = strcspn(at, ","), name_length = strcspn(at, "=,");
        const struct option *option = allowed->options;
        while (option->name && !spells(at, name_length, option->name)) option++;
        if (!option->name || !option->value || name_length == length) {
            failure_set(result.failure, STATUS_INPUT,
                        "'%.*s' in '%s' is not NAME=VALUE for an engine option, such as window=15",
                        (int)length, at, settings);
            break;
        }
        add(&result, option->name, at + name_length + 1, length - name_length - 1);
        at += length;
    }
    return result;
}

bool option_given(const struct arguments *arguments, const char *name) {
    return json_object_get(arguments->values, name) != NULL;
}

const char *option_repeat(const struct arguments *arguments, const char *name, size_t index) {
    return json_string_value(json_array_get(json_object_get(arguments->values, name), index));
}

const char *option_text(const struct arguments *arguments, const char *name, const char *fallback) {
    size_t count = json_array_size(json_object_get(arguments->values, name));
    return count ? option_repeat(arguments, name, count - 1) : fallback;
}

const char *option_required(const struct arguments *arguments, const char *name) {
    if (!option_given(arguments, name))
        failure_set(arguments->failure, STATUS_INPUT, "--%s is required", name);
    return option_text(arguments, name, "");
}

/* Reads decimal digits, and moves `*text` past them. */
static bool take_number(const char **text, uint64_t *value) {
    if (!isdigit((unsigned char)**text)) return false;
    char *end;
    errno = 0;
    *value = strtoull(*text, &end, 10);
    *text = end;
    return errno == 0;
}

uint64_t option_u64(const struct arguments *arguments, const char *name, uint64_t min, uint64_t max,
                    uint64_t fallback) {
    const char *text = option_text(arguments, name, NULL), *at = text;
    if (!text) return fallback;
    uint64_t value;
    if (take_number(&at, &value) && !*at && value >= min && value <= max) return value;
    failure_set(arguments->failure, STATUS_INPUT,
                "--%s: '%s' is not a whole number from %" PRIu64 " to %" PRIu64, name, text, min,
                max);
    return fallback;
}

uint32_t option_u32(const struct arguments *arguments, const char *name, uint32_t min, uint32_t max,
                    uint32_t fallback) {
    return (uint32_t)option_u64(arguments, name, min, max, fallback);
}

/* 1 for "" or "B", 1024 for "K", "KB" or "KiB", and so on; 0 for anything else. */
static double unit_bytes(const char *unit) {
    static const char prefixes[] = "KMGT";
    if (!*unit || strcasecmp(unit, "B") == 0) return 1;
    const char *prefix = strchr(prefixes, toupper((unsigned char)*unit++));
    if (!prefix || (*unit && strcasecmp(unit, "B") != 0 && strcasecmp(unit, "iB") != 0)) return 0;
    return (double)((uint64_t)1 << (10 * (prefix - prefixes + 1)));
}

uint64_t option_size(const struct arguments *arguments, const char *name) {
    const char *text = option_text(arguments, name, NULL);
    if (!text) return 0;
    char *unit;
    double number = strtod(text, &unit), bytes = number * unit_bytes(unit);
    if (bytes >= 1 && bytes < 0x1p63) return (uint64_t)bytes;
    failure_set(arguments->failure, STATUS_INPUT,
                "--%s: '%s' is not a size above 0: give bytes, or a number with K, M or G", name,
                text);
    return 0;
}

uint64_t option_terms(const struct arguments *arguments) {
    if (option_given(arguments, "log-n") == option_given(arguments, "count"))
        failure_set(arguments->failure, STATUS_INPUT, "give either --log-n or --count");
    return option_u64(arguments, "count", 0, WMSM_MAX_COUNT,
                      (uint64_t)1 << option_u32(arguments, "log-n", 0, MAX_LOG_N, 0));
}

static uint32_t choose(const char *name, const char *text, size_t length, namer names,
                       struct failure *failure) {
    for (uint32_t i = 0; names(i); i++)
        if (spells(text, length, names(i))) return i;
    if (failed(failure)) return 0;
    failure_set(failure, STATUS_INPUT, "--%s: '%.*s' is not one of", name, (int)length, text);
    for (uint32_t i = 0; names(i); i++) failure_append(failure, "%s %s", i ? "," : "", names(i));
    return 0;
}

uint32_t option_choice(const struct arguments *arguments, const char *name, namer names,
                       uint32_t fallback) {
    const char *text = option_text(arguments, name, NULL);
    return text ? choose(name, text, strlen(text), names, arguments->failure) : fallback;
}

static bool push(struct list *list, uint32_t item, const char *name, struct failure *failure) {
    if (list->count == MAX_LIST)
        return fail_input(failure, "--%s: more than %d values", name, MAX_LIST);
    list->items[list->count++] = item;
    return true;
}

/* Reads "16" or "16-20". */
static bool take_range(const char **text, uint64_t *first, uint64_t *last) {
    if (!take_number(text, first)) return false;
    *last = *first;
    if (**text != '-') return true;
    ++*text;
    return take_number(text, last) && *last >= *first;
}

struct list parse_numbers(const char *name, const char *text, uint32_t max,
                          struct failure *failure) {
    struct list list = {0};
    uint64_t first, last;
    for (const char *at = text; take_range(&at, &first, &last) && last <= max; at++) {
        while (first <= last && push(&list, (uint32_t)first, name, failure)) first++;
        if (!*at) return list;
        if (*at != ',') break;
    }
    failure_set(failure, STATUS_INPUT,
                "--%s: '%s' is not a list of numbers from 0 to %" PRIu32 ", such as 1,4-6", name,
                text, max);
    return list;
}

struct list parse_choices(const char *name, const char *text, namer names,
                          struct failure *failure) {
    struct list list = {0};
    if (strcmp(text, "all") == 0) {
        for (uint32_t i = 0; names(i); i++) push(&list, i, name, failure);
        return list;
    }
    for (const char *at = text;; at++) {
        size_t length = strcspn(at, ",");
        push(&list, choose(name, at, length, names, failure), name, failure);
        at += length;
        if (!*at) return list;
    }
}
