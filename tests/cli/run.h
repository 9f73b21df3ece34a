/* Runs the real command in a scratch folder, which is also its home. */
#ifndef WMSM_TESTS_CLI_RUN_H
#define WMSM_TESTS_CLI_RUN_H

#include "support/oracle.h"
#include "support/testing.h"

#include <jansson.h>
#include <sys/types.h>

#define FORMAT_AT(index) __attribute__((format(printf, index, (index) + 1)))

/* What a run left behind; the next run replaces it. */
struct outcome {
    int status; /* 128 + N after signal N */
    const char *out, *err;
};

/* cmocka's group set-up and tear-down. */
int enter_scratch(void **state);
int leave_scratch(void **state);
/* The same, with the public vectors under v/. */
int enter_scratch_with_vectors(void **state);

/* A command line is split at spaces and nothing else. It starts with the path of a program if it
 * starts with a slash, and otherwise has the arguments of wmsm. */
FORMAT_AT(1) struct outcome run(const char *line, ...);
/* With `size` bytes on a pipe as its standard input. */
FORMAT_AT(3) struct outcome run_fed(const void *input, size_t size, const char *line, ...);

/* In two steps. A descriptor of -1 leaves that stream as `run` has it. */
pid_t run_start(const char *line, int input, int errors);
struct outcome run_finish(pid_t process);

/* Of a run that must succeed. The next call releases it. */
json_t *json_of(struct outcome outcome);
/* Members that must be there, with that type. */
const char *text_of(const json_t *object, const char *key);
double number_of(const json_t *object, const char *key);
bool flag_of(const json_t *object, const char *key);
json_t *array_of(const json_t *object, const char *key, size_t least);

void assert_contains(const char *text, const char *part);
void assert_done(struct outcome outcome);
/* The status, nothing on stdout, and each of the parts of "a|b|c" on stderr. */
void assert_fails(struct outcome outcome, int status, const char *parts);
#define assert_refused(outcome, parts) assert_fails(outcome, 2, parts)

/* The members infinity, x and y. */
void assert_point(const json_t *result, const struct oracle *curve, struct oracle_point expected);

void write_file(const char *name, const void *bytes, size_t size);
void write_text(const char *name, const char *text);
/* Followed by a zero byte; the caller frees it. `size` may be NULL. */
char *read_file(const char *name, size_t *size);

#endif
