/* The precomputed kernel. A row holds its serial number, from 1, and then its kernel value with
 * each training row in the order of their serial numbers. */
#ifndef KERNEL_PRECOMPUTED_H
#define KERNEL_PRECOMPUTED_H

#include "data/data.h"

static inline size_t serial_of(const struct view *rows, size_t row)
{
    return (size_t)view_value(rows, row, 0);
}

/* A row's kernel values, by serial number. */
struct kernel_row {
    const float *floats;
    const double *doubles;
    size_t stride; /* of the doubles */
};

static inline struct kernel_row kernel_row_of(const struct view *rows, size_t i)
{
    size_t row = view_stored_row(rows, i);
    if (rows->rows)
        return (struct kernel_row){NULL, &rows->rows[row].entries[1].value,
                                   sizeof(struct entry) / sizeof(double)};
    size_t start = (rows->starts ? rows->starts[row] : row * rows->width) + !rows->is_kernel;
    return rows->floats ? (struct kernel_row){rows->floats + start}
                        : (struct kernel_row){NULL, rows->doubles + start, 1};
}

static inline double kernel_row_at(struct kernel_row row, size_t serial)
{
    return row.floats ? row.floats[serial - 1] : row.doubles[(serial - 1) * row.stride];
}

/* Whether the row starts with a serial number that can be used. */
bool has_serial(const struct view *rows, size_t row);

/* For rows that have them. */
size_t largest_serial(const struct view *rows);

/* Points the view at rows that hold just their serial numbers, in `pool`. */
bool keep_serials(csvm_context *context, struct pool *pool, struct view *rows);

/* Checks that a row of `data` has a value for every serial number up to `serial`. */
bool check_kernel_row(csvm_context *context, const csvm_data *data, size_t row, size_t serial);

/* Checks all the rows of a training set. */
bool check_kernel_matrix(csvm_context *context, const csvm_data *data);

#endif
