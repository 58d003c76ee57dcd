/* What -b 1 adds to a model. */
#ifndef SELECT_CALIBRATION_H
#define SELECT_CALIBRATION_H

#include "select/held_out.h"
#include "select/split.h"

enum { CALIBRATION_FOLDS = 5 };

/* Calibrates as the model's kind of output asks. For a one-class model it may warn, and so must run
 * on the calling thread. */
calibrator calibrate;

/* The same from held-out outputs that are already there, for any kind but one-class. */
bool calibrate_on(const struct learner *learner, const struct held_out *set, csvm_model *model);

/* One against one: a sigmoid for each pair. */
calibrator calibrate_pairs;

/* Cross-validation calibrates where LIBSVM's does. The added types predict the same without. */
static inline bool calibrates_folds(const csvm_options *options)
{
    return options->probability && !type_has(options->type, CSVM_IS_ADDED);
}

#endif
