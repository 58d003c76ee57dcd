/* A time series has a label for each horizon, and lacks some of them. Training sees it as ordinary
 * data with one label a row. */
#ifndef LEARN_HORIZONS_H
#define LEARN_HORIZONS_H

#include "data/columns.h"

/* 1 unless the data is a forecast's. */
static inline size_t data_horizons(const csvm_data *data)
{
    return larger(columns_horizons(data->columns), 1);
}

enum horizon_scope {
    THAT_HORIZON, /* rows without its label are absent */
    ALL_HORIZONS  /* every row is present, and `later_labels` has every horizon's label */
};

/* `to` borrows from the data and the pool. Data that is no forecast's stays as it is. */
bool data_at_horizon(csvm_context *context, struct pool *pool, const csvm_data *data,
                     size_t horizon, enum horizon_scope scope, csvm_data *to);

/* For such data: a row's label at one of its horizons, or NaN. */
static inline double later_label(const csvm_data *data, size_t row, size_t horizon)
{
    return data->later_labels ? data->later_labels[row * data->later_count + horizon]
                              : data->labels[row];
}

/* The same, but where that is NaN the label of the nearest horizon that has one. */
double nearest_label(const csvm_data *data, size_t row, size_t horizon);

#endif
