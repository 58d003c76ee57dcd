/* From data to a tuned, calibrated and cross-validated model. */
#ifndef TUNE_AUTO_H
#define TUNE_AUTO_H

#include "select/summary.h"

/* As csvm_auto. On failure both are NULL. */
bool train_automatically(csvm_context *context, const csvm_data *data, const csvm_options *options,
                         csvm_model **model, csvm_summary **summary);

#endif
