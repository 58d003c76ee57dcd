/* Warnings about data that will train badly, given before the time is spent. */
#ifndef LEARN_ADVICE_H
#define LEARN_ADVICE_H

#include "data/data.h"
#include "simd/simd.h"

void warn_if_unscaled(const csvm_context *context, const csvm_data *data,
                      struct kernel_formula formula);

#endif
