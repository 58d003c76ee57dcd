/* The named columns of a table, and the features that each becomes: a number is one, an angle is a
 * cosine and a sine, and text is an indicator for each word. A gap is NaN in them all. */
#ifndef DATA_COLUMNS_H
#define DATA_COLUMNS_H

#include "base/text.h"
#include "data/data.h"

enum { MOST_COLUMNS = 1000000 };

struct words {
    const char **items;
    size_t count;
};

struct column {
    const char *name;
    double period; /* 0 unless it holds angles */
    bool wraps;    /* every number is a real direction, even beyond the period */
    /* Word i stands for i; or, with a period, for the angle i * period / count. */
    struct words words;
    struct words missing; /* the user's codes for a gap */
};

/* Labels that are words need a label column, even where there is no table and so no features. */
struct columns {
    struct column label;
    size_t count;
    struct column *features;
};

static inline bool is_table(const struct columns *columns)
{
    return columns && columns->count > 0;
}

static inline bool has_word_labels(const struct columns *columns)
{
    return columns && columns->label.words.count > 0;
}

static inline bool column_is_text(const struct column *column)
{
    return column->period == 0 && column->words.count > 0;
}

/* The number that a word stands for, and the reverse, which is NULL if there is no such word. */
double column_value(const struct column *column, size_t word);
const char *column_word(const struct column *column, double value);

/* As its word, or else as a number. `columns` may be NULL. */
void add_label(struct text *text, const struct columns *columns, double label);

/* How many features a column becomes, and all of them do. */
size_t column_width(const struct column *column);
size_t columns_width(const struct columns *columns);

/* How many entries column_expand writes. */
size_t column_entries(const struct column *column, double value);
/* Writes a cell's features, whose first index is given, and returns their end. For text, a value
 * below 0 is a word that the column does not know. */
struct entry *column_expand(const struct column *column, double value, int index, struct entry *to);

/* Deep copies, into `pool`. */
bool words_copy(csvm_context *context, struct pool *pool, struct words *words);
struct columns *columns_copy(csvm_context *context, struct pool *pool,
                             const struct columns *columns);

static inline bool is_period(double value)
{
    return value >= 1e-100 && value <= 1e100;
}

/* The same direction, in [0, period). */
double wrapped_angle(double angle, double period);

#endif
