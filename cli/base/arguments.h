/* The options that a command was given, read by name.
 *
 * A getter that meets a bad value records it in `failure` and returns a harmless one. So a command
 * reads all its options, then tests `failed` once. */
#ifndef WMSM_CLI_ARGUMENTS_H
#define WMSM_CLI_ARGUMENTS_H

#include "base/failure.h"

#include <jansson.h>

struct option {
    const char *name;
    const char *value; /* its placeholder in the help; NULL for a flag */
    const char *help;
};

struct option_group {
    const char *title;
    const struct option *options; /* up to one with no name */
};

struct arguments {
    json_t *values; /* name: [each value given, in order] */
    struct failure *failure;
};

/* `value` is NULL for a flag. */
void arguments_add(struct arguments *arguments, const char *name, const char *value);

/* A copy with `settings`, "name=value,name=value", laid over it; each name must be in `allowed`.
 * The caller releases its `values`. */
struct arguments arguments_override(const struct arguments *arguments, const char *settings,
                                    const struct option_group *allowed);

bool option_given(const struct arguments *arguments, const char *name);
/* The last value given. */
const char *option_text(const struct arguments *arguments, const char *name, const char *fallback);
const char *option_required(const struct arguments *arguments, const char *name);
/* Value number `index` of an option that may repeat; NULL past the last. */
const char *option_repeat(const struct arguments *arguments, const char *name, size_t index);

uint64_t option_u64(const struct arguments *arguments, const char *name, uint64_t min, uint64_t max,
                    uint64_t fallback);
uint32_t option_u32(const struct arguments *arguments, const char *name, uint32_t min, uint32_t max,
                    uint32_t fallback);
/* Bytes, or a number with K, M or G; 0 if absent. */
uint64_t option_size(const struct arguments *arguments, const char *name);

/* log2 of WMSM_MAX_COUNT. */
#define MAX_LOG_N 31

/* The size of an MSM, from exactly one of --log-n and --count. */
uint64_t option_terms(const struct arguments *arguments);

/* Gives the name of choice number `index`, from 0, or NULL past the last. */
typedef const char *(*namer)(uint32_t index);

uint32_t option_choice(const struct arguments *arguments, const char *name, namer names,
                       uint32_t fallback);

#define MAX_LIST 64

struct list {
    uint32_t count;
    uint32_t items[MAX_LIST];
};

/* Parses `text`, such as "12,16-20". `name` is its option, for messages. */
struct list parse_numbers(const char *name, const char *text, uint32_t max,
                          struct failure *failure);
/* Parses a list of names, such as "bits,small", or "all". */
struct list parse_choices(const char *name, const char *text, namer names, struct failure *failure);

#endif
