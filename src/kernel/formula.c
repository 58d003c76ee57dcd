#include "kernel/formula.h"

#include <float.h>
#include <math.h>

static double linear(const struct kernel_formula *formula, struct pair_sums sums)
{
    (void)formula;
    return sums.dot;
}

static double polynomial(const struct kernel_formula *formula, struct pair_sums sums)
{
    return pow(formula->gamma * sums.dot + formula->coef0, formula->degree);
}

static double rbf(const struct kernel_formula *formula, struct pair_sums sums)
{
    return exp(-formula->gamma * sums.squared_distance);
}

static double sigmoid(const struct kernel_formula *formula, struct pair_sums sums)
{
    return tanh(formula->gamma * sums.dot + formula->coef0);
}

static double exponential(const struct kernel_formula *formula, struct pair_sums sums)
{
    return exp(-formula->gamma * sqrt(sums.squared_distance));
}

static double laplacian(const struct kernel_formula *formula, struct pair_sums sums)
{
    return exp(-formula->gamma * sums.manhattan_distance);
}

static double size_of_norm(const struct kernel_formula *formula, double norm)
{
    (void)formula;
    return norm;
}

static double size_of_one(const struct kernel_formula *formula, double norm)
{
    (void)formula, (void)norm;
    return 1;
}

static double polynomial_size(const struct kernel_formula *formula, double norm)
{
    return pow(formula->gamma * norm + fabs(formula->coef0), formula->degree);
}

/* The roundings by which a sum of this many terms is off, as a share of its size. The slope of the
 * kernel's formula then multiplies them. */
static double sum_roundings(double terms)
{
    return sqrt(terms) / 8;
}

static double stored_roundings(const struct kernel_formula *formula, double norm, double terms)
{
    (void)formula, (void)terms;
    return norm;
}

static double linear_roundings(const struct kernel_formula *formula, double norm, double terms)
{
    (void)formula;
    return norm + norm * sum_roundings(terms);
}

static double polynomial_roundings(const struct kernel_formula *formula, double norm, double terms)
{
    return polynomial_size(formula, norm) * (1 + formula->degree * sum_roundings(terms));
}

static double bounded_roundings(const struct kernel_formula *formula, double norm, double terms)
{
    return 1 + formula->gamma * norm * sum_roundings(terms);
}

/* Differences are exact, so what counts is the rounding of the points themselves. */
static double distance_roundings(const struct kernel_formula *formula, double norm, double terms)
{
    (void)terms;
    return 1 + formula->gamma * sqrt(norm) / 2;
}

static double same(double g)
{
    return g;
}

static double square(double g)
{
    return g * g;
}

static const struct kernel_traits KERNELS[] = {
    [CSVM_LINEAR] = {"linear", .is_linear = true, .value = linear, size_of_norm, linear_roundings},
    [CSVM_POLYNOMIAL] = {"polynomial", .has_gamma = true, .has_coef0 = true, .has_degree = true,
                         .value = polynomial, polynomial_size, polynomial_roundings},
    [CSVM_RBF] = {"rbf", .has_gamma = true, .is_stationary = true, .value = rbf, size_of_one,
                  bounded_roundings, same, .form_on_distance = CSVM_LAPLACIAN},
    [CSVM_SIGMOID] = {"sigmoid", .has_gamma = true, .has_coef0 = true, .value = sigmoid,
                      size_of_one, bounded_roundings},
    [CSVM_PRECOMPUTED] = {"precomputed", .is_precomputed = true, .size = size_of_norm,
                          stored_roundings},
    [CSVM_EXPONENTIAL] = {"exponential", .has_gamma = true, .is_stationary = true, .is_added = true,
                          .measure = SQUARED_DISTANCE, .value = exponential, size_of_one,
                          distance_roundings, square, .form_on_distance = CSVM_EXPONENTIAL},
    [CSVM_LAPLACIAN] = {"laplacian", .has_gamma = true, .is_stationary = true, .is_added = true,
                        .measure = MANHATTAN_DISTANCE, .value = laplacian, size_of_one,
                        distance_roundings, same, .form_on_distance = CSVM_LAPLACIAN},
};

const struct kernel_traits *kernel_traits(int kind)
{
    return (size_t)kind < sizeof KERNELS / sizeof *KERNELS ? &KERNELS[kind] : NULL;
}

const char *kernel_name(int kind)
{
    return kernel_traits(kind) ? KERNELS[kind].name : NULL;
}

static struct pair_sums merge_rows(struct row a, struct row b)
{
    struct pair_sums sums = {0};
    for (size_t i = 0, j = 0; i < a.count || j < b.count;) {
        bool in_a = j == b.count || (i < a.count && a.entries[i].index <= b.entries[j].index);
        bool in_b = i == a.count || (j < b.count && b.entries[j].index <= a.entries[i].index);
        double x = in_a ? a.entries[i++].value : 0;
        double y = in_b ? b.entries[j++].value : 0;
        sums.dot += x * y;
        sums.squared_distance += (x - y) * (x - y);
        sums.manhattan_distance += fabs(x - y);
    }
    return sums;
}

double kernel_value(const struct kernel_formula *formula, struct row a, struct row b)
{
    return KERNELS[formula->kind].value(formula, merge_rows(a, b));
}

double kernel_size(const struct kernel_formula *formula, double norm)
{
    return KERNELS[formula->kind].size(formula, norm);
}

double kernel_reach(const struct kernel_formula *formula, double value)
{
    return KERNELS[formula->kind].reach(fmax(-log(value), 0) / formula->gamma);
}

/* Rounding moves a point by a fraction of its length, which is here measured in widths of the
 * kernel. */
double kernel_difference_error(const struct kernel_formula *formula, enum precision precision,
                               double norm)
{
    double widths = kernel_expands_distance(traits_of_kernel(formula))
                        ? sqrt(formula->gamma * norm)
                        : formula->gamma * sqrt(norm);
    return (precision == SINGLE ? FLT_EPSILON : DBL_EPSILON) / 4 * (4 + widths);
}

double kernel_error(const struct kernel_formula *formula, enum precision precision, double norm,
                    double terms)
{
    const struct kernel_traits *traits = &KERNELS[formula->kind];
    bool fits_float =
        fmax(fmax(norm, traits->size(formula, norm)), formula->gamma) < 1e12 && norm > 1e-12;
    if (precision == SINGLE && (!fits_float || traits->is_linear))
        return INFINITY;
    double error = (precision == SINGLE ? FLT_EPSILON : DBL_EPSILON) / 4 *
                   traits->roundings(formula, norm, terms);
    /* In double, a pair that would lose more is worked out from its rows. */
    return precision == DOUBLE && kernel_expands_distance(traits) ? fmin(error, 1e-10) : error;
}
