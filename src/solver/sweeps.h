/* The inner level for a linear kernel with many variables: single-variable steps in random order,
 * which need only w and no matrix (Hsieh, Chang, Lin, Keerthi and Sundararajan 2008). */
#ifndef SOLVER_SWEEPS_H
#define SOLVER_SWEEPS_H

#include "solver/state.h"

/* Moves the level's variables, towards a gap of `goal`, and notes the changes of beta. If that
 * would gain nothing it changes nothing. */
bool sweep_level(struct solver *solver, struct level *level, double goal, struct yield *yield);

#endif
