/* The one quadratic program behind every hinge type: the dual of an SVM.
 *
 * Variable v belongs to a point p(v) and has a direction u(v): +1 or -1, or a vector in the plane.
 * With beta(p) the sum of alpha(v) u(v) over a point's variables, and
 *
 *     f(p) = sum over points q of beta(q) (K(p, q) + kernel_shift),
 *
 * minimise  sum of beta(p) . (f(p) / 2 - target(p))  -  sum of gain(v) alpha(v)
 *
 * for 0 <= alpha(v) <= bound(p). The variables may fall into groups, each with an equality
 * constraint: the group's sum of alpha(v) u(v) stays as it was at the start.
 *
 * The gradient of variable v is u(v) . (f(p) - target(p)) - gain(v). */
#ifndef SOLVER_PROBLEM_H
#define SOLVER_PROBLEM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { MOST_GROUPS = 2 };

/* Shared by many variables. */
struct direction {
    double x, y;
    double gain;
    uint8_t group;
    uint8_t bin_up, bin_down; /* set by the solver; see selection.h */
};

struct variable {
    uint32_t point; /* a position among the problem's points */
    uint32_t direction;
    double alpha;
};

struct problem {
    size_t dimensions; /* 1 or 2 */
    size_t groups;     /* equality constraints; none in the plane */
    double kernel_shift;
    size_t point_count;
    const uint32_t *points; /* of the kernel matrix, rising */
    const double *targets;  /* in one dimension, or NULL for all 0 */
    const double *bounds;   /* above 0, and perhaps infinite */
};

/* The dual variables: a feasible start going in, and the solution coming out. */
struct multipliers {
    size_t count;
    struct variable *variables;
    size_t direction_count;
    struct direction *directions;
};

#endif
