/* What -b 1 adds to a model of one of LIBSVM's types. */
#ifndef SELECT_CALIBRATION_H
#define SELECT_CALIBRATION_H

#include "base/text.h"
#include "model/model.h"
#include "select/folds.h"

/* fit_model, and calibration too unless `random` is NULL. It may warn, and so is for the
 * calling thread, only for a one-class model. */
csvm_model *fit_calibrated(struct training *training, struct row_list list, struct random *random,
                           double share, struct text *log);

#endif
