/* Batch prediction: shares out the rows, and decodes their sums into what was asked for. */
#ifndef MODEL_PREDICT_H
#define MODEL_PREDICT_H

#include "model/model.h"

/* Predicts the rows `which` of `data`, or its first `count` if that is NULL. Results are in
 * that order. */
bool model_predict(csvm_context *context, const csvm_model *model, const csvm_data *data,
                   const uint32_t *which, size_t count, csvm_predictions predictions);

/* The same at every horizon, each with its own predictions. */
bool model_predict_ahead(csvm_context *context, const csvm_model *model, const csvm_data *data,
                         struct row_list rows, const csvm_predictions *predictions);

#endif
