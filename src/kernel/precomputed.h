/* The precomputed kernel. A row holds its serial number, from 1, and then its kernel value with
 * each training row in the order of their serial numbers. */
#ifndef KERNEL_PRECOMPUTED_H
#define KERNEL_PRECOMPUTED_H

#include "data/data.h"

static inline size_t serial_of(struct row row)
{
    return (size_t)row.entries[0].value;
}

/* Whether the row starts with a serial number that can be used. */
bool has_serial(struct row row);

/* For rows that have them. */
size_t largest_serial(const struct row *rows, size_t count);

/* Checks that a row of `data` has a value for every serial number up to `serial`. */
bool check_kernel_row(csvm_context *context, const csvm_data *data, size_t row, size_t serial);

/* Checks all the rows of a training set. */
bool check_kernel_matrix(csvm_context *context, const csvm_data *data);

#endif
