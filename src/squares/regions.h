/* For more rows than one system should hold. The feature space is cut along principal axes, and
 * each region is fitted to its own rows and to as many again of those nearest to it. */
#ifndef SQUARES_REGIONS_H
#define SQUARES_REGIONS_H

#include "model/partition.h"

struct regions {
    struct partition partition; /* of rows as they are before their widths */
    size_t size;                /* the rows in each */
    uint32_t *rows;             /* [region][size]: positions in the view, rising */
};

/* Allocates from `pool`. There is one region if all the rows fit in `size`. */
bool regions_cut(csvm_context *context, struct pool *pool, struct view rows, size_t size,
                 struct regions *regions);

#endif
