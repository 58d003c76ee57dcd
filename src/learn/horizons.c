#include "learn/horizons.h"

#include <math.h>

double nearest_label(const csvm_data *data, size_t row, size_t horizon)
{
    double label = later_label(data, row, horizon);
    for (size_t step = 1; isnan(label) && step < data->later_count; step++) {
        if (step <= horizon)
            label = later_label(data, row, horizon - step);
        if (isnan(label) && horizon + step < data->later_count)
            label = later_label(data, row, horizon + step);
    }
    return label;
}

bool data_at_horizon(csvm_context *context, struct pool *pool, const csvm_data *data,
                     size_t horizon, enum horizon_scope scope, csvm_data *to)
{
    *to = *data;
    if (columns_horizons(data->columns) == 0)
        return true;
    to->later_labels = data->labels;
    to->later_count = data->labels_per_row;
    to->labels_per_row = 1;
    to->labels = pool_take(context, pool, data->count, sizeof(double));
    if (scope == THAT_HORIZON)
        to->weights = pool_take(context, pool, data->count, sizeof(double));
    for (size_t row = 0; context_ok(context) && row < data->count; row++) {
        to->labels[row] = nearest_label(to, row, horizon);
        if (scope == THAT_HORIZON)
            to->weights[row] = isnan(later_label(to, row, horizon)) ? 0 : data_weight(data, row);
    }
    if (scope == THAT_HORIZON) {
        to->later_labels = to->labels;
        to->later_count = 1;
    }
    return context_ok(context);
}
