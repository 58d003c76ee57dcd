#include "select/summary.h"

#include <math.h>
#include <stdlib.h>

#include "learn/horizons.h"

csvm_summary *summary_new(csvm_context *context, const csvm_data *data)
{
    csvm_summary *summary = allocate(context, 1, sizeof *summary);
    if (!summary)
        return NULL;
    struct pool *pool = &summary->storage;
    summary->horizons =
        pool_take_zeroed(context, pool, data_horizons(data), sizeof *summary->horizons);
    summary->horizon_count = summary->horizons ? data_horizons(data) : 0;
    for (size_t h = 0; h < summary->horizon_count; h++) {
        double *held_out = summary->horizons[h].held_out =
            pool_take(context, pool, data->count, sizeof *held_out);
        for (size_t row = 0; held_out && row < data->count; row++)
            held_out[row] = NAN;
        if (columns_horizons(data->columns) > 0)
            summary->horizons[h].ahead =
                pool_string(context, pool, data->columns->label.timing.ahead.items[h]);
    }
    if (context_ok(context))
        return summary;
    summary_free(summary);
    return NULL;
}

void summary_free(csvm_summary *summary)
{
    if (!summary)
        return;
    for (size_t h = 0; h < summary->horizon_count; h++) {
        free(summary->horizons[h].scores);
        free(summary->horizons[h].baselines);
    }
    pool_free(&summary->storage);
    free(summary);
}

bool summary_start(const struct learner *learner, struct horizon_summary *horizon)
{
    const csvm_ring *ring = &learner->training->ring;
    horizon->scores = scores_new(learner->context, learner->options->type, ring);
    horizon->baselines = baselines_new(learner->context, learner->options->type, ring);
    return context_ok(learner->context);
}

void summary_add(const struct horizon_summary *horizon, const csvm_data *data, size_t row,
                 double truth, const csvm_predictions *predictions, size_t at)
{
    double present = horizon->ahead ? data->present[row] : NAN;
    horizon->held_out[row] = predictions->labels[at];
    if (horizon->ahead && (isnan(truth) || isnan(present)))
        return;
    scores_add(horizon->scores, truth, data_weight(data, row), predictions, at);
    baselines_add(horizon->baselines, truth, present, data_weight(data, row));
}
