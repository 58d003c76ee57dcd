/* Prediction with a narrow kernel: sums over just the support vectors within reach of each row.
 * They are in double, and a row's do not depend on the other rows. */
#ifndef KERNEL_NEAR_SUMS_H
#define KERNEL_NEAR_SUMS_H

#include "kernel/boxes.h"

/* A zeroed one is empty. */
struct near_sums {
    struct kernel_formula formula;
    const struct simd *simd;
    size_t outputs;
    double reach;
    struct boxes boxes;
    double *weights;   /* by tile, output and lane; NULL if skipping does not pay */
    uint32_t *lane_of; /* each support vector's place in the tiles */
    struct pool storage;
};

/* `support` is borrowed, in double, and may_be_narrow(). Values below `least_value` may be left
 * out. If skipping pays, give every weight next. Free the sums even if this fails. */
bool near_sums_open(csvm_context *context, struct near_sums *near, const struct simd *simd,
                    struct kernel_formula formula, const struct points *support, size_t outputs,
                    double least_value);
void near_sums_weigh(struct near_sums *near, size_t support_vector, size_t output, double weight);
void near_sums_free(struct near_sums *near);

/* sums[row][output], for rows in the support's layout. */
bool near_sums_of(csvm_context *context, const struct near_sums *near, const struct points *rows,
                  double *sums);

#endif
