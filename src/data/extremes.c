#include "data/extremes.h"

#include <string.h>

#include "base/number.h"

static inline bool is_between_ends(const struct extremes *extremes, double value)
{
    return extremes->has_more && value > extremes->values[END_VALUES - 1].value &&
           value < extremes->values[END_VALUES].value;
}

void extremes_add(struct extremes *extremes, double value, size_t row)
{
    struct counted *values = extremes->values;
    if (isnan(value) || is_between_ends(extremes, value))
        return;
    size_t at = 0;
    while (at < extremes->count && values[at].value < value)
        at++;
    if (at < extremes->count && values[at].value == value) {
        values[at].count++;
        return;
    }
    memmove(values + at + 1, values + at, (extremes->count++ - at) * sizeof *values);
    values[at] = (struct counted){value, 1, row};
    if (extremes->count > (size_t)2 * END_VALUES) {
        memmove(values + END_VALUES, values + END_VALUES + 1, END_VALUES * sizeof *values);
        extremes->count--;
        extremes->has_more = true;
    }
}

struct extremes find_extremes(const double *values, size_t count)
{
    struct extremes extremes = {0};
    for (size_t row = 0; row < count; row++)
        extremes_add(&extremes, values[row], row);
    return extremes;
}

bool looks_like_code(double value)
{
    static const double INTEGER_LIMITS[] = {32767,      32768,      65535,
                                            2147483647, 2147483648, 4294967295};
    double size = fabs(value);
    if (!(size >= 9.985 && size < 1e19))
        return size >= 1e19;
    for (size_t i = 0; i < sizeof INTEGER_LIMITS / sizeof *INTEGER_LIMITS; i++)
        if (size == INTEGER_LIMITS[i])
            return true;
    /* Seven digits, so that a code that has been through single precision still counts. */
    char digits[NUMBER_SIZE];
    portable_format(digits, sizeof digits, "%.6e", size);
    if (size >= 1e7 && is_whole(log10(size + 1), 0, 19))
        return true;
    digits[1] = digits[0];
    const char *first = digits + 1;
    size_t length = strcspn(first, "e");
    while (first[length - 1] == '0')
        length--;
    size_t nines = strspn(first, "9");
    if (length < 4)
        return length > 1 && nines == length;
    return (nines + 1 >= length && first[length - 1] >= '7') ||
           (*first >= '6' && strspn(first + 1, "9") == length - 1) ||
           (*first >= '7' && strspn(first, (char[]){*first, '\0'}) == length);
}
