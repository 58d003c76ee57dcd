/* The named columns of a table, and the features that each becomes: a number is one, an angle is a
 * cosine and a sine, and text is an indicator for each word. A gap is NaN in them all. */
#ifndef DATA_COLUMNS_H
#define DATA_COLUMNS_H

#include "base/text.h"
#include "data/data.h"

enum { MOST_COLUMNS = 1000000, MOST_TIME_COLUMNS = 6 };

struct words {
    const char **items;
    size_t count;
};

/* What a blank means among words. Format 1 knows only the first. */
enum blank {
    BLANK_IS_MEAN,
    BLANK_IS_GAP,  /* it sets no indicator */
    BLANK_IS_USUAL /* the same, and training met it, so it is not counted as a gap */
};

/* How a forecast's feature comes from the column of its name, or from the time. */
enum derivation { AS_GIVEN, EARLIER, CHANGE, TIME_OF_DAY, SEASON };

struct column {
    const char *name;
    double period; /* 0 unless it holds angles */
    bool wraps;    /* every number is a real direction, even beyond the period */
    /* Word i stands for i; or, with a period, for the angle i * period / count. */
    struct words words;
    struct words missing; /* its codes for a gap, given or found */
    enum blank blank;
    bool is_real;           /* no number is taken for a code unless it is listed */
    bool has_range;         /* never in format 1 */
    double least, greatest; /* of its numbers in training */
    enum derivation derivation;
    double lag; /* in seconds */
    /* What holds for the whole table is kept with its label. */
    const char *decimal_mark; /* NULL unless it was given */
    struct timing {
        struct words ahead; /* the horizons as they were typed; none unless it is a forecast */
        struct words columns;
        const char *format, *by; /* or NULL */
        bool is_plain;           /* the times are mere numbers, of no calendar */
        double step;             /* the usual time between two rows of a series */
    } timing;
};

/* Labels that are words need a label column, even where there is no table and so no features. */
struct columns {
    struct column label;
    size_t count;
    struct column *features; /* those as given come first */
};

static inline bool is_table(const struct columns *columns)
{
    return columns && columns->count > 0;
}

static inline bool has_word_labels(const struct columns *columns)
{
    return columns && columns->label.words.count > 0;
}

/* 0 unless the columns, which may be NULL, are a forecast's. */
static inline size_t columns_horizons(const struct columns *columns)
{
    return columns ? columns->label.timing.ahead.count : 0;
}

/* The seconds in "90m" or the like, or in a bare number of steps. NaN if it is neither. */
double duration_of(const char *text, double step);

static inline double columns_horizon(const struct columns *columns, size_t horizon)
{
    return duration_of(columns->label.timing.ahead.items[horizon], columns->label.timing.step);
}

/* The feature that a derived one comes from, or `columns->count` if there is none. */
size_t columns_source(const struct columns *columns, size_t feature);

/* Whether the model file has to say more of them than format 1 can. They may be NULL. */
bool columns_need_format_2(const struct columns *columns);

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
 * below 0 sets no indicator. */
struct entry *column_expand(const struct column *column, double value, int index, struct entry *to);

/* Borrows the word, for a list that only this has made. False if the word is NULL. */
bool words_add(csvm_context *context, struct pool *pool, struct words *words, const char *word);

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
