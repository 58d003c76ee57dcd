#include "kernel/formula.h"

#include <float.h>
#include <math.h>

struct pair_sums {
    double dot, squared_distance;
};

static struct pair_sums merge_rows(struct row a, struct row b)
{
    struct pair_sums sums = {0, 0};
    for (size_t i = 0, j = 0; i < a.count || j < b.count;) {
        bool in_a = j == b.count || (i < a.count && a.entries[i].index <= b.entries[j].index);
        bool in_b = i == a.count || (j < b.count && b.entries[j].index <= a.entries[i].index);
        double x = in_a ? a.entries[i++].value : 0;
        double y = in_b ? b.entries[j++].value : 0;
        sums.dot += x * y;
        sums.squared_distance += (x - y) * (x - y);
    }
    return sums;
}

double kernel_value(const struct kernel_formula *formula, struct row a, struct row b)
{
    struct pair_sums sums = merge_rows(a, b);
    switch (formula->kind) {
    case CSVM_POLYNOMIAL:
        return pow(formula->gamma * sums.dot + formula->coef0, formula->degree);
    case CSVM_RBF:
        return exp(-formula->gamma * sums.squared_distance);
    case CSVM_SIGMOID:
        return tanh(formula->gamma * sums.dot + formula->coef0);
    default:
        return sums.dot;
    }
}

double kernel_size(const struct kernel_formula *formula, double norm)
{
    if (formula->kind == CSVM_POLYNOMIAL)
        return pow(formula->gamma * norm + fabs(formula->coef0), formula->degree);
    return kernel_has_gamma(formula->kind) ? 1 : norm;
}

/* A dot product is off by about `noise` roundings, which the formula's slope then multiplies. */
double kernel_error(const struct kernel_formula *formula, enum precision precision, double norm,
                    double terms)
{
    double rounding = (precision == SINGLE ? FLT_EPSILON : DBL_EPSILON) / 4;
    double noise = norm * sqrt(terms) / 8;
    double size = kernel_size(formula, norm);
    bool fits_float = fmax(fmax(norm, size), formula->gamma) < 1e12 && norm > 1e-12;
    if (precision == SINGLE && (!fits_float || formula->kind == CSVM_LINEAR))
        return INFINITY;
    switch (formula->kind) {
    case CSVM_PRECOMPUTED:
        return rounding * norm;
    case CSVM_LINEAR:
        return rounding * (norm + noise);
    case CSVM_POLYNOMIAL:
        return rounding * size * (1 + formula->degree * sqrt(terms) / 8);
    case CSVM_RBF: /* in double, a pair that would lose more is worked out from its rows */
        return fmin(rounding * (1 + formula->gamma * noise),
                    precision == DOUBLE ? 1e-10 : INFINITY);
    default:
        return rounding * (1 + formula->gamma * noise);
    }
}
