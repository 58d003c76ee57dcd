/* What the harness needs of the system. windows/workplace.c has the same for a run under Wine. */
#ifndef TESTS_WORKPLACE_H
#define TESTS_WORKPLACE_H

#include <stdbool.h>
#include <stddef.h>

/* Around the whole run. Opening puts the folder that CIRCSVM_PROGRAMS names first on the PATH, and
 * is false if the programs are not there. */
bool workplace_open(void);
void workplace_close(void);

/* Moves to a new folder, in which `inputs` and `models` lead to those of tests/data. */
void workplace_enter(void);

/* The exit status of a command of sh, or -1 if a signal ended it. */
int workplace_run(const char *command);

/* It is released when the test ends. */
void *workplace_aligned(size_t alignment, size_t bytes);

#endif
