/* Runs every suite, each test in a process of its own. CK_RUN_SUITE=name runs just one. */
#include "shell.h"
#include "suites.h"

enum { TIMEOUT_SECONDS = 300 };

static const struct {
    const char *name;
    void (*add_tests)(TCase *);
} SUITES[] = {
    {"numbers", add_numbers_tests},
    {"loops", add_loops_tests},
    {"ring", add_ring_tests},
    {"scores", add_scores_tests},
    {"optimality", add_optimality_tests},
    {"paper", add_paper_tests},
    {"solver", add_solver_tests},
    {"determinism", add_determinism_tests},
    {"library", add_library_tests},
    {"svm_api", add_svm_api_tests},
    {"inputs", add_inputs_tests},
    {"programs", add_programs_tests},
    {"codes_program", add_codes_program_tests},
    {"tables", add_tables_tests},
    {"uncertainty", add_uncertainty_tests},
    {"stored_models", add_stored_models_tests},
    {"allocation", add_allocation_tests},
    {"hosts", add_hosts_tests},
    {"limits", add_limits_tests},
    {"extremes", add_extremes_tests},
    {"endings", add_endings_tests},
};

static Suite *make_suite(int number)
{
    Suite *suite = suite_create(SUITES[number].name);
    TCase *tests = tcase_create(SUITES[number].name);
    tcase_set_timeout(tests, TIMEOUT_SECONDS);
    tcase_add_checked_fixture(tests, harness_set_up, harness_tear_down);
    SUITES[number].add_tests(tests);
    suite_add_tcase(suite, tests);
    return suite;
}

int main(void)
{
    if (!shell_find_programs()) {
        fputs("CIRCSVM_PROGRAMS must be the full path of the programs' folder: use make test-c\n",
              stderr);
        return EXIT_FAILURE;
    }
    harness_open();
    SRunner *runner = srunner_create(NULL);
    for (int number = 0; number < COUNT(SUITES); number++)
        srunner_add_suite(runner, make_suite(number));
    srunner_run_all(runner, CK_ENV);
    bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    harness_close();
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
