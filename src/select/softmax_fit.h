/* What -b 1 adds to a model of types 5 to 9: its softmax and, with a ring, its arcs' levels. */
#ifndef SELECT_SOFTMAX_FIT_H
#define SELECT_SOFTMAX_FIT_H

#include "model/model.h"
#include "select/folds.h"

/* `values` are the held-out outputs of the listed rows. */
bool fit_softmax(const struct training *training, struct row_list list, const double *values,
                 csvm_model *model);

#endif
