/* Which folds the options and the data ask for. Only present rows are in them. */
#ifndef SELECT_FOLD_RULES_H
#define SELECT_FOLD_RULES_H

#include "learn/learner.h"
#include "select/folds.h"

/* For a cross-validation or a search. Each fold has rows to train on. With a warning, there are
 * fewer than `count` if there are too few rows or groups. */
bool choose_folds(const struct learner *learner, size_t count, struct random *random,
                  struct pool *pool, struct folds *folds);

/* They test every row of the list, but some may have no rows to test or none to train on. Rows of a
 * single group are cut as if they had none. */
bool calibration_folds(const struct learner *learner, struct row_list list, size_t count,
                       struct random *random, struct pool *pool, struct folds *folds);

/* The same, but cut as a cross-validation's are, and never class by class as LIBSVM's calibration
 * is. */
bool validation_folds(const struct learner *learner, struct row_list list, size_t count,
                      struct pool *pool, struct folds *folds);

/* For the score of --auto: those of all the rows, unless the user has asked for others. */
bool automatic_folds(const struct learner *learner, struct random *random, struct pool *pool,
                     struct folds *folds);

#endif
