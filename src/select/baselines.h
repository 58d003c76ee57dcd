/* What a forecast has to beat, on the rows that it is scored on: saying that nothing will change,
 * and always giving the one answer that suits those rows best. */
#ifndef SELECT_BASELINES_H
#define SELECT_BASELINES_H

#include "base/context.h"
#include "csvm_frame.h"
#include "model/ring.h"

/* NULL on failure. Release it with free(). */
csvm_baselines *baselines_new(csvm_context *context, csvm_type type, const csvm_ring *ring);

/* These are as in csvm_frame.h. */
csvm_score baselines_metric(const csvm_baselines *baselines);
double baselines_score_row(const csvm_baselines *baselines, double truth, double answer);
void baselines_add(csvm_baselines *baselines, double truth, double present, double weight);
double baselines_no_change(const csvm_baselines *baselines);
double baselines_best_constant(const csvm_baselines *baselines);

#endif
