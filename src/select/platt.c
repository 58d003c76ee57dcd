/* The loss is written as Lin, Lin and Weng (2007) advise, so that it cannot overflow. */
#include "select/platt.h"

#include <math.h>

#include "model/probability.h"

struct sample {
    const double *values;
    const bool *positive;
    const double *weights;
    size_t count;
    double targets[2]; /* softened by the class's size, against overfitting */
};

static struct expansion expand(const void *argument, struct parameters at)
{
    const struct sample *sample = argument;
    struct expansion sum = {0};
    for (size_t i = 0; i < sample->count; i++) {
        double f = sample->values[i];
        double target = sample->targets[sample->positive[i]];
        double x = at.a * f + at.b;
        double p = falling_sigmoid(x);
        double w = sample->weights[i];
        sum.loss += w * (x >= 0 ? target * x - log1p(-p) : (target - 1) * x - log(p));
        sum.da += w * (target - p) * f;
        sum.db += w * (target - p);
        sum.daa += w * p * (1 - p) * f * f;
        sum.dab += w * p * (1 - p) * f;
        sum.dbb += w * p * (1 - p);
    }
    return sum;
}

struct parameters fit_sigmoid(const double *values, const bool *positive, const double *weights,
                              size_t count)
{
    double positives = 0;
    for (size_t i = 0; i < count; i++)
        positives += positive[i] ? weights[i] : 0;
    double negatives = (double)count - positives;
    struct sample sample = {
        values, positive, weights, count, {1 / (negatives + 2), (positives + 1) / (positives + 2)}};
    return least_loss(expand, &sample,
                      (struct parameters){0, log((negatives + 1) / (positives + 1))});
}
