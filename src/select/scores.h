/* Running scores of predictions against the truth. Means are weighted by the rows' weights. */
#ifndef SELECT_SCORES_H
#define SELECT_SCORES_H

#include "model/model.h"

enum { SCORE_COUNT = CSVM_ARC_WIDTH + 1 };

/* Means of different rows are pooled by adding these. */
struct mean {
    double sum, weight;
};

struct csvm_scores {
    csvm_ring ring;
    csvm_type type;
    size_t class_count;             /* of a row's probabilities */
    int places[CSVM_LARGEST_RING];  /* of those classes */
    struct mean means[SCORE_COUNT]; /* a count is its sum */
    /* Means and centred sums, kept as Welford does, since plain sums of squares would cancel. */
    double mean_truth, mean_label, truth_spread, label_spread, joint_spread;
};

csvm_scores *scores_new(csvm_context *context, csvm_type type, const csvm_ring *ring);
void scores_clear(csvm_scores *scores, csvm_type type, const csvm_ring *ring);
/* Takes probabilities in the order of the model's classes from now on, not in the ring's. */
void scores_follow_model(csvm_scores *scores, const csvm_model *model);

/* Adds row `at` of the predictions, which need only their labels. A weight of 0 adds nothing. */
void scores_add(csvm_scores *scores, double truth, double weight,
                const csvm_predictions *predictions, size_t at);
void scores_add_rows(csvm_scores *scores, size_t rows, const double *truth, const double *weights,
                     const csvm_predictions *predictions);
double scores_get(const csvm_scores *scores, csvm_score score);
double score_of_mean(csvm_score score, struct mean mean);

/* NULL unless a search can take it as its metric. */
const char *score_name(csvm_score score);
bool score_is_error(csvm_score score);
bool score_applies(csvm_score score, csvm_type type, const csvm_ring *ring);

/* What a search goes by, unless it is told otherwise. */
csvm_score usual_score(csvm_type type, const csvm_ring *ring);

#endif
