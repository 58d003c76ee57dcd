/* Platt's sigmoid: P(positive) = 1 / (1 + exp(a f + b)), fitted by likelihood. */
#ifndef SELECT_PLATT_H
#define SELECT_PLATT_H

#include <stdbool.h>
#include <stddef.h>

#include "select/likelihood.h"

struct parameters fit_sigmoid(const double *values, const bool *positive, const double *weights,
                              size_t count);

#endif
