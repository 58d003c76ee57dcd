/* Data sets from a caller's arrays, and their weights, groups and words. */
#ifndef DATA_ARRAYS_H
#define DATA_ARRAYS_H

#include "data/columns.h"

/* Checks the rows, and borrows them. `labels` are copied, and may be NULL. NULL on failure. */
csvm_data *data_borrow(csvm_context *context, struct view rows, const double *labels);
/* The same with a copy of the rows. */
csvm_data *data_copy(csvm_context *context, struct view rows, const double *labels);

bool data_set_weights(csvm_context *context, csvm_data *data, const double *weights);
bool data_name_labels(csvm_context *context, csvm_data *data, struct words words, double period);

/* Rows whose keys compare equal share a group. There is one key of `size` bytes for each row. */
bool data_set_groups(csvm_context *context, csvm_data *data, const void *keys, size_t size,
                     int (*compare)(const void *, const void *));
bool data_set_numbered_groups(csvm_context *context, csvm_data *data, const double *groups);

#endif
