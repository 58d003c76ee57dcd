/* One kernel expansion: each output is the sum over centres of coefficient * K(centre, row), less
 * rho. */
#ifndef MODEL_MEMBER_H
#define MODEL_MEMBER_H

#include "kernel/points.h"
#include "model/types.h"

/* It owns only what is prepared, so svm.c can make one from the fields of an svm_model. */
struct member {
    struct kernel_formula formula;
    const double *widths; /* as a view has them, for rows to be predicted; or NULL */
    size_t width_count;
    struct view centres; /* the support vectors, which have been through the transform and widths */
    uint32_t *rows;      /* where each came in the training data; NULL if it was loaded */

    /* Centres come in groups, each with a block of coefficients whose columns feed some outputs.
     * One against one has a group for each class. The others have one group, and no
     * `class_support`. */
    size_t outputs, columns, groups;
    int *class_support;
    double **coefficients; /* [column][centre] */
    double *rho;           /* by output */

    _Atomic(struct prepared_support *) prepared[PRECISIONS]; /* made by the first prediction */
};

/* With its counts of outputs, columns and groups, and no more. */
struct member member_of_type(csvm_type type, size_t classes);

/* Allocates the coefficients of `count` centres, as zeros. */
bool member_reserve(csvm_context *context, struct pool *pool, struct member *member, size_t count);

size_t member_group_size(const struct member *member, size_t group);

/* Pairs run (0,1), (0,2) ... (1,2) ... The two classes may be given either way round. */
static inline size_t pair_output(size_t classes, size_t one, size_t other)
{
    size_t first = smaller(one, other);
    return first * (2 * classes - first - 3) / 2 + larger(one, other) - 1;
}

/* The output that a column of a group's coefficients feeds. */
size_t member_output(const struct member *member, size_t group, size_t column);

/* The outputs for one row, from its kernel value with each centre. */
void member_combine(const struct member *member, const double *kernel_values, double *values);

#endif
