/* The two ends of a list of numbers, where codes for no value and wild cells stand. */
#ifndef DATA_EXTREMES_H
#define DATA_EXTREMES_H

#include <stdbool.h>
#include <stddef.h>

enum { END_VALUES = 10 };

struct counted {
    double value;
    size_t count, first_row;
};

/* The END_VALUES least and greatest distinct values, or all if there are fewer, in rising order. A
 * zeroed one is empty. */
struct extremes {
    struct counted values[2 * END_VALUES + 1];
    size_t count;
    bool has_more; /* distinct values between the two ends */
};

/* Leaves out NaN. */
struct extremes find_extremes(const double *values, size_t count);
void extremes_add(struct extremes *extremes, double value, size_t row);

/* Whether it is spelled as codes for no value are: 99, -999.9, 990, -7999, 8888, 32767 or 1e20. */
bool looks_like_code(double value);

#endif
