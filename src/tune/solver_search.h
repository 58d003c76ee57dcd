/* The search for C or nu, gamma and epsilon of a type that the solver serves, by that type's own
 * score on samples of a few splits. Least squares has chosen the kernel and the widths, and gives
 * the start.
 */
#ifndef TUNE_SOLVER_SEARCH_H
#define TUNE_SOLVER_SEARCH_H

#include "learn/learner.h"
#include "tune/kernel_search.h"

/* Sets whichever of the three `options` was not given. `rows` are all those of the folds. */
bool search_solver_options(const struct learner *learner, struct row_list rows,
                           const struct folds *folds, const struct kernel_choice *pilot,
                           double deadline, csvm_options *options);

#endif
