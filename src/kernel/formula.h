/* The kernels' parameters, their rounding errors, and one value at a time from the original rows.
 */
#ifndef KERNEL_FORMULA_H
#define KERNEL_FORMULA_H

#include "data/data.h"
#include "simd/simd.h"

static inline bool kernel_has_coef0(csvm_kernel kind)
{
    return kind == CSVM_POLYNOMIAL || kind == CSVM_SIGMOID;
}

static inline bool kernel_has_gamma(csvm_kernel kind)
{
    return kind == CSVM_RBF || kernel_has_coef0(kind);
}

/* Whether, for points whose squared norms sum to `norms`, rounding in |x|^2 + |y|^2 - 2 x.y may
 * move the RBF's exponent by over 1e-10. */
static inline bool rbf_may_cancel(const struct kernel_formula *formula, double norms)
{
    return formula->kind == CSVM_RBF && !(formula->gamma * norms < 1e5);
}

/* For any kernel but the precomputed one. */
double kernel_value(const struct kernel_formula *formula, struct row a, struct row b);

/* The largest value among points whose squared norms are at most `norm`. */
double kernel_size(const struct kernel_formula *formula, double norm);

/* The rounding error to expect in one such value, if a dot product has this many terms; infinite
 * if the precision cannot hold the values. */
double kernel_error(const struct kernel_formula *formula, enum precision precision, double norm,
                    double terms);

#endif
