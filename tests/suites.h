/* One function for each test_*.c, which adds its tests. main.c lists them. */
#ifndef TESTS_SUITES_H
#define TESTS_SUITES_H

#include "harness.h"

void add_numbers_tests(TCase *tests);
void add_loops_tests(TCase *tests);
void add_ring_tests(TCase *tests);
void add_scores_tests(TCase *tests);
void add_optimality_tests(TCase *tests);
void add_paper_tests(TCase *tests);
void add_solver_tests(TCase *tests);
void add_determinism_tests(TCase *tests);
void add_library_tests(TCase *tests);
void add_svm_api_tests(TCase *tests);
void add_inputs_tests(TCase *tests);
void add_programs_tests(TCase *tests);
void add_codes_program_tests(TCase *tests);
void add_tables_tests(TCase *tests);
void add_uncertainty_tests(TCase *tests);
void add_stored_models_tests(TCase *tests);
void add_allocation_tests(TCase *tests);
void add_hosts_tests(TCase *tests);
void add_limits_tests(TCase *tests);
void add_extremes_tests(TCase *tests);
void add_endings_tests(TCase *tests);

#endif
