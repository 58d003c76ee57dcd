/* Choosing a model's options from its data, and models that look ahead in time. csvm.h includes
 * this.
 */
#ifndef CSVM_AUTO_H
#define CSVM_AUTO_H

#include "csvm_frame.h"
#include "csvm_types.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Blends ---------------------------------------------------------------------------------- */

/* The parts take the place of the options' own kernel, gamma and C. */
csvm_status csvm_options_blend(csvm_context *context, csvm_options *options, csvm_blend_part part);
/* NULL past the last. */
const csvm_blend_part *csvm_options_blend_part(const csvm_options *options, size_t part);

/* ---- Summaries of a cross-validation --------------------------------------------------------- */

/* The seconds in "90m", "6h" or the like, for CSVM_GAP; NaN if it is no number with a unit. */
double csvm_duration(const char *text);

/* As csvm_cross_validate, for every horizon. */
csvm_status csvm_validate(csvm_context *context, const csvm_data *data, const csvm_options *options,
                          size_t folds, csvm_summary **summary);
void csvm_summary_free(csvm_summary *summary);

/* 1 unless the data is a time series. */
size_t csvm_summary_horizons(const csvm_summary *summary);
/* As it was typed; NULL unless the data is a time series. */
const char *csvm_summary_ahead(const csvm_summary *summary, size_t horizon);
/* Both on the same held-out rows: in a time series, those that have the label both now and later.
 */
const csvm_scores *csvm_summary_scores(const csvm_summary *summary, size_t horizon);
const csvm_baselines *csvm_summary_baselines(const csvm_summary *summary, size_t horizon);
/* Each row's held-out prediction, or NaN if it was not tested. */
const double *csvm_summary_held_out(const csvm_summary *summary, size_t horizon);

/* ---- From data to a tuned model -------------------------------------------------------------- */

/* Chooses whatever the options were never given: the type, if there is a ring, the kernel, C,
 * gamma, epsilon and the rounds of widths. It scales, calibrates and cross-validates. The result
 * depends on the data and the seed alone, unless CSVM_BUDGET cuts the search short. `model` may be
 * NULL. */
csvm_status csvm_auto(csvm_context *context, const csvm_data *data, const csvm_options *options,
                      csvm_model **model, csvm_summary **summary);

/* What csvm_auto chose, with which it would make the same model again; NULL after csvm_validate. */
const csvm_options *csvm_summary_options(const csvm_summary *summary);

/* Each column's share of the model's sensitivity; they sum to 1. An angle, a column of words, or a
 * column with its lags counts once. Without a table, column j is feature j + 1 and its name is
 * NULL. There are none for a precomputed kernel, or for sparse rows with very many features. */
size_t csvm_summary_columns(const csvm_summary *summary);
const char *csvm_summary_column(const csvm_summary *summary, size_t column);
double csvm_summary_importance(const csvm_summary *summary, size_t column);

/* ---- Models ---------------------------------------------------------------------------------- */

/* Whether its labels and the ends of its arcs are any angle, not only its sectors' centres. */
int csvm_model_predicts_angles(const csvm_model *model);
/* The importances that csvm_auto found, by the columns of its summary; NaN past the last. */
double csvm_model_importance(const csvm_model *model, size_t column);

/* 1 unless it was trained on a time series. */
size_t csvm_model_horizons(const csvm_model *model);
/* It belongs to `model`, and serves every call that reads one. Horizon 0 is the model itself. */
const csvm_model *csvm_model_at_horizon(const csvm_model *model, size_t horizon);
/* As csvm_predict with each horizon's model and predictions[horizon], but faster. */
csvm_status csvm_predict_ahead(csvm_context *context, const csvm_model *model,
                               const csvm_data *data, const csvm_predictions *predictions);

/* The arcs of another coverage, from the labels and probabilities that csvm_predict gave. */
csvm_status csvm_arcs(csvm_context *context, const csvm_model *model, const csvm_data *data,
                      const double *labels, const double *probabilities, double coverage,
                      double *arcs);

#ifdef __cplusplus
}
#endif

#endif
