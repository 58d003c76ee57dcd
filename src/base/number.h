/* Numbers to and from text, with a decimal point whatever the host's locale. */
#ifndef BASE_NUMBER_H
#define BASE_NUMBER_H

#include <math.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { ALL_DIGITS = 17 };  /* enough for any double to be read back exactly */
enum { NUMBER_SIZE = 32 }; /* room for any number that is written here */

/* strtod, except that it skips no blanks. Returns the end of the number, or `text` for none. */
const char *parse_number(const char *text, double *value);

/* These write no terminator, and return the end of what they wrote. */
char *write_integer(char *text, unsigned long long value);
/* As "%.*g" would. */
char *write_rounded(char *text, double value, int digits);
/* As "%.15g" would if that reads back exactly, else as "%.17g". */
char *write_exact(char *text, double value);

/* snprintf and vsnprintf in the C locale. */
int portable_format(char *text, size_t size, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
int portable_vformat(char *text, size_t size, const char *format, va_list arguments)
    __attribute__((format(printf, 3, 0)));

/* For qsort, rising. */
int compare_doubles(const void *a, const void *b);

static inline bool is_whole(double value, double least, double most)
{
    return value >= least && value <= most && value == floor(value);
}

#define HASH_START UINT64_C(0xcbf29ce484222325)

/* Mixes a number into a hash, in the same way on every system. */
void hash_number(uint64_t *hash, double value);

#endif
