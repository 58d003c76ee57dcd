/* Newton's method with backtracking (Lin, Lin and Weng 2007). */
#include "select/platt.h"

#include <math.h>

#include "model/probability.h"

enum { MOST_STEPS = 100, MOST_HALVINGS = 33 };
static const double GRADIENT_TOLERANCE = 1e-5;
static const double RIDGE = 1e-12; /* keeps the Hessian invertible when all values are equal */
static const double LEAST_DECREASE = 1e-4; /* as a share of what the slope promises */

struct sample {
    const double *values;
    const bool *positive;
    size_t count;
    double targets[2]; /* softened by the class's size, against overfitting */
};

struct expansion {
    double loss;
    double da, db;
    double daa, dab, dbb;
};

static struct expansion expand(const struct sample *sample, struct sigmoid at)
{
    struct expansion sum = {.daa = RIDGE, .dbb = RIDGE};
    for (size_t i = 0; i < sample->count; i++) {
        double f = sample->values[i];
        double target = sample->targets[sample->positive[i]];
        double x = at.a * f + at.b;
        double p = falling_sigmoid(x);
        sum.loss += x >= 0 ? target * x - log1p(-p) : (target - 1) * x - log(p);
        sum.da += (target - p) * f;
        sum.db += target - p;
        sum.daa += p * (1 - p) * f * f;
        sum.dab += p * (1 - p) * f;
        sum.dbb += p * (1 - p);
    }
    return sum;
}

/* False if no step along Newton's direction lowers the loss. */
static bool improve(const struct sample *sample, struct sigmoid *at, struct expansion *here)
{
    double determinant = here->daa * here->dbb - here->dab * here->dab;
    double step_a = (here->dab * here->db - here->dbb * here->da) / determinant;
    double step_b = (here->dab * here->da - here->daa * here->db) / determinant;
    double slope = here->da * step_a + here->db * step_b;
    for (int halvings = 0; halvings <= MOST_HALVINGS; halvings++) {
        double length = ldexp(1, -halvings);
        struct sigmoid trial = {at->a + length * step_a, at->b + length * step_b};
        struct expansion there = expand(sample, trial);
        if (isfinite(there.loss) && there.loss < here->loss + LEAST_DECREASE * length * slope) {
            *at = trial;
            *here = there;
            return true;
        }
    }
    return false;
}

struct sigmoid fit_sigmoid(const double *values, const bool *positive, size_t count)
{
    double positives = 0;
    for (size_t i = 0; i < count; i++)
        positives += positive[i];
    double negatives = (double)count - positives;
    struct sample sample = {
        values, positive, count, {1 / (negatives + 2), (positives + 1) / (positives + 2)}};
    struct sigmoid at = {0, log((negatives + 1) / (positives + 1))};
    struct expansion here = expand(&sample, at);
    for (int steps = 0; steps < MOST_STEPS; steps++)
        if (fmax(fabs(here.da), fabs(here.db)) < GRADIENT_TOLERANCE ||
            !improve(&sample, &at, &here))
            break;
    return at;
}
