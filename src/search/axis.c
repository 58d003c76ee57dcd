#include "search/axis.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Beyond this, a power of 2 is no double. */
enum { LARGEST_EXPONENT = 1000, ALL_DIGITS = 17 };

/* By repeated addition, so that fractional steps give the very values that grid.py writes. */
bool axis_set_range(struct axis *axis, double begin, double end, double step)
{
    axis->count = 0;
    double value = begin;
    while (step > 0 ? value <= end : value >= end) {
        if (axis->count == MOST_AXIS_VALUES || value + step == value)
            return false;
        axis->values[axis->count++] = value;
        value += step;
    }
    return axis->count > 0;
}

/* Returns how many there are, or 0 unless the text is up to `most` numbers between commas. */
static size_t parse_list(const char *text, double *numbers, size_t most)
{
    for (size_t count = 0; count < most;) {
        char *end = NULL;
        numbers[count] = strtod(text, &end);
        if (end == text || !(fabs(numbers[count++]) <= LARGEST_EXPONENT))
            return 0;
        if (*end != ',')
            return *end == '\0' ? count : 0;
        text = end + 1;
    }
    return 0;
}

void axis_take_range(struct arguments *arguments, struct axis *axis)
{
    const char *text = arguments_text(arguments);
    double range[3];
    axis->is_given = true;
    axis->count = 0;
    if (strcmp(text, "null") == 0)
        return;
    if (parse_list(text, range, 3) != 3)
        arguments_refuse(arguments, "neither begin,end,step, from -1000 to 1000, nor null");
    if (!axis_set_range(axis, range[0], range[1], range[2]))
        arguments_refuse(arguments, "the step must lead from begin to end in 1 to 1000 values");
}

void axis_take_types(struct arguments *arguments, struct axis *axis)
{
    struct program *program = arguments->program;
    axis->count = parse_list(arguments_text(arguments), axis->values, MOST_AXIS_VALUES);
    if (axis->count == 0)
        arguments_refuse(arguments, "not a type, or a list of them such as 5,6");
    for (size_t i = 0; i < axis->count; i++) {
        arguments_check(arguments, csvm_options_set(program->context, program->options, CSVM_TYPE,
                                                    axis->values[i]));
        if (axis_find(axis, axis->values[i]) != i)
            arguments_refuse(arguments, "a type is listed twice");
    }
}

size_t axis_find(const struct axis *axis, double value)
{
    size_t at = 0;
    while (at < axis->count && axis->values[at] != value)
        at++;
    return at;
}

/* The left half is never the shorter, so it has the odd turns and the right half the even ones. */
static size_t position_at_turn(size_t count, size_t turn)
{
    size_t middle = count / 2;
    if (turn == 0)
        return middle;
    if (turn % 2 == 1)
        return position_at_turn(middle, turn / 2);
    return middle + 1 + position_at_turn(count - middle - 1, turn / 2 - 1);
}

void axis_order(size_t count, size_t *order)
{
    for (size_t turn = 0; turn < count; turn++)
        order[turn] = position_at_turn(count, turn);
}

struct spelling spell_float(double value)
{
    struct spelling spelling;
    int decimals = 0;
    for (; decimals < ALL_DIGITS; decimals++) {
        snprintf(spelling.text, sizeof spelling.text, "%.*e", decimals, value);
        if (strtod(spelling.text, NULL) == value)
            break;
    }
    if (!isfinite(value))
        return spelling;
    int exponent = (int)strtol(strchr(spelling.text, 'e') + 1, NULL, 10);
    if (exponent >= -4 && exponent < ALL_DIGITS - 1)
        snprintf(spelling.text, sizeof spelling.text, "%.*f",
                 decimals > exponent ? decimals - exponent : 1, value);
    return spelling;
}
