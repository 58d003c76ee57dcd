/* The axes of svm-grid, and grid.py's ways with them: its ranges, its order and its numbers. */
#ifndef SEARCH_AXIS_H
#define SEARCH_AXIS_H

#include "cli/arguments.h"

enum { MOST_AXIS_VALUES = 1000, MOST_TYPES = 32, SPELLING_SIZE = 32 };

/* Exponents of 2, or the numbers of types. An axis that is left out has none. */
struct axis {
    size_t count;
    double values[MOST_AXIS_VALUES];
    bool is_given; /* and so prints as 5.0, not 5 */
};

/* The ends are included. False if that makes no values, or too many. */
bool axis_set_range(struct axis *axis, double begin, double end, double step);

/* Each takes the present option's value: "begin,end,step" or "null"; a list such as "5,6". */
void axis_take_range(struct arguments *arguments, struct axis *axis);
void axis_take_types(struct arguments *arguments, struct axis *axis);

/* The position of a value, or the count if it has none. */
size_t axis_find(const struct axis *axis, double value);

/* Lists positions coarse to fine: the middle, then the two halves by turns, each in that order. */
void axis_order(size_t count, size_t *order);

struct spelling {
    char text[SPELLING_SIZE];
};

/* As Python prints a float: 100.0, 0.03125, 3.0517578125e-05. */
struct spelling spell_float(double value);

#endif
