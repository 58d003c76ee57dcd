#include "select/calibration.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "base/parallel.h"
#include "learn/fit.h"
#include "model/probability.h"
#include "select/fold_rules.h"
#include "select/held_out.h"
#include "select/platt.h"
#include "select/softmax_fit.h"

enum { CALIBRATION_FOLDS = 5, PAIRS_PER_ROUND = 256, MARKS_PER_SIGN = DENSITY_MARKS / 2 };

/* Five trainings on four fifths of the rows take about three times as long as one on all. */
static const double MODEL_SHARE = 0.25;

struct calibration {
    struct training *training;
    csvm_model *model;
    struct row_list list;
    struct random *random;
    double share;
    struct text *log;
};

/* Some pairs whose folds have been drawn. */
struct round {
    const struct calibration *calibration;
    size_t first_pair, count;
    struct held_out sets[PAIRS_PER_ROUND];
    struct pool storage;
};

/* The first class's rows and then the second's, shuffled once. */
static bool draw_pair(struct round *round, struct row_list first, struct row_list second)
{
    const struct training *training = round->calibration->training;
    size_t count = first.count + second.count;
    struct held_out *set = &round->sets[round->count++];
    *set = (struct held_out){
        .pair_values = pool_take(training->context, &round->storage, count, sizeof(double)),
        .positive_label = training->class_labels[training->class_of_row[first.rows[0]]]};
    uint32_t *rows = pool_take(training->context, &round->storage, count, sizeof *rows);
    if (!rows || !set->pair_values)
        return false;
    memcpy(rows, first.rows, first.count * sizeof *rows);
    memcpy(rows + first.count, second.rows, second.count * sizeof *rows);
    return calibration_folds(training, (struct row_list){rows, count}, CALIBRATION_FOLDS,
                             round->calibration->random, &round->storage, &set->folds);
}

static void fit_pair_sigmoid(void *argument, size_t item)
{
    const struct round *round = argument;
    const struct training *training = round->calibration->training;
    const struct held_out *set = &round->sets[item];
    size_t count = set->folds.starts[CALIBRATION_FOLDS];
    bool *positive = allocate(training->context, count, sizeof *positive);
    if (!positive)
        return;
    for (size_t i = 0; i < count; i++)
        positive[i] = training->class_labels[training->class_of_row[set->folds.rows[i]]] ==
                      set->positive_label;
    struct parameters sigmoid = fit_sigmoid(set->pair_values, positive, count);
    struct decision *decision = &round->calibration->model->decision;
    decision->sigmoid_a[round->first_pair + item] = sigmoid.a;
    decision->sigmoid_b[round->first_pair + item] = sigmoid.b;
    free(positive);
}

static bool finish_round(struct round *round, size_t pairs)
{
    const struct calibration *calibration = round->calibration;
    double share = calibration->share * (double)round->count / (double)pairs;
    double rows = (double)(round->count * round->sets->folds.starts[CALIBRATION_FOLDS]);
    bool ok =
        hold_out(calibration->training, round->sets, round->count, NULL, share, calibration->log) &&
        parallel_for(calibration->training->context, round->count, 100 * rows, fit_pair_sigmoid,
                     round);
    pool_free(&round->storage);
    round->first_pair += round->count;
    round->count = 0;
    return ok;
}

static bool calibrate_pairs(const struct calibration *calibration, struct pool *pool)
{
    csvm_context *context = calibration->training->context;
    csvm_model *model = calibration->model;
    size_t pairs = output_count(model->decision.type, model->decision.class_count);
    model->decision.sigmoid_a = pool_take(context, &model->storage, pairs, sizeof(double));
    model->decision.sigmoid_b = pool_take(context, &model->storage, pairs, sizeof(double));
    struct folds classes;
    struct round round = {.calibration = calibration};
    bool ok = context_ok(context) &&
              folds_by_class(calibration->training, calibration->list, pool, &classes);
    for (size_t i = 0; ok && i < classes.count; i++) {
        for (size_t j = i + 1; ok && j < classes.count; j++) {
            ok = draw_pair(&round, fold_rows(&classes, i), fold_rows(&classes, j));
            if (ok && (round.count == PAIRS_PER_ROUND || round.first_pair + round.count == pairs))
                ok = finish_round(&round, pairs);
        }
    }
    pool_free(&round.storage);
    return ok;
}

static double mean_up_to(const double *sizes, size_t count, double limit)
{
    double sum = 0;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        sum += sizes[i] <= limit ? sizes[i] : 0;
        kept += sizes[i] <= limit;
    }
    return sum / (double)kept;
}

/* The scale of a Laplace distribution of the held-out residuals, less those beyond five of its
 * standard deviations. */
static bool calibrate_regression(const struct calibration *calibration, struct pool *pool)
{
    struct training *training = calibration->training;
    size_t count = calibration->list.count;
    struct held_out set = {.labels = pool_take(training->context, pool, count, sizeof(double))};
    double *scale = pool_take(training->context, &calibration->model->storage, 1, sizeof *scale);
    if (!set.labels || !scale ||
        !calibration_folds(training, calibration->list, smaller(CALIBRATION_FOLDS, count),
                           calibration->random, pool, &set.folds) ||
        !hold_out(training, &set, 1, NULL, calibration->share, calibration->log))
        return false;
    double *sizes = set.labels;
    for (size_t i = 0; i < count; i++)
        sizes[i] = fabs(training->data->labels[set.folds.rows[i]] - set.labels[i]);
    *scale = mean_up_to(sizes, count, 5 * M_SQRT2 * mean_up_to(sizes, count, INFINITY));
    calibration->model->decision.sigmoid_a = scale;
    text_format(calibration->log,
                "Prob. model for test data: target value = predicted value + z,\n"
                "z: Laplace distribution e^(-|z|/sigma)/(2sigma),sigma= %g\n",
                *scale);
    return true;
}

/* Edge 5 is 0, and the others cut the sorted values of each sign into fifths. */
static double density_edge(const double *values, size_t count, size_t negatives, size_t edge)
{
    if (edge < MARKS_PER_SIGN)
        return values[edge * negatives / MARKS_PER_SIGN];
    if (edge == MARKS_PER_SIGN)
        return 0;
    return values[negatives - 1 + (edge - MARKS_PER_SIGN) * (count - negatives) / MARKS_PER_SIGN];
}

static bool calibrate_novelty(const struct calibration *calibration, struct pool *pool)
{
    csvm_context *context = calibration->training->context;
    csvm_model *model = calibration->model;
    size_t count = calibration->list.count;
    double *values = pool_take(context, pool, count, sizeof *values);
    double *marks = pool_take(context, &model->storage, DENSITY_MARKS, sizeof *marks);
    if (!values || !marks ||
        !model_predict(context, model, calibration->training->data, calibration->list.rows, count,
                       (csvm_predictions){.values = values}))
        return false;
    qsort(values, count, sizeof *values, compare_doubles);
    size_t negatives = 0;
    while (negatives < count && values[negatives] < 0)
        negatives++;
    if (negatives < MARKS_PER_SIGN || count - negatives < MARKS_PER_SIGN) {
        context_warn(context, "fewer than 5 decision values of one sign, so the model has no "
                              "probability estimates");
        return true;
    }
    for (size_t i = 0; i < DENSITY_MARKS; i++)
        marks[i] = (density_edge(values, count, negatives, i) +
                    density_edge(values, count, negatives, i + 1)) /
                   2;
    model->decision.density_marks = marks;
    return true;
}

static bool calibrate_softmax(const struct calibration *calibration, struct pool *pool)
{
    struct training *training = calibration->training;
    csvm_model *model = calibration->model;
    size_t count = calibration->list.count;
    size_t outputs = output_count(model->decision.type, model->decision.class_count);
    struct held_out set = {
        .values = pool_take_zeroed(training->context, pool, count * outputs, sizeof(double)),
        .whole = model};
    return set.values &&
           calibration_folds(training, calibration->list, CALIBRATION_FOLDS, calibration->random,
                             pool, &set.folds) &&
           hold_out(training, &set, 1, NULL, calibration->share, calibration->log) &&
           fit_softmax(training, (struct row_list){set.folds.rows, count}, set.values, model);
}

static bool calibrate(const struct calibration *calibration)
{
    struct pool pool = {0};
    enum outputs outputs = outputs_of(calibration->model->decision.type);
    bool ok = outputs == PAIRS     ? calibrate_pairs(calibration, &pool)
              : outputs == NUMBER  ? calibrate_regression(calibration, &pool)
              : outputs == NOVELTY ? calibrate_novelty(calibration, &pool)
                                   : calibrate_softmax(calibration, &pool);
    pool_free(&pool);
    return ok;
}

csvm_model *fit_calibrated(struct training *training, struct row_list list, struct random *random,
                           double share, struct text *log)
{
    if (!random)
        return fit_model(training, list.rows, list.count, share, log);
    /* As in LIBSVM, a classifier's own lines come after those of its calibration. */
    struct text later = {0};
    bool is_classifier = type_has(training->options->type, CSVM_HAS_CLASSES);
    csvm_model *model = fit_model(training, list.rows, list.count, MODEL_SHARE * share,
                                  is_classifier ? &later : log);
    struct calibration calibration = {training, model, list, random, (1 - MODEL_SHARE) * share,
                                      log};
    if (model && calibrate(&calibration) && later.bytes)
        text_add(log, later.bytes);
    text_free(&later);
    if (text_check(training->context, log) && context_ok(training->context))
        return model;
    model_free(model);
    return NULL;
}
