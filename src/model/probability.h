/* Probabilities from decision values. */
#ifndef MODEL_PROBABILITY_H
#define MODEL_PROBABILITY_H

#include "model/decision.h"

enum { DENSITY_MARKS = 10 };

/* A pair's sigmoid with a slope of 0 and this offset says that its first class had no rows, and
 * with minus this that its second had none. Such a class has a probability of 0, and nearly so in
 * LIBSVM. */
enum { ABSENT_OFFSET = 100 };

/* Whether the model was trained with -b 1. */
bool decision_is_calibrated(const struct decision *decision);

/* Whether it also has probabilities to give: a regression has only its Laplace scale. */
bool decision_has_probabilities(const struct decision *decision);

/* 0 unless the model is a calibrated regression. */
double decision_laplace_scale(const struct decision *decision);

/* Doubles of scratch space that the next function needs. */
size_t probability_scratch(const struct decision *decision);

/* Writes one probability per class, or P(normal) and P(outlier). Returns the class predicted, which
 * for pairs is the most probable one. */
size_t decision_probabilities(const struct decision *decision, const double *values,
                              double *scratch, double *probabilities);

/* 1 / (1 + exp(x)) */
double falling_sigmoid(double x);

#endif
