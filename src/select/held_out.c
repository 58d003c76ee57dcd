#include "select/held_out.h"

#include <stdlib.h>

#include "base/parallel.h"
#include "learn/fit.h"
#include "model/probability.h"
#include "select/calibration.h"

struct job {
    struct training *training;
    const struct held_out *sets;
    size_t folds_per_set;
    struct random *calibration;
    double share;      /* for each fold */
    struct text *logs; /* likewise */
};

static double *from(double *array, size_t first)
{
    return array ? array + first : NULL;
}

/* A fold with nothing to learn from gives 0, and one with a single class gives +1 or -1. */
static void predict_pair(const struct training *training, const csvm_model *model,
                         const struct held_out *set, size_t fold)
{
    struct row_list held = fold_rows(&set->folds, fold);
    double *values = set->pair_values + set->folds.starts[fold];
    for (size_t i = 0; i < held.count; i++)
        values[i] = model ? 1 : 0;
    if (!model)
        return;
    if (model->decision.class_count == 2)
        model_predict(training->context, model, training->data, held.rows, held.count,
                      (csvm_predictions){.values = values});
    for (size_t i = 0; model->labels[0] != set->positive_label && i < held.count; i++)
        values[i] = -values[i];
}

/* A fold of one against all may lack some classes, which are then the constant -1. */
static void predict_values(const struct training *training, const csvm_model *model,
                           const struct held_out *set, size_t fold)
{
    const struct decision *own = &model->decision;
    struct row_list held = fold_rows(&set->folds, fold);
    size_t outputs = output_count(own->type, set->whole->decision.class_count);
    size_t own_outputs = output_count(own->type, own->class_count);
    double *values = allocate(training->context, held.count * own_outputs, sizeof *values);
    bool ok = values && model_predict(training->context, model, training->data, held.rows,
                                      held.count, (csvm_predictions){.values = values});
    for (size_t k = 0; ok && k < outputs; k++) {
        double *to = set->values + set->folds.starts[fold] * outputs + k;
        size_t which = type_has(own->type, CSVM_IS_CIRCULAR)
                           ? k
                           : model_class_of(model, set->whole->labels[k]);
        for (size_t i = 0; i < held.count; i++)
            to[i * outputs] = which < own->class_count
                                  ? decision_class_value(own, values + i * own_outputs, which)
                                  : -1;
    }
    free(values);
}

bool predict_rows(const struct training *training, const csvm_model *model, struct row_list list,
                  double *labels, double *angles)
{
    csvm_context *context = training->context;
    csvm_predictions to = {.labels = labels, .angles = angles};
    if (decision_has_probabilities(&model->decision))
        to.probabilities =
            allocate(context, list.count * model->decision.class_count, sizeof(double));
    bool ok = context_ok(context) &&
              model_predict(context, model, training->data, list.rows, list.count, to);
    free(to.probabilities);
    return ok;
}

static void fit_and_predict(const struct job *job, size_t item, struct training *training,
                            struct row_list others)
{
    const struct held_out *set = &job->sets[item / job->folds_per_set];
    size_t fold = item % job->folds_per_set;
    size_t first = set->folds.starts[fold];
    csvm_model *model = NULL;
    if (others.count > 0)
        model = fit_calibrated(training, others, job->calibration, job->share, &job->logs[item]);
    if (context_ok(training->context) && set->pair_values)
        predict_pair(training, model, set, fold);
    else if (model && set->values)
        predict_values(training, model, set, fold);
    else if (model)
        predict_rows(training, model, fold_rows(&set->folds, fold), from(set->labels, first),
                     from(set->angles, first));
    else if (!set->values)
        context_record(training->context, CSVM_BAD_INPUT, "%s: too few rows to cross-validate",
                       data_name(training->data));
    model_free(model);
}

static void run_fold(void *argument, size_t item)
{
    const struct job *job = argument;
    struct training *trunk = job->training;
    csvm_context *context = trunk->context;
    struct training branch;
    training_branch(&branch, trunk, context, trunk->options);
    struct row_list others = folds_others(context, &job->sets[item / job->folds_per_set].folds,
                                          item % job->folds_per_set, &branch.storage);
    bool needs_scaling = training_transforms(trunk) && !trunk->transform;
    double at_once =
        job->calibration ? 1 : (double)smaller(parallel_threads(context), job->folds_per_set);
    if (others.rows &&
        (!needs_scaling || training_scale(&branch, others.rows, others.count, 1 / at_once)))
        fit_and_predict(job, item, &branch, others);
    training_merge(trunk, &branch);
}

bool hold_out(struct training *training, const struct held_out *sets, size_t set_count,
              struct random *calibration, double share, struct text *log)
{
    csvm_context *context = training->context;
    size_t folds = sets->folds.count;
    size_t count = set_count * folds;
    struct job job = {training,
                      sets,
                      folds,
                      calibration,
                      share / (double)count,
                      allocate(context, count, sizeof *job.logs)};
    if (!job.logs)
        return false;
    double rows = (double)sets->folds.starts[folds];
    /* Calibration draws as it goes, so then the folds take turns, and its own run side by side. */
    parallel_for(context, count, calibration ? 0 : rows * rows * (double)count, run_fold, &job);
    for (size_t item = 0; item < count; item++) {
        if (job.logs[item].bytes)
            text_add(log, job.logs[item].bytes);
        text_free(&job.logs[item]);
    }
    free(job.logs);
    return text_check(context, log) && context_ok(context);
}
