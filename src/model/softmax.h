/* Probabilities for the types that LIBSVM lacks: a softmax of a * first + b * second, where those
 * are the two terms of each class's score. */
#ifndef MODEL_SOFTMAX_H
#define MODEL_SOFTMAX_H

#include "model/decoder.h"

enum { SOFTMAX_PARAMETERS = SCORE_TERMS };

/* Writes the probabilities, and returns the log of the sum of exp(score). */
double softmax(const double *parameters, const double *terms, size_t classes,
               double *probabilities);

/* For a kind of output. They do not change the class. */
size_t softmax_probabilities(const struct model_decoder *decoder, const double *values,
                             double *scratch, double *probabilities);

#endif
