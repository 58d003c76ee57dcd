/* The folds of a cross-validation, as the options and the data's groups ask for them. */
#ifndef SELECT_FOLD_RULES_H
#define SELECT_FOLD_RULES_H

#include "select/folds.h"

/* Every row, in order; NULL rows on failure. */
struct row_list all_rows(struct training *training);

/* With a warning, there are fewer than `count` if there are too few rows or groups. */
bool choose_folds(struct training *training, size_t count, struct random *random,
                  struct folds *folds);

/* Always `count` of them, of which some may be empty. Rows of a single group are cut as if they had
 * none. */
bool calibration_folds(const struct training *training, struct row_list list, size_t count,
                       struct random *random, struct pool *pool, struct folds *folds);

#endif
