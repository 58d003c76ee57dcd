/* Each kernel's formula in vector form, for tile_loops.c: from the measure of two points, and their
 * squared norms, to the kernel's value. kernel/formula.c has the rest of what makes a kernel. */
#ifndef SIMD_FORMULAS_H
#define SIMD_FORMULAS_H

#include <math.h>

#include "simd/vector.h"

typedef vector vector_form(struct kernel_formula formula, vector measure, vector norms);

INLINE vector decay(struct kernel_formula formula, vector distance)
{
    return exp2_of_negative(splat(-formula.gamma * M_LOG2E) * distance);
}

INLINE vector linear(struct kernel_formula formula, vector dot, vector norms)
{
    (void)formula, (void)norms;
    return dot;
}

INLINE vector polynomial(struct kernel_formula formula, vector dot, vector norms)
{
    (void)norms;
    vector base = (real)formula.gamma * dot + (real)formula.coef0;
    vector result = splat(1);
    for (int degree = formula.degree; degree > 0; degree /= 2) {
        if (degree % 2 == 1)
            result *= base;
        base *= base;
    }
    return result;
}

/* |x - y|^2 = |x|^2 + |y|^2 - 2 x.y may round to just below 0. */
INLINE vector rbf(struct kernel_formula formula, vector dot, vector norms)
{
    return decay(formula, maximum(norms - 2 * dot, splat(0)));
}

/* tanh |x| = (1 - e) / (1 + e) with e = exp(-2 |x|), which cannot overflow. */
INLINE vector sigmoid(struct kernel_formula formula, vector dot, vector norms)
{
    (void)norms;
    vector x = (real)formula.gamma * dot + (real)formula.coef0;
    vector_bits sign = (vector_bits)x & (vector_bits)splat(-0.0);
    vector e = exp2_of_negative(absolute(x) * (real)(-2 * M_LOG2E));
    return (vector)((vector_bits)((1 - e) / (1 + e)) ^ sign);
}

INLINE vector exponential(struct kernel_formula formula, vector squared_distance, vector norms)
{
    (void)norms;
    return decay(formula, square_root(squared_distance));
}

INLINE vector laplacian(struct kernel_formula formula, vector distance, vector norms)
{
    (void)norms;
    return decay(formula, distance);
}

INLINE void apply_form(vector_form *form, struct kernel_formula formula, const real *norms,
                       struct point_list sources, void *const *measures, void *const *rows)
{
    for (size_t s = 0; s < sources.count; s++) {
        real *row = rows[s];
        const real *measure = measures[s];
        real norm = (real)sources.table->norms[sources.which[s]];
        UNROLLED
        for (size_t t = 0; t < TILE_BYTES / sizeof(real); t += LANES)
            store(row + t, form(formula, load(measure + t), norm + load(norms + t)));
    }
}

typedef void applier(const struct kernel_formula *formula, const struct tile *tile,
                     struct point_list sources, void *const *measures, void *const *rows);

/* A loop of its own for each form, in which the form is inlined. */
#define APPLIER(form)                                                                              \
    static void apply_##form(const struct kernel_formula *formula, const struct tile *tile,        \
                             struct point_list sources, void *const *measures, void *const *rows)  \
    {                                                                                              \
        apply_form(form, *formula, tile->norms, sources, measures, rows);                          \
    }
APPLIER(linear)
APPLIER(polynomial)
APPLIER(rbf)
APPLIER(sigmoid)
APPLIER(exponential)
APPLIER(laplacian)

static applier *const VECTOR_FORMS[] = {
    [CSVM_LINEAR] = apply_linear,
    [CSVM_POLYNOMIAL] = apply_polynomial,
    [CSVM_RBF] = apply_rbf,
    [CSVM_SIGMOID] = apply_sigmoid,
    [CSVM_EXPONENTIAL] = apply_exponential,
    [CSVM_LAPLACIAN] = apply_laplacian,
};

#endif
