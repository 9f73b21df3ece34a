#include "run.h"

#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_LINE = 8192, MAX_WORDS = 96 };

extern char **environ;

static char scratch[4096];
static char *last_out, *last_err;
static json_t *last_json;

int enter_scratch(void **state) {
    (void)state;
    const char *parent = getenv("TMPDIR");
    snprintf(scratch, sizeof scratch, "%s/wmsm-test-XXXXXX", parent ? parent : "/tmp");
    signal(SIGPIPE, SIG_IGN);
    return !mkdtemp(scratch) || chdir(scratch) || setenv("XDG_CONFIG_HOME", scratch, 1) ||
           setenv("WMSM", WMSM_PROGRAM, 1) || unsetenv("WMSM_PROFILE");
}

int enter_scratch_with_vectors(void **state) {
    char folder[PATH_MAX];
    return !realpath(vectors_folder(), folder) || enter_scratch(state) || symlink(folder, "v");
}

static int remove_entry(const char *path, const struct stat *about, int type, struct FTW *place) {
    (void)about, (void)type, (void)place;
    return remove(path);
}

int leave_scratch(void **state) {
    (void)state;
    free(last_out);
    free(last_err);
    json_decref(last_json);
    return nftw(scratch, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

pid_t run_start(const char *line, int input, int errors) {
    char copy[MAX_LINE], program[] = WMSM_PROGRAM, *words[MAX_WORDS] = {program}, *rest;
    snprintf(copy, sizeof copy, "%s", line);
    size_t count = line[0] != '/';
    for (char *word = strtok_r(copy, " ", &rest); word; word = strtok_r(NULL, " ", &rest)) {
        assert_true(count + 1 < MAX_WORDS);
        words[count++] = word;
    }

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, 0, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, 1, "stdout", O_WRONLY | O_CREAT | O_TRUNC, 0600);
    posix_spawn_file_actions_addopen(&actions, 2, "stderr", O_WRONLY | O_CREAT | O_TRUNC, 0600);
    if (input >= 0) posix_spawn_file_actions_adddup2(&actions, input, 0);
    if (errors >= 0) posix_spawn_file_actions_adddup2(&actions, errors, 2);
    pid_t process;
    if (posix_spawn(&process, words[0], &actions, NULL, words, environ) != 0)
        fail_test("cannot start %s", words[0]);
    posix_spawn_file_actions_destroy(&actions);
    return process;
}

struct outcome run_finish(pid_t process) {
    int status;
    assert_int_equal(waitpid(process, &status, 0), process);
    free(last_out);
    free(last_err);
    last_out = read_file("stdout", NULL);
    last_err = read_file("stderr", NULL);
    return (struct outcome){WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                            last_out, last_err};
}

struct outcome run(const char *line, ...) {
    char whole[MAX_LINE];
    va_list values;
    va_start(values, line);
    vsnprintf(whole, sizeof whole, line, values);
    va_end(values);
    return run_finish(run_start(whole, -1, -1));
}

struct outcome run_fed(const void *input, size_t size, const char *line, ...) {
    char whole[MAX_LINE];
    va_list values;
    va_start(values, line);
    vsnprintf(whole, sizeof whole, line, values);
    va_end(values);

    int ends[2];
    assert_int_equal(pipe(ends), 0);
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    const pid_t process = run_start(whole, ends[0], -1);
    close(ends[0]);
    const ssize_t written = write(ends[1], input, size);
    close(ends[1]);
    const struct outcome outcome = run_finish(process);
    if (written != (ssize_t)size) fail_test("the input was not read: %s", outcome.err);
    return outcome;
}

void assert_done(struct outcome outcome) {
    if (outcome.status != 0) fail_test("status %d: %s", outcome.status, outcome.err);
}

json_t *json_of(struct outcome outcome) {
    assert_done(outcome);
    json_decref(last_json);
    last_json = json_loads(outcome.out, JSON_REJECT_DUPLICATES, NULL);
    if (!json_is_object(last_json)) fail_test("not one JSON object: %s", outcome.out);
    return last_json;
}

const char *text_of(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    if (!text) fail_test("%s is not a string", key);
    return text;
}

double number_of(const json_t *object, const char *key) {
    if (!json_is_number(json_object_get(object, key))) fail_test("%s is not a number", key);
    return json_number_value(json_object_get(object, key));
}

bool flag_of(const json_t *object, const char *key) {
    if (!json_is_boolean(json_object_get(object, key))) fail_test("%s is not a boolean", key);
    return json_is_true(json_object_get(object, key));
}

json_t *array_of(const json_t *object, const char *key, size_t least) {
    json_t *array = json_object_get(object, key);
    if (!json_is_array(array) || json_array_size(array) < least)
        fail_test("%s is not an array of %zu or more", key, least);
    return array;
}

void assert_contains(const char *text, const char *part) {
    if (!strstr(text, part)) fail_test("\"%s\" is not in: %s", part, text);
}

void assert_fails(struct outcome outcome, int status, const char *parts) {
    if (outcome.status != status || outcome.out[0])
        fail_test("status %d, not %d with \"%s\": %s%s", outcome.status, status, parts, outcome.out,
                  outcome.err);
    char copy[MAX_LINE], *rest;
    snprintf(copy, sizeof copy, "%s", parts);
    for (char *part = strtok_r(copy, "|", &rest); part; part = strtok_r(NULL, "|", &rest))
        assert_contains(outcome.err, part);
}

static void assert_element(const json_t *value, const uint8_t *bytes, size_t size) {
    char expected[2 + 2 * 64 + 1] = "0x";
    for (size_t i = 0; i < size; i++)
        snprintf(expected + 2 + 2 * i, 3, "%02x", bytes[size - 1 - i]);
    assert_true(json_is_string(value));
    assert_string_equal(json_string_value(value), expected);
}

void assert_point(const json_t *result, const struct oracle *curve, struct oracle_point expected) {
    assert_int_equal(flag_of(result, "infinity"), oracle_equal(expected, curve->identity));
    uint8_t bytes[4 * 64];
    oracle_write(curve, &expected, 1, bytes);
    const size_t size = curve->element_bytes, degree = curve->point_bytes / size / 2;
    for (size_t i = 0; i < 2 * degree; i++) {
        const json_t *value = json_object_get(result, i < degree ? "x" : "y");
        assert_element(degree == 1 ? value : json_array_get(value, i % 2), bytes + i * size, size);
    }
}

void write_file(const char *name, const void *bytes, size_t size) {
    FILE *file = fopen(name, "wb");
    if (!file || fwrite(bytes, 1, size, file) != size || fclose(file) != 0)
        fail_test("cannot write %s", name);
}

void write_text(const char *name, const char *text) { write_file(name, text, strlen(text)); }

char *read_file(const char *name, size_t *size) {
    struct stat about;
    FILE *file = stat(name, &about) == 0 ? fopen(name, "rb") : NULL;
    if (!file) fail_test("cannot read %s", name);
    char *bytes = allocate((size_t)about.st_size + 1, 1);
    const size_t got = fread(bytes, 1, (size_t)about.st_size, file);
    fclose(file);
    if (size) *size = got;
    return bytes;
}
