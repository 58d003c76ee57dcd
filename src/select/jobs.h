/* The two whole jobs behind both public APIs. `random` draws the folds. */
#ifndef SELECT_JOBS_H
#define SELECT_JOBS_H

#include "base/random.h"
#include "learn/options.h"
#include "model/model.h"

/* The model borrows the data's entries, unless it has scaled them. */
csvm_model *train_model(csvm_context *context, const csvm_data *data, const csvm_options *options,
                        struct random *random);

/* `labels` and `scores` are as csvm_cross_validate describes them. */
bool cross_validate(csvm_context *context, const csvm_data *data, const csvm_options *options,
                    size_t fold_count, struct random *random, double *labels, csvm_scores **scores);

#endif
