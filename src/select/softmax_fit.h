/* What -b 1 adds to a model of a type that LIBSVM lacks: its softmax. */
#ifndef SELECT_SOFTMAX_FIT_H
#define SELECT_SOFTMAX_FIT_H

#include "select/held_out.h"

bool fit_softmax(const struct learner *learner, const struct labelled_rows *rows,
                 csvm_model *model);

#endif
