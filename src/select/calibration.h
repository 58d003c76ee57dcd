/* What -b 1 adds to a model. */
#ifndef SELECT_CALIBRATION_H
#define SELECT_CALIBRATION_H

#include "base/text.h"
#include "model/model.h"
#include "select/folds.h"

/* fit_model, and calibration too unless `random` is NULL. It may warn, and so is for the
 * calling thread, only for a one-class model. */
csvm_model *fit_calibrated(struct training *training, struct row_list list, struct random *random,
                           double share, struct text *log);

/* Cross-validation calibrates where LIBSVM's does. Types 5 to 9 predict the same without. */
static inline bool calibrates_folds(const csvm_options *options)
{
    return options->probability && !type_has(options->type, CSVM_IS_ADDED);
}

#endif
