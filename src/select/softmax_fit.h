/* What -b 1 adds to a model of a type that LIBSVM lacks: its softmax and, with a ring, its arcs. */
#ifndef SELECT_SOFTMAX_FIT_H
#define SELECT_SOFTMAX_FIT_H

#include "learn/learner.h"

/* `values` are the held-out outputs of the listed rows, and their `weights` have a mean of 1. */
bool fit_softmax(const struct learner *learner, struct row_list list, const double *values,
                 const double *weights, csvm_model *model);

#endif
