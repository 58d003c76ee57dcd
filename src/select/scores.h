/* Running scores of predictions against the truth. */
#ifndef SELECT_SCORES_H
#define SELECT_SCORES_H

#include "base/context.h"
#include "model/ring.h"

struct csvm_scores {
    csvm_ring ring;
    size_t scored, off_ring, correct, steps, large_errors;
    double arcs;
    csvm_type type;
    double squared_errors;
    /* Means and centred sums, kept as Welford does, since plain sums of squares would cancel. */
    double mean_truth, mean_label, truth_spread, label_spread, joint_spread;
};

csvm_scores *scores_new(csvm_context *context, csvm_type type, const csvm_ring *ring);
void scores_clear(csvm_scores *scores, csvm_type type, const csvm_ring *ring);
/* `angle` counts only if the ring has a period. */
void scores_add(csvm_scores *scores, double truth, double label, double angle);
double scores_get(const csvm_scores *scores, csvm_score score);

/* Whether the score applies, and is a mean over rows. Such scores can be pooled by their sums. */
bool score_is_mean(csvm_score score, csvm_type type, const csvm_ring *ring);
double scores_sum(const csvm_scores *scores, csvm_score score);
double score_of_sum(csvm_score score, double sum, size_t rows);

#endif
