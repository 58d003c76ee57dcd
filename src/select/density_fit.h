/* What -b 1 adds to a model of moments: the three parameters of its distribution. */
#ifndef SELECT_DENSITY_FIT_H
#define SELECT_DENSITY_FIT_H

#include "select/held_out.h"

bool fit_density(const struct learner *learner, const struct labelled_rows *rows,
                 csvm_model *model);

#endif
