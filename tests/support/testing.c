#include "support/testing.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#undef _cmocka_run_group_tests
#undef _skip

static bool group_skipped_a_case;

int run_test_group(const char *name, const struct CMUnitTest *tests, size_t count,
                   CMFixtureFunction set_up, CMFixtureFunction tear_down) {
    group_skipped_a_case = false;
    if (_cmocka_run_group_tests(name, tests, count, set_up, tear_down) != 0) return EXIT_FAILURE;
    return group_skipped_a_case ? EXIT_SKIPPED : EXIT_SUCCESS;
}

void skip_test_at(const char *file, int line) {
    group_skipped_a_case = true;
    _skip(file, line);
    abort();
}

void fail_test_at(const char *file, int line, const char *format, ...) {
    char message[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    print_error("%s\n", message);
    _fail(file, line);
    abort();
}

void *allocate(size_t count, size_t size) {
    void *memory = calloc(count ? count : 1, size);
    if (!memory) fail_test("out of memory");
    return memory;
}

static bool switched_on(const char *variable) {
    const char *value = getenv(variable);
    return value && strcmp(value, "1") == 0;
}

bool test_full(void) { return switched_on("WMSM_TEST_FULL"); }

const char *vectors_folder(void) {
    const char *folder = getenv("WMSM_VECTORS");
    if (!folder) folder = "../shared/vectors";
    if (access(folder, R_OK) == 0) return folder;
    fprintf(stderr, "No public vectors in %s; name their folder in WMSM_VECTORS.\n", folder);
    exit(switched_on("WMSM_REQUIRE_VECTORS") ? EXIT_FAILURE : EXIT_SKIPPED);
}
