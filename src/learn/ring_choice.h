/* Which ring a training uses: the one that is listed, the sectors of a period, or else the one that
 * the labels leave no doubt about. */
#ifndef LEARN_RING_CHOICE_H
#define LEARN_RING_CHOICE_H

#include "data/data.h"
#include "learn/options.h"

/* Reads "3,1,4,2", "1..12", or a mixture such as "7..12,1..6". */
bool ring_parse(csvm_context *context, const char *list, csvm_ring *ring);

bool ring_is_given(const csvm_options *options);

/* Fails unless every label of `data` is on the ring. `data` may be NULL if the ring is given. */
bool ring_choose(csvm_context *context, const csvm_options *options, const csvm_data *data,
                 csvm_ring *ring);

/* The ring of these labels when no option gives one. NaN is an absent label, and `name` is the
 * data's. */
bool ring_by_default(csvm_context *context, const char *name, const double *labels, size_t count,
                     csvm_ring *ring);

#endif
