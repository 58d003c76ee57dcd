/* Predicts each row with a model that was trained without it. */
#ifndef SELECT_CROSS_VALIDATION_H
#define SELECT_CROSS_VALIDATION_H

#include "base/random.h"
#include "data/data.h"
#include "learn/options.h"

/* `labels` and `scores` are as csvm_cross_validate describes them. */
bool cross_validate(csvm_context *context, const csvm_data *data, const csvm_options *options,
                    size_t fold_count, struct random *random, double *labels, csvm_scores **scores);

#endif
