/* Rows as they were given, in their original order, with their labels. */
#ifndef DATA_DATA_H
#define DATA_DATA_H

#include <stddef.h>
#include <stdint.h>

#include "base/context.h"
#include "base/memory.h"
#include "data/view.h"

enum { MOST_ROWS = 1000000000 };

struct csvm_data {
    size_t count, capacity;
    size_t labels_per_row;
    struct row *rows; /* NULL for an array */
    struct view array;
    double *labels;
    size_t *lines;    /* each row's line in its file; NULL for an array */
    double *weights;  /* NULL for all 1 */
    uint32_t *groups; /* numbered from 0 as they first appear, or NULL */
    size_t group_count;
    /* By row, for a table; or NULL. */
    double *times;      /* in seconds */
    double *present;    /* the label's value at the row's own time, or NaN */
    double *gaps;       /* how many inputs were missing, or far outside the training range */
    const char **texts; /* cells that are copied to the output, `texts_per_row` each */
    size_t texts_per_row;
    bool is_repeat;
    const double *later_labels; /* [row][horizon], as learn/horizons.h gives them; or NULL */
    size_t later_count;
    double horizon;           /* the longest time from a row to its label, in seconds */
    const csvm_split *splits; /* the caller's own, for cross-validation; or NULL */
    size_t split_count;
    const char *file;              /* NULL for arrays */
    const struct columns *columns; /* NULL unless it is a table, or its labels are words */
    struct pool storage;
};

/* Some of the data's rows, in an order that matters. */
struct row_list {
    const uint32_t *rows;
    size_t count;
};

csvm_data *data_new(csvm_context *context, const char *file, size_t labels_per_row);
void data_free(csvm_data *data);

/* Makes room for `more` rows after the present ones. */
bool data_reserve(csvm_context *context, csvm_data *data, size_t more);

static inline struct view data_view(const csvm_data *data)
{
    return data->rows ? view_of_rows(data->rows, data->count) : data->array;
}

static inline double data_weight(const csvm_data *data, size_t row)
{
    return data->weights ? data->weights[row] : 1;
}

/* The rows whose weight is above 0, with room for all the others after them. NULL on failure. */
uint32_t *data_weighted_rows(csvm_context *context, struct pool *pool, const csvm_data *data,
                             size_t *count);

/* Checks them, and keeps a copy. */
bool data_set_splits(csvm_context *context, csvm_data *data, const csvm_split *splits,
                     size_t count);

/* The row's line in its file, or else its number from 1. */
static inline size_t data_line(const csvm_data *data, size_t row)
{
    return data->lines ? data->lines[row] : row + 1;
}

size_t rows_entry_count(const struct row *rows, size_t count);

/* Fails with a message that says where the row came from. */
bool fail_at_row(csvm_context *context, const csvm_data *data, size_t row, const char *format, ...)
    PRINTF_LIKE(4);
/* The same for a line of a file. */
bool fail_at_line(csvm_context *context, const char *file, size_t line, const char *format, ...)
    PRINTF_LIKE(4);

/* What to call the whole data set in a message. */
static inline const char *data_name(const csvm_data *data)
{
    return data->file ? data->file : "the data";
}

#endif
