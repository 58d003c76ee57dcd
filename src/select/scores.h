/* Running scores of predictions against the truth. */
#ifndef SELECT_SCORES_H
#define SELECT_SCORES_H

#include "base/context.h"
#include "model/ring.h"

struct csvm_scores {
    csvm_ring ring;
    size_t scored, off_ring, correct, steps, large_errors;
    double arcs;
};

csvm_scores *scores_new(csvm_context *context, const csvm_ring *ring);
/* `angle` counts only if the ring has a period. */
void scores_add(csvm_scores *scores, double truth, double label, double angle);
double scores_get(const csvm_scores *scores, csvm_score score);

#endif
