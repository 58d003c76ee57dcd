/* The importance of the data's own columns, from that of the features that they became. */
#ifndef TUNE_IMPORTANCE_H
#define TUNE_IMPORTANCE_H

#include "select/summary.h"

bool keep_importances(csvm_context *context, const csvm_data *data, const double *by_feature,
                      size_t features, csvm_summary *summary);

#endif
