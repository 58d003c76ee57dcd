/* The variables of the circular SVM, with neighbouring constraints aggregated.
 *
 * Taken in turn, the lines of a point's class fall into a few runs: those whose margin u . f is
 * below 1, where alpha is at its bound, and those where it is above, and alpha is 0. So one
 * variable stands for a run of lines that share their alpha, with the sum of their directions and
 * gains. Refining cuts the runs afresh around the lines where the margin now crosses 1, which
 * leaves f as it is. The variables of a point do not grow in number with the lines.
 */
#ifndef LEARN_AGGREGATION_H
#define LEARN_AGGREGATION_H

#include "base/memory.h"
#include "solver/problem.h"

struct aggregation {
    csvm_context *context;
    size_t lines;                    /* for each class */
    const struct direction *normals; /* [class][line], with neighbours next to each other */
    size_t point_count;
    const uint32_t *places; /* each point's class */
    struct multipliers multipliers;
    struct pool storage;
};

/* Cuts runs of `width` lines: everywhere if that makes few enough, and else so many `runs` on
 * either side of each crossing. The first call needs no f, must make few runs, and starts every
 * alpha at 0. */
bool aggregation_refine(struct aggregation *aggregation, const double *const *f, size_t width,
                        size_t runs);

/* The largest projected gradient of any line that shares its variable. */
double aggregation_hidden_violation(const struct aggregation *aggregation, const double *const *f,
                                    const double *bounds);

#endif
