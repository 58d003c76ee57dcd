/* The variables that are still in play, packed densely with their points. The top level is the
 * whole problem, and each shrinking makes a smaller one below it. */
#ifndef SOLVER_LEVEL_H
#define SOLVER_LEVEL_H

#include "kernel/matrix.h"
#include "solver/problem.h"

struct level {
    size_t dimensions;
    size_t point_count, variable_count;
    const uint32_t *points; /* of the kernel matrix */
    const double *bounds;
    /* `f` is kept less the target. In one dimension, [1] is [0] again and every y is 0. */
    double *f[2], *beta[2];
    struct variable *variables;
    const struct direction *directions;
    uint32_t *parent_point, *parent_variable; /* positions in the level above */
    struct pool storage;
};

/* Changes of beta at some points of the kernel matrix. */
struct changes {
    size_t count;
    uint32_t *points;
    double *amounts[2];
};

/* How fast the objective falls as the variable rises: minus the gradient. */
static inline double level_slope(const struct level *level, struct variable variable)
{
    const struct direction *direction = &level->directions[variable.direction];
    return direction->gain - direction->x * level->f[0][variable.point] -
           direction->y * level->f[1][variable.point];
}

static inline bool level_is_free(const struct level *level, struct variable variable)
{
    return variable.alpha > 0 && variable.alpha < level->bounds[variable.point];
}

/* Allocates f and beta, as zeros, for the level's points. */
bool level_reserve(csvm_context *context, struct level *level);

/* `kept` lists variables of `parent` in rising order. */
bool level_shrink(csvm_context *context, const struct level *parent, const uint32_t *kept,
                  size_t count, struct level *child);

/* Copies the child's state up. The parent's other points are left to the caller, who is given the
 * changes that they have missed. */
void level_merge(struct level *parent, const struct level *child, struct changes *missed);

void level_free(struct level *level);

#endif
