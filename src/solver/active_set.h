/* The variables that are still in play, packed densely with their points. The first active set is
 * the whole problem, and each shrinking makes a smaller one, its child. */
#ifndef SOLVER_ACTIVE_SET_H
#define SOLVER_ACTIVE_SET_H

#include "kernel/matrix.h"
#include "solver/problem.h"

struct active_set {
    size_t dimensions;
    size_t point_count, variable_count;
    const uint32_t *points; /* of the kernel matrix */
    const double *bounds;
    /* `f` is kept less the target. In one dimension, [1] is [0] again and every y is 0. */
    double *f[2], *beta[2];
    struct variable *variables;
    const struct direction *directions;
    uint32_t *parent_point, *parent_variable; /* positions in the parent */
    struct pool storage;
};

/* Changes of beta at some points of the kernel matrix. */
struct changes {
    size_t count;
    uint32_t *points;
    double *amounts[2];
};

/* How fast the objective rises with the variable. */
static inline double gradient_of(const struct active_set *active, struct variable variable)
{
    const struct direction *direction = &active->directions[variable.direction];
    return direction->x * active->f[0][variable.point] - direction->gain +
           direction->y * active->f[1][variable.point];
}

static inline bool is_free(const struct active_set *active, struct variable variable)
{
    return variable.alpha > 0 && variable.alpha < active->bounds[variable.point];
}

/* Allocates f and beta, as zeros, for the set's points. */
bool active_set_reserve(csvm_context *context, struct active_set *active);

/* `kept` lists variables of `parent` in rising order. */
bool active_set_shrink(csvm_context *context, const struct active_set *parent, const uint32_t *kept,
                       size_t count, struct active_set *child);

/* Copies the child's state up. The parent's other points are left to the caller, who is given the
 * changes that they have missed. */
void active_set_merge(struct active_set *parent, const struct active_set *child,
                      struct changes *missed);

void active_set_free(struct active_set *active);

#endif
