/* Dual coordinate descent for a linear kernel: sweeps of single-variable steps in random order,
 * which need only w and no matrix (Hsieh, Chang, Lin, Keerthi and Sundararajan 2008). */
#ifndef SOLVER_SWEEPS_H
#define SOLVER_SWEEPS_H

#include "solver/state.h"

struct sweep_result {
    double gain; /* by how much the objective fell */
    size_t steps;
};

/* Moves the variables towards a violation of `goal`, and lists the changes of beta. If that would
 * gain nothing it changes nothing. */
bool sweep_active_set(struct solver *solver, struct active_set *active, double goal,
                      struct sweep_result *result);

#endif
