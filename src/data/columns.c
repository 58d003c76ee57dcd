#include "data/columns.h"

#include <math.h>
#include <string.h>

#include "base/number.h"
#include "base/trigonometry.h"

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

double duration_of(const char *text, double step)
{
    const struct {
        const char *name;
        double seconds;
    } units[] = {{"", step},  {"ms", 1e-3}, {"s", 1},    {"m", 60},
                 {"min", 60}, {"h", 3600},  {"d", 86400}};
    double count = 0;
    const char *unit = parse_number(text, &count);
    for (size_t i = 0; unit > text && i < sizeof units / sizeof *units; i++)
        if (strcmp(unit, units[i].name) == 0 && count >= 0 && count < 1e12)
            return count * units[i].seconds;
    return NAN;
}

size_t columns_source(const struct columns *columns, size_t feature)
{
    const struct column *features = columns->features;
    for (size_t c = 0; c < feature && features[c].derivation == AS_GIVEN; c++)
        if (strcmp(features[c].name, features[feature].name) == 0)
            return c;
    return columns->count;
}

bool columns_need_format_2(const struct columns *columns)
{
    for (size_t c = 0; columns && c < columns->count; c++)
        if (columns->features[c].has_range || columns->features[c].blank != BLANK_IS_MEAN)
            return true;
    return columns && (columns->label.has_range || columns->label.is_real ||
                       columns->label.decimal_mark || columns_horizons(columns) > 0);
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
        struct cos_sin point = cos_sin(radians);
        *to++ = (struct entry){index, point.cos};
        *to++ = (struct entry){index + 1, point.sin};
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

bool words_add(csvm_context *context, struct pool *pool, struct words *words, const char *word)
{
    size_t count = words->count;
    if ((count & (count - 1)) == 0) { /* the room doubles at each power of two */
        const char **items = pool_take(context, pool, 2 * count + 1, sizeof *items);
        if (!items)
            return false;
        words->items = count > 0 ? memcpy(items, words->items, count * sizeof *items) : items;
    }
    if (word)
        words->items[words->count++] = word;
    return word != NULL;
}

static bool own_column(csvm_context *context, struct pool *pool, struct column *column)
{
    struct timing *timing = &column->timing;
    const char **strings[] = {&column->name, &column->decimal_mark, &timing->format, &timing->by};
    for (size_t i = 0; i < sizeof strings / sizeof *strings; i++)
        if (*strings[i])
            *strings[i] = pool_string(context, pool, *strings[i]);
    return words_copy(context, pool, &column->words) &&
           words_copy(context, pool, &column->missing) &&
           words_copy(context, pool, &timing->ahead) &&
           words_copy(context, pool, &timing->columns) && context_ok(context);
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
