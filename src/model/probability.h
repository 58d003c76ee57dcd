/* Whether a model has probabilities, and those of LIBSVM's types. */
#ifndef MODEL_PROBABILITY_H
#define MODEL_PROBABILITY_H

#include "model/decoder.h"

enum { DENSITY_MARKS = 10 };

/* A pair's sigmoid with a slope of 0 and this offset says that its first class had no rows, and
 * with minus this that its second had none. Such a class has a probability of 0, and nearly so in
 * LIBSVM. */
enum { ABSENT_OFFSET = 100 };

/* Whether the model was trained with -b 1. */
bool decoder_is_calibrated(const struct model_decoder *decoder);

/* Whether it also has probabilities to give: a regression has only its Laplace scale. */
bool decoder_has_probabilities(const struct model_decoder *decoder);

/* 0 unless the model is a calibrated regression. */
double decoder_laplace_scale(const struct model_decoder *decoder);

/* 1 / (1 + exp(x)), without overflow. */
double falling_sigmoid(double x);

/* For the kinds of output. The first predicts the most probable class, as LIBSVM does. */
size_t coupled_probabilities(const struct model_decoder *decoder, const double *values,
                             double *scratch, double *probabilities);
size_t density_probabilities(const struct model_decoder *decoder, const double *values,
                             double *scratch, double *probabilities);

#endif
