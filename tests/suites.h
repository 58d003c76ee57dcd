/* Each test_*.c ends with SUITE(name) { tcase_add_test(tests, ...); }, which main.c then runs. */
#ifndef TESTS_SUITES_H
#define TESTS_SUITES_H

#include "harness.h"

void register_suite(const char *name, void (*add_tests)(TCase *));

#define SUITE(name)                                                                                \
    static void add_tests(TCase *tests);                                                           \
    __attribute__((constructor)) static void register_##name(void)                                 \
    {                                                                                              \
        register_suite(#name, add_tests);                                                          \
    }                                                                                              \
    static void add_tests(TCase *tests)

#endif
