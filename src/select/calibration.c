#include "select/calibration.h"

#include <math.h>
#include <string.h>

#include "model/predict.h"
#include "model/probability.h"
#include "select/fold_rules.h"
#include "select/sample.h"
#include "select/softmax_fit.h"

enum { MARKS_PER_SIGN = DENSITY_MARKS / 2 };

/* Each row's outputs from a model that did not train on it. */
struct held_out {
    const csvm_model *whole; /* whose layout they have */
    struct folds folds;
    struct row_list list;
    double *values, *weights; /* in the list's order; 0 where a fold had nothing to learn from */
    struct pool storage;
};

/* A fold of one against all may lack some classes, which are then the constant -1. */
static bool keep_values(void *user, struct fitted *fitted)
{
    const struct held_out *set = user;
    const csvm_model *model = fitted->model;
    const struct model_decoder *own = &model->decoder;
    size_t outputs = output_count(own->type, set->whole->decoder.class_count);
    size_t own_outputs = decoder_outputs(own);
    bool is_by_class = model->labels && !type_has(own->type, CSVM_IS_CIRCULAR);
    for (size_t k = 0; k < outputs; k++) {
        double *to = set->values + set->folds.starts[fitted->number] * outputs + k;
        size_t which = is_by_class ? model_class_of(model, set->whole->labels[k]) : k;
        for (size_t i = 0; i < fitted->test.count; i++) {
            const double *values = fitted->held_out.values + i * own_outputs;
            to[i * outputs] = !is_by_class               ? values[k]
                              : which < own->class_count ? class_value(own, values, which)
                                                         : -1;
        }
    }
    return true;
}

/* Free the set's storage even if this fails. */
static bool hold_out(const struct learner *learner, struct row_list rows, size_t folds,
                     struct random *random, struct held_out *set)
{
    csvm_context *context = learner->context;
    size_t outputs = decoder_outputs(&set->whole->decoder);
    if (!calibration_folds(learner, rows, folds, random, &set->storage, &set->folds))
        return false;
    set->list = folds_tested(&set->folds);
    set->values = pool_take_zeroed(context, &set->storage, rows.count * outputs, sizeof(double));
    set->weights = relative_weights(context, &set->storage, learner->training->data, set->list);
    return context_ok(context) &&
           fit_folds(learner, &set->folds, 1, set->folds.count,
                     (struct split_plan){keep_values, set, .wants_values = true});
}

static double mean_up_to(const struct held_out *set, double limit)
{
    double sum = 0;
    double weight = 0;
    for (size_t i = 0; i < set->list.count; i++) {
        sum += set->values[i] <= limit ? set->weights[i] * set->values[i] : 0;
        weight += set->values[i] <= limit ? set->weights[i] : 0;
    }
    return sum / weight;
}

static bool check_folds(const struct learner *learner, const struct folds *folds)
{
    for (size_t fold = 0; fold < folds->count; fold++) {
        struct training_runs runs = fold_training_runs(folds, fold);
        if (runs.before.count + runs.after.count == 0)
            return fail_about(learner->context, CSVM_BAD_INPUT, CSVM_TOO_FEW_ROWS, NULL,
                              "%s: too few rows to cross-validate",
                              data_name(learner->training->data));
    }
    return true;
}

/* The scale of a Laplace distribution of the held-out residuals, less those beyond five of its
 * standard deviations. */
static bool calibrate_regression(const struct learner *learner, struct row_list rows,
                                 struct random *random, csvm_model *model)
{
    struct held_out set = {model};
    double *scale = pool_take(learner->context, &model->storage, 1, sizeof *scale);
    bool ok = scale &&
              hold_out(learner, rows, smaller(CALIBRATION_FOLDS, rows.count), random, &set) &&
              check_folds(learner, &set.folds);
    if (ok) {
        for (size_t i = 0; i < rows.count; i++)
            set.values[i] = fabs(learner->training->data->labels[set.list.rows[i]] - set.values[i]);
        *scale = mean_up_to(&set, 5 * M_SQRT2 * mean_up_to(&set, INFINITY));
        model->decoder.sigmoid_a = scale;
    }
    if (ok && learner->log)
        text_format(learner->log,
                    "Prob. model for test data: target value = predicted value + z,\n"
                    "z: Laplace distribution e^(-|z|/sigma)/(2sigma),sigma= %g\n",
                    *scale);
    pool_free(&set.storage);
    return ok;
}

/* Edge 5 is 0, and the others cut the sorted values of each sign into fifths. */
static double density_edge(const struct ranked *ranked, size_t count, size_t negatives, size_t edge)
{
    double below = ranked[negatives - 1].weight_so_far;
    double above = (double)count - below;
    if (edge < MARKS_PER_SIGN)
        return value_at_rank(ranked, count, (double)edge * below / MARKS_PER_SIGN);
    if (edge == MARKS_PER_SIGN)
        return 0;
    return fmax(
        0, value_at_rank(ranked, count,
                         below - 1 + (double)(edge - MARKS_PER_SIGN) * above / MARKS_PER_SIGN));
}

static void mark_density(csvm_context *context, const struct ranked *ranked, size_t count,
                         csvm_model *model)
{
    size_t negatives = 0;
    while (negatives < count && ranked[negatives].value < 0)
        negatives++;
    if (negatives < MARKS_PER_SIGN || count - negatives < MARKS_PER_SIGN) {
        warn_about(
            context, CSVM_TOO_FEW_ROWS, "b",
            "fewer than 5 decision values of one sign, so the model has no probability estimates");
        return;
    }
    double *marks = pool_take(context, &model->storage, DENSITY_MARKS, sizeof *marks);
    for (size_t i = 0; marks && i < DENSITY_MARKS; i++)
        marks[i] = (density_edge(ranked, count, negatives, i) +
                    density_edge(ranked, count, negatives, i + 1)) /
                   2;
    model->decoder.density_marks = marks;
}

static bool calibrate_novelty(const struct learner *learner, struct row_list rows,
                              struct random *random, csvm_model *model)
{
    (void)random;
    csvm_context *context = learner->context;
    const csvm_data *data = learner->training->data;
    struct pool pool = {0};
    double *values = pool_take(context, &pool, rows.count, sizeof *values);
    const struct ranked *ranked = NULL;
    if (values && model_predict(context, model, data, rows.rows, rows.count,
                                (csvm_predictions){.values = values}))
        ranked = rank_values(context, &pool, values, relative_weights(context, &pool, data, rows),
                             rows.count);
    if (ranked)
        mark_density(context, ranked, rows.count, model);
    pool_free(&pool);
    return context_ok(context);
}

static bool calibrate_softmax(const struct learner *learner, struct row_list rows,
                              struct random *random, csvm_model *model)
{
    struct held_out set = {model};
    bool ok = hold_out(learner, rows, CALIBRATION_FOLDS, random, &set) &&
              fit_softmax(learner, set.list, set.values, set.weights, model);
    pool_free(&set.storage);
    return ok;
}

bool calibrate(const struct learner *learner, struct row_list rows, struct random *random,
               csvm_model *model)
{
    static calibrator *const CALIBRATORS[CALIBRATIONS] = {[BY_PAIR_SIGMOIDS] = calibrate_pairs,
                                                          [BY_DENSITY_MARKS] = calibrate_novelty,
                                                          [BY_LAPLACE_SCALE] = calibrate_regression,
                                                          [BY_SOFTMAX] = calibrate_softmax};
    return CALIBRATORS[outputs_of(model->decoder.type)->calibration](learner, rows, random, model);
}
