#include "select/calibration.h"

#include <math.h>
#include <string.h>

#include "model/predict.h"
#include "model/probability.h"
#include "select/arc_fit.h"
#include "select/density_fit.h"
#include "select/fold_rules.h"
#include "select/platt.h"
#include "select/sample.h"
#include "select/softmax_fit.h"

enum { MARKS_PER_SIGN = DENSITY_MARKS / 2 };

static double mean_up_to(const struct labelled_rows *rows, double limit)
{
    double sum = 0;
    double weight = 0;
    for (size_t i = 0; i < rows->count; i++) {
        double size = fabs(rows->truth[i] - rows->values[i]);
        sum += size <= limit ? rows->weights[i] * size : 0;
        weight += size <= limit ? rows->weights[i] : 0;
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
static bool fit_laplace_scale(const struct learner *learner, const struct labelled_rows *rows,
                              csvm_model *model)
{
    double scale = mean_up_to(rows, 5 * M_SQRT2 * mean_up_to(rows, INFINITY));
    model->decoder.sigmoid_a =
        pool_copy(learner->context, &model->storage, &scale, 1, sizeof scale);
    if (learner->log)
        text_format(learner->log,
                    "Prob. model for test data: target value = predicted value + z,\n"
                    "z: Laplace distribution e^(-|z|/sigma)/(2sigma),sigma= %g\n",
                    scale);
    return context_ok(learner->context);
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
                              csvm_model *model)
{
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

/* The rows of one pair of classes, as Platt's fit takes them. */
struct pair_sample {
    double *values, *weights;
    bool *positive;
    size_t *classes; /* the model's, for every row */
};

static struct parameters fit_pair(const struct labelled_rows *rows,
                                  const struct model_decoder *decoder,
                                  const struct pair_sample *sample, size_t first, size_t second)
{
    size_t outputs = decoder_outputs(decoder);
    size_t count = 0;
    size_t positives = 0;
    for (size_t i = 0; i < rows->count; i++) {
        if (sample->classes[i] != first && sample->classes[i] != second)
            continue;
        sample->values[count] =
            rows->values[i * outputs + pair_output(decoder->class_count, first, second)];
        sample->weights[count] = rows->weights[i];
        positives += sample->positive[count++] = sample->classes[i] == first;
    }
    if (positives == 0 || positives == count)
        return (struct parameters){0, positives == 0 ? ABSENT_OFFSET : -ABSENT_OFFSET};
    return fit_sigmoid(sample->values, sample->positive, sample->weights, count);
}

static bool fit_pair_sigmoids(const struct learner *learner, const struct labelled_rows *rows,
                              csvm_model *model)
{
    csvm_context *context = learner->context;
    const struct training *training = learner->training;
    struct model_decoder *decoder = &model->decoder;
    struct pool pool = {0};
    struct pair_sample sample = {pool_take(context, &pool, rows->count, sizeof(double)),
                                 pool_take(context, &pool, rows->count, sizeof(double)),
                                 pool_take(context, &pool, rows->count, sizeof(bool)),
                                 pool_take(context, &pool, rows->count, sizeof(size_t))};
    decoder->sigmoid_a =
        pool_take(context, &model->storage, decoder_outputs(decoder), sizeof(double));
    decoder->sigmoid_b =
        pool_take(context, &model->storage, decoder_outputs(decoder), sizeof(double));
    for (size_t i = 0; context_ok(context) && i < rows->count; i++)
        sample.classes[i] =
            model_class_of(model, training->class_labels[training->class_of_row[rows->rows[i]]]);
    for (size_t first = 0, pair = 0; context_ok(context) && first < decoder->class_count; first++) {
        for (size_t second = first + 1; second < decoder->class_count; second++, pair++) {
            struct parameters sigmoid = fit_pair(rows, decoder, &sample, first, second);
            decoder->sigmoid_a[pair] = sigmoid.a;
            decoder->sigmoid_b[pair] = sigmoid.b;
        }
    }
    pool_free(&pool);
    return context_ok(context);
}

bool calibrate_on(const struct learner *learner, const struct held_out *set, csvm_model *model)
{
    static bool (*const FITS[CALIBRATIONS])(const struct learner *, const struct labelled_rows *,
                                            csvm_model *) = {[BY_PAIR_SIGMOIDS] = fit_pair_sigmoids,
                                                             [BY_LAPLACE_SCALE] = fit_laplace_scale,
                                                             [BY_SOFTMAX] = fit_softmax,
                                                             [BY_PROJECTION] = fit_density};
    csvm_type type = model->decoder.type;
    bool ok = true;
    for (size_t h = 0; ok && h < model->horizon_count; h++) {
        csvm_model *horizon = model_at_horizon(model, h);
        struct pool pool = {0};
        struct labelled_rows rows;
        ok = held_out_at(learner, set, h, &pool, &rows) &&
             FITS[outputs_of(type)->calibration](learner, &rows, horizon) &&
             (model->ring.size == 0 || !type_has(type, CSVM_IS_ADDED) ||
              fit_arcs(learner, &rows, horizon));
        pool_free(&pool);
    }
    return ok;
}

/* LIBSVM draws folds for each pair of classes, but widths are learned from all the classes. */
bool calibrate(const struct learner *learner, struct row_list rows, struct random *random,
               csvm_model *model)
{
    enum calibration kind = outputs_of(model->decoder.type)->calibration;
    if (kind == BY_DENSITY_MARKS)
        return calibrate_novelty(learner, rows, model);
    if (kind == BY_PAIR_SIGMOIDS && learner->options->width_rounds == 0)
        return calibrate_pairs(learner, rows, random, model);
    struct held_out set = {model, .fold_count = kind == BY_LAPLACE_SCALE
                                                    ? smaller(CALIBRATION_FOLDS, rows.count)
                                                    : CALIBRATION_FOLDS};
    bool ok =
        kind == BY_SOFTMAX || kind == BY_LAPLACE_SCALE
            ? calibration_folds(learner, rows, set.fold_count, random, &set.storage, &set.folds)
            : validation_folds(learner, rows, set.fold_count, &set.storage, &set.folds);
    if (ok)
        set.fold_count = set.folds.count;
    ok = ok && (kind != BY_LAPLACE_SCALE || check_folds(learner, &set.folds)) &&
         hold_out(learner, &set) && calibrate_on(learner, &set, model);
    pool_free(&set.storage);
    return ok;
}
