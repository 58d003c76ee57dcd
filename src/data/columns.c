#include "data/columns.h"

#include <math.h>
#include <string.h>

#include "base/number.h"

double column_value(const struct column *column, size_t word)
{
    return column->period > 0 ? (double)word * column->period / (double)column->words.count
                              : (double)word;
}

const char *column_word(const struct column *column, double value)
{
    double count = (double)column->words.count;
    double word = column->period > 0 ? round(value * count / column->period) : value;
    return is_whole(word, 0, count - 1) && column_value(column, (size_t)word) == value
               ? column->words.items[(size_t)word]
               : NULL;
}

void add_label(struct text *text, const struct columns *columns, double label)
{
    const char *word = columns ? column_word(&columns->label, label) : NULL;
    if (word)
        text_add(text, word);
    else
        text_add_number(text, label);
}

size_t column_width(const struct column *column)
{
    return column->period > 0 ? 2 : larger(column->words.count, 1);
}

size_t columns_width(const struct columns *columns)
{
    size_t width = 0;
    for (size_t c = 0; c < columns->count; c++)
        width += column_width(&columns->features[c]);
    return width;
}

size_t column_entries(const struct column *column, double value)
{
    return column_is_text(column) && !isnan(value) ? value >= 0 : column_width(column);
}

double wrapped_angle(double angle, double period)
{
    if (angle > 0 && angle < period)
        return angle;
    double rest = fmod(angle, period);
    rest += rest < 0 ? period : 0; /* which also makes -0 into 0 */
    return rest == period ? 0 : rest;
}

struct entry *column_expand(const struct column *column, double value, int index, struct entry *to)
{
    if (isnan(value)) {
        for (int i = 0; i < (int)column_width(column); i++)
            *to++ = (struct entry){index + i, NAN};
    } else if (column->period > 0) {
        double radians = 2 * M_PI * wrapped_angle(value, column->period) / column->period;
        *to++ = (struct entry){index, cos(radians)};
        *to++ = (struct entry){index + 1, sin(radians)};
    } else if (!column_is_text(column)) {
        *to++ = (struct entry){index, value};
    } else if (value >= 0) {
        *to++ = (struct entry){index + (int)value, 1};
    }
    return to;
}

bool words_copy(csvm_context *context, struct pool *pool, struct words *words)
{
    if (words->count == 0)
        return true;
    words->items = pool_copy(context, pool, words->items, words->count, sizeof *words->items);
    for (size_t i = 0; words->items && i < words->count; i++)
        words->items[i] = pool_string(context, pool, words->items[i]);
    return context_ok(context);
}

static bool own_column(csvm_context *context, struct pool *pool, struct column *column)
{
    return (column->name = pool_string(context, pool, column->name)) &&
           words_copy(context, pool, &column->words) && words_copy(context, pool, &column->missing);
}

struct columns *columns_copy(csvm_context *context, struct pool *pool,
                             const struct columns *columns)
{
    struct columns *copy = pool_copy(context, pool, columns, 1, sizeof *copy);
    if (!copy || !own_column(context, pool, &copy->label))
        return NULL;
    copy->features = pool_copy(context, pool, copy->features, copy->count, sizeof *copy->features);
    for (size_t c = 0; c < copy->count && context_ok(context); c++)
        own_column(context, pool, &copy->features[c]);
    return context_ok(context) ? copy : NULL;
}
