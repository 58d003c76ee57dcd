/* The kernels' parameters, and one value at a time from the original rows. */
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

double kernel_value(const struct kernel_formula *formula, struct row a, struct row b);

#endif
