/* The solver of problem.h, a decomposition method (decomposition.c). It knows no labels, files,
 * types or kernels. */
#ifndef SOLVER_SOLVER_H
#define SOLVER_SOLVER_H

#include "kernel/matrix.h"
#include "solver/problem.h"

struct solver;

struct stopping {
    /* On the KKT violation: that of the maximal violating pair where there are equalities, as in
     * LIBSVM, and otherwise the largest projected gradient. */
    double tolerance;
    bool shrinking;
    double share; /* of the whole call's progress */
    /* 0 to go on for as long as the objective falls. Infinite bounds may let it fall for ever, so
     * they have a limit of their own. */
    size_t most_steps;
};

/* Why a run ended. */
enum ending { CONVERGED, STEP_LIMIT, PRECISION_LIMIT };

/* What a solver has done since it was opened. */
struct work {
    size_t smo_steps, newton_steps;
    size_t sweep_steps;
    size_t tours;     /* of the neighbourhoods */
    size_t gradients; /* that working-set selection has looked at */
};

struct solution {
    double objective;
    double rho[MOST_GROUPS]; /* each equality's multiplier: u times the gradient where free */
    enum ending ending;
    size_t steps; /* all the work since the solver was opened, as so many SMO steps */
    struct work work;
};

/* `problem` and its arrays are borrowed. */
struct solver *solver_open(csvm_context *context, struct matrix *matrix,
                           const struct problem *problem);
void solver_close(struct solver *solver);

/* f less the target, by dimension and point, as the last run left it. */
const double *const *solver_f(const struct solver *solver);

/* After the last run: works the objective out again in double, if single precision may have moved
 * it by more than this share of it. */
bool solver_polish_objective(struct solver *solver, double share, struct solution *solution);

/* Multiplies beta and f by `factor`, for a caller who does the same to the multipliers. */
void solver_scale(struct solver *solver, double factor);

/* Variables come point by point, and every point has some. A solver may be run again on other
 * multipliers or bounds: it keeps f, and pays only for the points whose beta differs. */
bool solver_run(struct solver *solver, struct multipliers *multipliers, struct stopping stopping,
                struct solution *solution);

#endif
