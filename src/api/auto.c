/* csvm_auto.h */
#include "api/export.h"

#include <math.h>

#include "learn/advice.h"
#include "model/decoding.h"
#include "model/predict.h"
#include "select/jobs.h"
#include "tune/auto.h"

csvm_status csvm_options_blend(csvm_context *context, csvm_options *options, csvm_blend_part part)
{
    context_begin(context);
    options_blend(context, options, part);
    return context->status;
}

const csvm_blend_part *csvm_options_blend_part(const csvm_options *options, size_t part)
{
    return part < options->part_count ? &options->parts[part] : NULL;
}

double csvm_duration(const char *text)
{
    return duration_of(text, NAN);
}

csvm_status csvm_validate(csvm_context *context, const csvm_data *data, const csvm_options *options,
                          size_t folds, csvm_summary **summary)
{
    context_begin(context);
    csvm_options settled = settle_options(context, options, data);
    struct random random = random_seeded(options->seed);
    *summary = cross_validate(context, data, &settled, folds, &random);
    return context->status;
}

void csvm_summary_free(csvm_summary *summary)
{
    summary_free(summary);
}

size_t csvm_summary_horizons(const csvm_summary *summary)
{
    return summary->horizon_count;
}

const char *csvm_summary_ahead(const csvm_summary *summary, size_t horizon)
{
    return summary->horizons[horizon].ahead;
}

const csvm_scores *csvm_summary_scores(const csvm_summary *summary, size_t horizon)
{
    return summary->horizons[horizon].scores;
}

const csvm_baselines *csvm_summary_baselines(const csvm_summary *summary, size_t horizon)
{
    return summary->horizons[horizon].baselines;
}

const double *csvm_summary_held_out(const csvm_summary *summary, size_t horizon)
{
    return summary->horizons[horizon].held_out;
}

csvm_status csvm_auto(csvm_context *context, const csvm_data *data, const csvm_options *options,
                      csvm_model **model, csvm_summary **summary)
{
    context_begin(context);
    csvm_model *trained = NULL;
    train_automatically(context, data, options, &trained, summary);
    if (model)
        *model = trained;
    else
        model_free(trained);
    return context->status;
}

const csvm_options *csvm_summary_options(const csvm_summary *summary)
{
    return summary->options;
}

size_t csvm_summary_columns(const csvm_summary *summary)
{
    return summary->column_count;
}

const char *csvm_summary_column(const csvm_summary *summary, size_t column)
{
    return summary->names ? summary->names[column] : NULL;
}

double csvm_summary_importance(const csvm_summary *summary, size_t column)
{
    return summary->importances[column];
}

int csvm_model_predicts_angles(const csvm_model *model)
{
    return model->ring.is_continuous;
}

double csvm_model_importance(const csvm_model *model, size_t column)
{
    return column < model->importance_count ? model->importances[column] : NAN;
}

size_t csvm_model_horizons(const csvm_model *model)
{
    return model->horizon_count;
}

const csvm_model *csvm_model_at_horizon(const csvm_model *model, size_t horizon)
{
    return horizon < model->horizon_count ? model_at_horizon(model, horizon) : NULL;
}

csvm_status csvm_predict_ahead(csvm_context *context, const csvm_model *model,
                               const csvm_data *data, const csvm_predictions *predictions)
{
    context_begin(context);
    model_predict_ahead(context, model, data, (struct row_list){NULL, data->count}, predictions);
    return context->status;
}

csvm_status csvm_arcs(csvm_context *context, const csvm_model *model, const csvm_data *data,
                      const double *labels, const double *probabilities, double coverage,
                      double *arcs)
{
    context_begin(context);
    check_predictions(context, model, (csvm_predictions){.arcs = arcs, .coverage = coverage});
    for (size_t row = 0; context_ok(context) && row < data->count; row++) {
        if (ring_place(&model->ring, labels[row]) < 0)
            fail_at_row(context, data, row, "label %.15g is not on the ring", labels[row]);
        else
            find_arc(model, data, row, labels[row],
                     probabilities + row * model->decoder.class_count, coverage, arcs + 2 * row);
    }
    return context->status;
}
