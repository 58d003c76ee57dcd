/* Rows as they were given: sparse, in double, in their original order. */
#ifndef DATA_DATA_H
#define DATA_DATA_H

#include <stddef.h>
#include <stdint.h>

#include "base/context.h"
#include "base/memory.h"

enum { MOST_ROWS = 1000000000 };

/* Laid out as svm_node is, so that the rows of an svm.h caller are used where they lie. */
struct __attribute__((may_alias)) entry {
    int index;
    double value;
};

/* Indices rise, and values are finite, but for the gaps in a table. */
struct row {
    const struct entry *entries;
    size_t count;
};

struct csvm_data {
    size_t count, capacity;
    size_t labels_per_row;
    bool is_single; /* it came as floats, and may be predicted in single precision */
    struct row *rows;
    double *labels;
    size_t *lines;    /* each row's line in its file, or its number from 1 */
    double *weights;  /* NULL for all 1 */
    uint32_t *groups; /* numbered from 0 as they first appear, or NULL */
    size_t group_count;
    const char *file;              /* NULL for arrays */
    const struct columns *columns; /* NULL unless it is a table, or its labels are words */
    struct pool storage;
};

csvm_data *data_new(csvm_context *context, const char *file, size_t labels_per_row);
void data_free(csvm_data *data);

/* Makes room for `more` rows after the present ones. */
bool data_reserve(csvm_context *context, csvm_data *data, size_t more);

/* Checks a row from an array and appends it, borrowing its entries. Needs the room reserved. */
bool data_append(csvm_context *context, csvm_data *data, struct row row, double label);

int data_largest_index(const csvm_data *data);
size_t rows_entry_count(const struct row *rows, size_t count);

/* Copies the entries of borrowed rows into `pool`. */
bool rows_own(csvm_context *context, struct pool *pool, struct row *rows, size_t count);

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
