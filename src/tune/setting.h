/* What --auto settles before any search: the type, the ring, and whether to scale. */
#ifndef TUNE_SETTING_H
#define TUNE_SETTING_H

#include "learn/training.h"

/* Also counts the features that may get a width. */
bool settle_automatic_options(csvm_context *context, const csvm_data *data, csvm_options *options,
                              size_t *features);

/* Gives a continuous ring finer sectors if errors, whose mean square in radians is about `loss`,
 * would be lost in its own. */
void refine_continuous_ring(csvm_ring *ring, double loss);

#endif
