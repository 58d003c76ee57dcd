/* The features that a forecast draws from the past and from the time. */
#ifndef FRAME_LAGS_H
#define FRAME_LAGS_H

#include "frame/findings.h"
#include "frame/history.h"
#include "frame/settings.h"

/* For a training sheet that has been placed, and whose first feature is the label's present value.
 * Finds the step, adds the derived features to the columns and the sheet, and gives it the later
 * labels. `columns` is the history's. */
bool derive_forecast(struct findings *findings, struct pool *pool, const csvm_encoding *encoding,
                     struct history *history, struct columns *columns, struct sheet *sheet);

#endif
