/* The solver of problem.h. It knows no labels, files or types. */
#ifndef SOLVER_SOLVER_H
#define SOLVER_SOLVER_H

#include "kernel/matrix.h"
#include "solver/problem.h"

struct solver;

struct stopping {
    double
        tolerance; /* on the gap: LIBSVM's rule with groups, else the largest projected gradient */
    bool shrinking;
    double share;      /* of the whole call's progress */
    size_t most_steps; /* 0 for the usual limit */
};

struct solution {
    double objective;
    double rho[MOST_GROUPS]; /* each group's multiplier: the mean of u times the gradient */
    bool converged;
    size_t steps; /* since the solver was opened */
};

/* `problem` and its arrays are borrowed. */
struct solver *solver_open(csvm_context *context, struct matrix *matrix,
                           const struct problem *problem);
void solver_close(struct solver *solver);

/* Multiplies beta by `factor`, and f to match, for a caller who does the same to the multipliers.
 */
void solver_scale(struct solver *solver, double factor);

/* Variables come point by point. A solver may be run again on other multipliers or bounds: it keeps
 * f, and pays only for the points whose beta differs. */
bool solver_run(struct solver *solver, struct multipliers *multipliers, struct stopping stopping,
                struct solution *solution);

#endif
