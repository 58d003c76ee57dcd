/* The sectors of a period, fitted to the labels that it is given for. NaN is an absent label. */
#ifndef LEARN_SECTORS_H
#define LEARN_SECTORS_H

#include "base/context.h"
#include "model/ring.h"

/* With 0 for `sectors`, labels on an even grid are the classes. Either way the ring's labels and
 * angles are in the range that the given ones use. There may be none. */
void cut_into_sectors(csvm_ring *ring, double period, int sectors, const double *labels,
                      size_t count);

void warn_if_uneven(csvm_context *context, const csvm_ring *ring, const double *labels,
                    size_t count);

#endif
