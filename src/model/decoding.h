/* From one row's outputs to all that a caller asks of it. */
#ifndef MODEL_DECODING_H
#define MODEL_DECODING_H

#include "model/model.h"

struct decoding {
    const csvm_model *model;
    csvm_predictions to;
    double *terms, *probabilities; /* scratch space */
};

/* Fails if the model cannot give what is asked for. */
bool check_predictions(csvm_context *context, const csvm_model *model, csvm_predictions wanted);

/* For one thread, with scratch space from `pool`. */
bool decoding_open(csvm_context *context, struct pool *pool, struct decoding *decoding,
                   const csvm_model *model, csvm_predictions to);

/* Writes position `at` of the predictions, for a row of the data with these finite outputs. */
void decode_row(const struct decoding *decoding, const csvm_data *data, size_t row,
                const double *values, size_t at);

/* The share of a table row's features that are gaps, each counted by its squared width. */
double gap_share(const csvm_model *model, const csvm_data *data, size_t row);

/* Writes the two ends of a row's arc. */
void find_arc(const csvm_model *model, const csvm_data *data, size_t row, double label,
              const double *probabilities, double coverage, double *ends);

#endif
