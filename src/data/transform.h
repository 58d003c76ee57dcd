/* What a model does to a row before the kernel sees it: (value - centre) / spread for each feature
 * that its training rows had. Other features stay as they are. In a table, a gap first becomes the
 * training mean. */
#ifndef DATA_TRANSFORM_H
#define DATA_TRANSFORM_H

#include <stdint.h>

#include "data/data.h"

struct transform {
    size_t count;
    int *indices;              /* rising */
    double *centres, *spreads; /* a spread of DBL_MAX drops its feature */
    double *means;
    size_t *next_centred; /* by slot, the first from it on whose centre is not 0, or else `count` */
};

/* These three allocate from `pool`, and give NULL on failure. */
struct transform *transform_new(csvm_context *context, struct pool *pool, size_t count);
struct transform *transform_copy(csvm_context *context, struct pool *pool,
                                 const struct transform *transform);
/* The mean and standard deviation over the listed rows. If most of their values are 0, the centres
 * are 0 too, so that sparse rows stay sparse. Of a table, the columns of plain numbers are
 * always centred and scaled if it `scales`, and no others are. */
struct transform *transform_fit(csvm_context *context, struct pool *pool, const csvm_data *data,
                                const uint32_t *rows, size_t count, bool scales);

/* Sets `next_centred`, once the centres are in. */
void transform_settle(struct transform *transform);

/* `to` needs room for the row's entries and one for each of the transform's features. */
struct row transform_row(const struct transform *transform, struct row row, struct entry *to);

#endif
