/* Runs the programs as a user would: by name, from sh, in the test's folder. */
#ifndef TESTS_SHELL_H
#define TESTS_SHELL_H

#include "harness.h"

struct printed {
    const char *out, *err;
};

/* These require exit status 0, and 1. */
struct printed succeeds(const char *command);
struct printed fails(const char *command);

void require_same_file(const char *path, const char *other);

/* The number that follows the first `phrase` in `text`. */
double number_after(const char *text, const char *phrase);

/* The next number in `*text`, which moves past it. */
double next_number(const char **text);

/* The same words on the same lines, except that numbers may differ by `tolerance`. */
void require_similar_text(const char *text, const char *expected, double tolerance);

#endif
