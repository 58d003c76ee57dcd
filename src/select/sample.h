/* Weighted samples, for calibration. */
#ifndef SELECT_SAMPLE_H
#define SELECT_SAMPLE_H

#include "data/data.h"

/* The listed rows' weights over their mean, so that they still sum to the count. NULL on failure.
 */
double *relative_weights(csvm_context *context, struct pool *pool, const csvm_data *data,
                         struct row_list list);

/* A value, with its own weight plus that of all lower ones. */
struct ranked {
    double value, weight_so_far;
};

/* In rising order. NULL on failure. */
struct ranked *rank_values(csvm_context *context, struct pool *pool, const double *values,
                           const double *weights, size_t count);

/* With weights of 1, the value at this position, from 0; a fraction is dropped. */
double value_at_rank(const struct ranked *ranked, size_t count, double rank);

#endif
