/* Data sets from a caller's arrays, which are copied. Column j becomes feature j + 1. */
#ifndef DATA_ARRAYS_H
#define DATA_ARRAYS_H

#include "data/columns.h"

struct arrays {
    size_t rows;
    size_t width;         /* dense: the length of a row */
    const size_t *starts; /* sparse: rows + 1 offsets; NULL if dense */
    const int *columns;   /* sparse: the column of each value */
    const double *values;
    const double *labels; /* may be NULL */
    const float *floats;  /* dense: in place of `values` */
};

csvm_data *data_from_arrays(csvm_context *context, const struct arrays *arrays);
bool data_set_weights(csvm_context *context, csvm_data *data, const double *weights);
bool data_name_labels(csvm_context *context, csvm_data *data, struct words words, double period);

/* Rows whose keys compare equal share a group. There is one key of `size` bytes for each row. */
bool data_set_groups(csvm_context *context, csvm_data *data, const void *keys, size_t size,
                     int (*compare)(const void *, const void *));
bool data_set_numbered_groups(csvm_context *context, csvm_data *data, const double *groups);

#endif
