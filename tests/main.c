/* Runs every suite, each test in a process of its own. CK_RUN_SUITE=name runs just one. */
#include "suites.h"
#include "workplace.h"

enum { TIMEOUT_SECONDS = 300 };

static SRunner *runner;

void register_suite(const char *name, void (*add_tests)(TCase *))
{
    Suite *suite = suite_create(name);
    TCase *tests = tcase_create(name);
    tcase_set_timeout(tests, TIMEOUT_SECONDS);
    tcase_add_checked_fixture(tests, harness_set_up, harness_tear_down);
    add_tests(tests);
    suite_add_tcase(suite, tests);
    if (!runner)
        runner = srunner_create(NULL);
    srunner_add_suite(runner, suite);
}

int main(int argc, char **argv)
{
    (void)argc, (void)argv;
    if (!workplace_open()) {
        fputs("CIRCSVM_PROGRAMS must be the full path of the programs' folder: use make test-c\n",
              stderr);
        return EXIT_FAILURE;
    }
    srunner_run_all(runner, CK_ENV);
    bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    workplace_close();
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
