#include "select/likelihood.h"

#include <math.h>
#include <stdbool.h>

enum { MOST_STEPS = 100, MOST_HALVINGS = 33 };
static const double GRADIENT_TOLERANCE = 1e-5;
static const double RIDGE = 1e-12; /* keeps the Hessian invertible when all values are equal */
static const double LEAST_DECREASE = 1e-4; /* as a share of what the slope promises */
static const double LOSS_ROUNDING = 1e-14;

/* False if no step along Newton's direction lowers the loss. */
static bool improve(expander *expand, const void *sample, struct parameters *at,
                    struct expansion *here)
{
    double daa = here->daa + RIDGE;
    double dbb = here->dbb + RIDGE;
    double determinant = daa * dbb - here->dab * here->dab;
    double step_a = (here->dab * here->db - dbb * here->da) / determinant;
    double step_b = (here->dab * here->da - daa * here->db) / determinant;
    double slope = here->da * step_a + here->db * step_b;
    for (int halvings = 0; halvings <= MOST_HALVINGS; halvings++) {
        double length = ldexp(1, -halvings);
        if (!(-slope * length > LOSS_ROUNDING * here->loss))
            break;
        struct parameters trial = {at->a + length * step_a, at->b + length * step_b};
        struct expansion there = expand(sample, trial);
        if (isfinite(there.loss) && there.loss < here->loss + LEAST_DECREASE * length * slope) {
            *at = trial;
            *here = there;
            return true;
        }
    }
    return false;
}

/* The last bits of a fit depend on the system's exp and log, and a model must not. */
static double keep_leading_bits(double value)
{
    enum { KEPT_BITS = 32 };
    int exponent = 0;
    double fraction = frexp(value, &exponent);
    return ldexp(round(ldexp(fraction, KEPT_BITS)), exponent - KEPT_BITS);
}

struct parameters least_loss(expander *expand, const void *sample, struct parameters start)
{
    struct expansion here = expand(sample, start);
    for (int steps = 0; steps < MOST_STEPS; steps++)
        if (fmax(fabs(here.da), fabs(here.db)) < GRADIENT_TOLERANCE ||
            !improve(expand, sample, &start, &here))
            break;
    return (struct parameters){keep_leading_bits(start.a), keep_leading_bits(start.b)};
}
