/* cmocka, and what a test learns from its environment. */
#ifndef WMSM_TESTS_SUPPORT_TESTING_H
#define WMSM_TESTS_SUPPORT_TESTING_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

/* `fail` stays the library's (base/error.h); tests say fail_test. */
#pragma push_macro("fail")
#undef fail
#include <cmocka.h>
#undef fail
#undef fail_msg
#pragma pop_macro("fail")

#include <wmsm/core.h>

/* Ends the running test. Unlike cmocka's own, analysers know that it does not return. */
#define fail_test(...) fail_test_at(__FILE__, __LINE__, __VA_ARGS__)
_Noreturn void fail_test_at(const char *file, int line, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* cmocka counts a skipped case as a success, so CTest would show its program as Passed. Here a
 * group gives 1 if a case failed, or else EXIT_SKIPPED if one was skipped. Return that from main,
 * or a sum of several: CTest takes any other total than 0 and 77 for a failure. */
enum { EXIT_SKIPPED = 77 };
#define _cmocka_run_group_tests run_test_group
int run_test_group(const char *name, const struct CMUnitTest *tests, size_t count,
                   CMFixtureFunction set_up, CMFixtureFunction tear_down);
#define _skip skip_test_at
_Noreturn void skip_test_at(const char *file, int line);

/* `assert_ok(wmsm_compute(..., &error), &error)` shows the message of a failure. */
#define assert_ok(call, error)                                                                     \
    do {                                                                                           \
        if ((call) != WMSM_OK) fail_test("%s: %s", #call, (error)->message);                       \
    } while (0)

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Zeroed memory for free(); it fails the test rather than return NULL. */
void *allocate(size_t count, size_t size);

/* WMSM_TEST_FULL=1 asks for whole cross products, which need a real GPU or patience. */
bool test_full(void);

/* The folder of public vectors, WMSM_VECTORS. If it is missing the program ends here: as a visible
 * skip, or as a failure under WMSM_REQUIRE_VECTORS=1. */
const char *vectors_folder(void);

#endif
