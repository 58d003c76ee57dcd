/* Points and commas in numbers, either of which may mark a fraction or thousands. */
#ifndef TABLE_MARKS_H
#define TABLE_MARKS_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

enum mark {
    NO_MARK,
    HUNDREDS,  /* none, in a number of three digits */
    THOUSANDS, /* none, in a longer one */
    POINT,
    GROUPING_POINT, /* as in 2.430, where it may mark thousands */
    COMMA,
    GROUPING_COMMA,
    MARKS
};

/* The first line that has each, or 0. Any thread may add to it. */
struct marks {
    _Atomic size_t lines[MARKS];
};

/* The number in a cell of a table whose separator is no comma, or else NaN. */
double read_marked_number(char *text, size_t length, struct marks *marks, size_t line);

/* The same where the decimal mark is known, so that the other marks thousands. */
double read_grouped_number(const char *text, size_t length, char decimal_mark);

#endif
