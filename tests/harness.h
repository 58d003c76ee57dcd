/* What every test has: its own process, an empty working folder, a context, and memory that is
 * released for it. In the folder, `inputs` and `models` lead to those of tests/data. */
#ifndef TESTS_HARNESS_H
#define TESTS_HARNESS_H

#include <check.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "csvm.h"

#undef fail /* Check's is deprecated, and the library has its own */

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))
#define FORMATTED(position) __attribute__((format(printf, position, (position) + 1)))

/* Check's own assertions write a record each time they pass, which is too slow for a loop. */
#define require(condition, ...)                                                                    \
    do {                                                                                           \
        if (!(condition))                                                                          \
            ck_abort_msg(__VA_ARGS__);                                                             \
    } while (0)

#define require_near(value, expected, tolerance)                                                   \
    require(fabs((double)(value) - (expected)) <= (tolerance),                                     \
            "%s is %.17g, not within %g of %.17g", #value, (double)(value), (double)(tolerance),   \
            (double)(expected))

#define require_ok(call)                                                                           \
    require((call) == CSVM_OK, "%s: %s", #call, csvm_context_message(test_context))

#define require_contains(text, part)                                                               \
    do {                                                                                           \
        const char *whole_ = (text);                                                               \
        require(strstr(whole_, part), "no \"%s\" in \"%.900s\"", part, whole_);                    \
    } while (0)

#define require_same_bits(values, expected, count)                                                 \
    require(same_bits(values, expected, count), "%s differs from %s", #values, #expected)

extern csvm_context *test_context;

/* Around each test. */
void harness_set_up(void);
void harness_tear_down(void);

/* What the context has received since the last call. */
const char *take_log(void);
const char *take_warnings(void);

/* Returns `object`, which is released when the test ends. */
void *until_end(void *object, void (*release)(void *));
/* Zeroed, aligned for any vector, and no larger than asked. */
void *scratch(size_t count, size_t size);
char *format(const char *pattern, ...) FORMATTED(1);

bool same_bits(const double *values, const double *others, size_t count);

char *read_file(const char *path);
void write_file(const char *path, const char *text);

/* The tests' own generator, SplitMix64. */
uint64_t draw_bits(uint64_t *seed);
int draw_below(uint64_t *seed, int limit);
double draw_between(uint64_t *seed, double least, double most);

/* The instruction sets that this processor has. */
int instruction_set_count(void);
const char *instruction_set(int number);

#endif
