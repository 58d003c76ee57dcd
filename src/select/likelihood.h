/* Fits two parameters to a convex loss, by Newton's method with backtracking. */
#ifndef SELECT_LIKELIHOOD_H
#define SELECT_LIKELIHOOD_H

struct parameters {
    double a, b;
};

/* A loss, with its first and second derivatives. */
struct expansion {
    double loss;
    double da, db;
    double daa, dab, dbb;
};

typedef struct expansion expander(const void *sample, struct parameters at);

struct parameters least_loss(expander *expand, const void *sample, struct parameters start);

#endif
