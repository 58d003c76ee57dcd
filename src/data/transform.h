/* What a model does to a row before the kernel sees it: (value - centre) / spread for each feature
 * that its training rows had. Other features stay as they are. */
#ifndef DATA_TRANSFORM_H
#define DATA_TRANSFORM_H

#include <stdint.h>

#include "data/data.h"

struct transform {
    size_t count;
    int *indices; /* rising */
    double *centres, *spreads;
};

/* These three allocate from `pool`, and give NULL on failure. */
struct transform *transform_new(csvm_context *context, struct pool *pool, size_t count);
struct transform *transform_copy(csvm_context *context, struct pool *pool,
                                 const struct transform *transform);
/* The mean and standard deviation over the listed rows. If most of their values are 0, the centres
 * are 0 too, so that sparse rows stay sparse. */
struct transform *transform_fit(csvm_context *context, struct pool *pool, const csvm_data *data,
                                const uint32_t *rows, size_t count);

/* Points the rows at their transformed entries, which come from `pool`. */
bool transform_rows(csvm_context *context, struct pool *pool, const struct transform *transform,
                    struct row *rows, size_t count);

#endif
