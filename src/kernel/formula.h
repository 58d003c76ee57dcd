/* The table of kernels: each one's name, parameters, plain form and rounding error. */
#ifndef KERNEL_FORMULA_H
#define KERNEL_FORMULA_H

#include "data/data.h"
#include "simd/simd.h"

struct pair_sums {
    double dot, squared_distance, manhattan_distance;
};

struct kernel_traits {
    const char *name; /* as in model files */
    bool has_gamma, has_coef0, has_degree;
    bool is_linear;      /* a sum of its values is one dot product */
    bool is_precomputed; /* its values are in the rows */
    bool is_stationary;  /* it depends on differences alone, so points may be moved */
    bool is_added;       /* LIBSVM lacks it */
    enum measure measure;
    csvm_kernel form_on_distance; /* whose vector form gives this kernel from `reach`'s distance */
    double (*value)(const struct kernel_formula *formula, struct pair_sums sums);
    /* Among points whose squared norms are at most `norm`: the largest value, and the error of one,
     * in roundings, if a measure has this many terms. */
    double (*size)(const struct kernel_formula *formula, double norm);
    double (*roundings)(const struct kernel_formula *formula, double norm, double terms);
    /* For a kernel that is exp(-gamma g(distance)), and NULL for others: the distance at which g
     * has this value. The distance is the Manhattan one if that is the measure, and else the
     * squared. */
    double (*reach)(double g);
};

/* NULL for a number that is no kernel. */
const struct kernel_traits *kernel_traits(int kind);
const char *kernel_name(int kind);

static inline const struct kernel_traits *traits_of_kernel(const struct kernel_formula *formula)
{
    return kernel_traits((int)formula->kind);
}

/* Whether the kernel takes its distance from |x|^2 + |y|^2 - 2 x.y. */
static inline bool kernel_expands_distance(const struct kernel_traits *traits)
{
    return traits->is_stationary && traits->measure == DOT_PRODUCT;
}

/* Whether, for points whose squared norms sum to `norms`, rounding in that sum may move the
 * kernel's exponent by over 1e-10. */
static inline bool distance_may_cancel(const struct kernel_formula *formula, double norms)
{
    return !(formula->gamma * norms < 1e5) && kernel_expands_distance(traits_of_kernel(formula));
}

/* For any kernel but the precomputed one. */
double kernel_value(const struct kernel_formula *formula, struct row a, struct row b);

/* The largest value among points whose squared norms are at most `norm`. */
double kernel_size(const struct kernel_formula *formula, double norm);
/* The rounding error to expect in one such value, if a measure has this many terms; infinite if
 * the precision cannot hold the values. */
double kernel_error(const struct kernel_formula *formula, enum precision precision, double norm,
                    double terms);

/* For a kernel that has a reach: the distance beyond which its values are less than this one, */
double kernel_reach(const struct kernel_formula *formula, double value);
/* and the error of a value, as a fraction of it, when the distance is summed from differences. */
double kernel_difference_error(const struct kernel_formula *formula, enum precision precision,
                               double norm);

#endif
