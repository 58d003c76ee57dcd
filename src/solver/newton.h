/* An active-set method for blocks on which SMO crawls: large C with a nearly singular kernel.
 * It keeps a Cholesky factor for some of the variables, its members, and moves them all at once to
 * their joint optimum, or until one meets a bound and leaves. Then the worst violators join. */
#ifndef SOLVER_NEWTON_H
#define SOLVER_NEWTON_H

#include "solver/block.h"

/* Returns how many steps it took. It may stop short of `goal`, but never makes things worse. */
size_t newton_steps(struct block *block, double goal, size_t most_steps);

#endif
