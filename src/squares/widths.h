/* A width for each feature, learned from the slopes of a least-squares fit. A round multiplies each
 * width by the fourth root of its feature's mean squared slope, and rescales them all so that the
 * rows' total variance stays the same. */
#ifndef SQUARES_WIDTHS_H
#define SQUARES_WIDTHS_H

#include "squares/ridge.h"

enum { MOST_WIDTHS = 100000 };

/* The targets whose slopes count are the first few. */
struct width_targets {
    struct targets targets;
    size_t leading;
};

/* Widths in the making, on a sample of rows. */
struct widening {
    struct view rows;  /* with the present widths */
    double *widths;    /* rows.width_count of them, at first 1 */
    double *variances; /* of the features, without the widths */
    double *slopes;    /* squared, from the last fit */
    double total_variance;
};

/* Allocates from `pool`. With no features, it only measures the rows' total variance. */
bool widening_open(csvm_context *context, struct pool *pool, struct widening *widening,
                   struct view rows, size_t features);

/* Fits the rows and finds the slopes. `outputs` gets the fit at the probes, of which there may be
 * none. */
bool widening_fit(csvm_context *context, struct widening *widening, struct width_targets targets,
                  struct view probes, double *outputs);
/* Follows those slopes. */
void widening_step(struct widening *widening);

/* The mean result of some rounds on a few disjoint samples. `rows` must list its rows. */
bool widths_learn(csvm_context *context, struct view rows, struct width_targets targets,
                  size_t rounds, size_t features, double *widths);

/* The rows of a sample that a round can afford. */
size_t widths_sample_size(size_t features);

#endif
