/* A member's outputs, but for rho, on a few rows at a time: kernel values a tile at a time,
 * or for a linear model its weights. */
#ifndef MODEL_SUMS_H
#define MODEL_SUMS_H

#include "model/prepared.h"

enum { MOST_SUMMED_ROWS = 4 * MOST_TILE_POINTS };

/* Gets the sums of one row, which are `stride` apart. */
typedef void sums_receiver(void *user, size_t row, const double *sums, size_t stride);

/* The support vectors in the precision that `data` allows and the model can bear. NULL on failure.
 */
const struct prepared_support *support_for(csvm_context *context, const struct member *member,
                                           const csvm_data *data);

/* Calls `receive` once for each row, in no set order. */
bool sum_rows(csvm_context *context, const struct member *member,
              const struct prepared_support *support, const struct view *rows,
              sums_receiver *receive, void *user);

#endif
