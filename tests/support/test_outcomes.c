/* The exit status of a group, which is all that CTest sees of it. */
#include "support/testing.h"

#include <stdio.h>

static void passes(void **state) { (void)state; }

static void is_skipped(void **state) {
    (void)state;
    skip();
}

static void fails(void **state) {
    (void)state;
    fail_test("on purpose");
}

int main(void) {
    const struct CMUnitTest skipping[] = {cmocka_unit_test(is_skipped), cmocka_unit_test(passes)};
    const struct CMUnitTest failing[] = {cmocka_unit_test(is_skipped), cmocka_unit_test(fails)};
    const struct CMUnitTest passing[] = {cmocka_unit_test(passes)};
    const bool right = cmocka_run_group_tests(skipping, NULL, NULL) == EXIT_SKIPPED &&
                       cmocka_run_group_tests(failing, NULL, NULL) == EXIT_FAILURE &&
                       cmocka_run_group_tests(passing, NULL, NULL) == EXIT_SUCCESS;
    if (!right) fputs("A group gave the wrong exit status.\n", stderr);
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
