/* Probabilities for types 5 to 9: a softmax of a * first + b * second, two terms for each class. */
#ifndef MODEL_SOFTMAX_H
#define MODEL_SOFTMAX_H

#include "model/decision.h"

enum { SOFTMAX_PARAMETERS = 2 };

/* Fills 2 * class_count terms: all the first ones, then the second. For a point f in the plane, at
 * an angle d from the class's centre, they are |f| cos d and |f| cos 2d. For the other types they
 * are what decoding maximises, and 0. */
void softmax_terms(const struct decision *decision, const double *values, double *terms);

/* Writes the probabilities, and returns the log of the sum of exp(score). */
double softmax(const double *parameters, const double *terms, size_t classes,
               double *probabilities);

#endif
