/* LIBSVM's five formulations, each a problem for the solver in one dimension. */
#ifndef LEARN_SIGNED_PROBLEM_H
#define LEARN_SIGNED_PROBLEM_H

#include "learn/fit.h"

struct signed_problem {
    size_t count;
    uint32_t *points;
    double *bounds;
    double *targets; /* +1 or -1, or the number to fit */
    size_t *cells;   /* where each point's result goes in a step's coefficients */
    struct pool storage;
};

/* With room for `most` points. Free the problem's storage even if this fails. */
bool signed_problem_open(const struct fit *fit, size_t most, struct signed_problem *problem);

/* Adds the point at a position of the fit, unless its weight is 0. Points must rise. */
void signed_problem_add(const struct fit *fit, size_t position, double target, size_t column,
                        struct signed_problem *problem);

/* Solves it as the fit's type asks, and fills in each step's coefficients, and its rho and
 * report for `output`. `share` is of the fit's progress. */
bool signed_problem_solve(struct fit *fit, struct signed_problem *problem, size_t output,
                          double share);

#endif
