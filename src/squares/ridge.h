/* Kernel ridge regression with many targets: (K + diag(1 / (C weight))) A = Y - mean(Y). */
#ifndef SQUARES_RIDGE_H
#define SQUARES_RIDGE_H

#include "kernel/points.h"
#include "squares/cholesky.h"

/* What is to be fitted. Both arrays go by the stored rows of a view. */
struct targets {
    const double *values; /* [row][column] */
    size_t columns;
    const double *weights; /* above 0, or NULL for all 1 */
};

/* Some rows, made into points of each precision when that is first needed. */
struct ridge_rows {
    struct view view;
    struct points points[PRECISIONS];
};

struct ridge {
    csvm_context *context;
    const struct simd *simd;
    struct targets targets;
    struct layout layout;
    struct ridge_rows rows, probes;
    uint32_t *every_row; /* 0, 1, 2 ... */
    struct cholesky factor;
    struct pool factor_storage;
    struct kernel_formula formula;
    enum precision precision; /* that sums of the coefficients need */
    double *coefficients;     /* [row][column] */
    double *means;            /* by column */
    struct pool storage;
};

/* `probes` are the rows that ridge_predict is for. Close the ridge even if this fails. */
bool ridge_open(csvm_context *context, struct ridge *ridge, csvm_kernel kind, struct view rows,
                struct view probes, struct targets targets);
void ridge_close(struct ridge *ridge);

/* Sets the coefficients, to residuals of about `accuracy`. It may be called again with other
 * parameters. False on failure, or with no failure if the system is not positive definite. `share`
 * is of the call's progress. */
bool ridge_solve(struct ridge *ridge, struct kernel_formula formula, double cost, double accuracy,
                 double share);

/* outputs[probe][column] */
bool ridge_predict(struct ridge *ridge, double *outputs);

/* NULL on failure. */
const struct points *ridge_points(struct ridge *ridge, struct ridge_rows *rows,
                                  enum precision precision);

static inline double target_weight(struct targets targets, const struct view *rows, size_t i)
{
    return targets.weights ? targets.weights[view_stored_row(rows, i)] : 1;
}

static inline const double *targets_of(struct targets targets, const struct view *rows, size_t i)
{
    return targets.values + view_stored_row(rows, i) * targets.columns;
}

#endif
