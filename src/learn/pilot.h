/* Any type's labels as a few numbers for least squares, which finds widths and kernels for it. */
#ifndef LEARN_PILOT_H
#define LEARN_PILOT_H

#include "learn/learner.h"
#include "squares/widths.h"

/* Sets them for the listed rows. The arrays come from `pool`, and go by the data's rows. */
bool pilot_targets(const struct learner *learner, struct row_list rows, struct pool *pool,
                   struct width_targets *targets);

/* How many features the data has, from feature 1 on. */
size_t pilot_features(const struct training *training);

/* The weight of a row in a fit: its own times its class's. */
double fitting_weight(const struct training *training, size_t row);

#endif
