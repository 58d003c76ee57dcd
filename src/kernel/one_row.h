/* The kernel values of a single row, straight from rows that end at index -1 as svm.h's do. Nothing
 * is packed or kept, since their owner may change them between calls. */
#ifndef KERNEL_ONE_ROW_H
#define KERNEL_ONE_ROW_H

#include "data/data.h"
#include "simd/simd.h"

struct row row_up_to_end(const struct entry *entries);

/* Returns K(row, others[i]) for each i, in memory from `pool`, or NULL on failure. */
double *kernel_of_one_row(csvm_context *context, struct pool *pool,
                          const struct kernel_formula *formula, struct row row,
                          const struct entry *const *others, size_t count);

#endif
