/* A row that was pasted twice would be tested on itself, and the search would learn to memorise. */
#ifndef TUNE_COPIES_H
#define TUNE_COPIES_H

#include "data/data.h"

/* Makes `to` the data with each copy's weight moved to the row that it repeats, which poses the
 * same problem. originals[row] is that row, or the row itself. They are NULL if nothing was moved.
 */
bool merge_copies(csvm_context *context, struct pool *pool, const csvm_data *data, csvm_data *to,
                  const uint32_t **originals);

#endif
