/* The result of a cross-validation, horizon by horizon, and what csvm_auto chose. */
#ifndef SELECT_SUMMARY_H
#define SELECT_SUMMARY_H

#include "learn/learner.h"
#include "select/baselines.h"
#include "select/scores.h"

struct horizon_summary {
    const char *ahead; /* or NULL */
    csvm_scores *scores;
    csvm_baselines *baselines;
    double *held_out; /* by row */
};

struct csvm_summary {
    size_t horizon_count;
    struct horizon_summary *horizons;
    const csvm_options *options; /* or NULL */
    size_t column_count;
    const char **names; /* or NULL */
    double *importances;
    struct pool storage;
};

/* NULL on failure. */
csvm_summary *summary_new(csvm_context *context, const csvm_data *data);
void summary_free(csvm_summary *summary);

/* Gives a horizon its scores and baselines, which no row has fed yet. */
bool summary_start(const struct learner *learner, struct horizon_summary *horizon);
/* Adds position `at` of the predictions, which is for this row, unless its truth is NaN. */
void summary_add(const struct horizon_summary *horizon, const csvm_data *data, size_t row,
                 double truth, const csvm_predictions *predictions, size_t at);

#endif
