/* The kernel search sees samples of a few thousand rows. With many more, fewer rounds of widths and
 * a larger C are often better, so its choice is rehearsed on one whole split. */
#ifndef TUNE_REHEARSAL_H
#define TUNE_REHEARSAL_H

#include "learn/learner.h"
#include "tune/kernel_search.h"

/* Revises whichever of the kernel, the rounds, C and the regions' size the options of least squares
 * were not given. */
bool rehearse(const struct learner *learner, const struct folds *folds,
              const struct kernel_choice *found, double deadline, csvm_options *options);

#endif
