#include "select/softmax_fit.h"

#include <math.h>

#include "model/softmax.h"
#include "select/likelihood.h"

struct sample {
    const csvm_model *model;
    const double *values, *weights;
    size_t count, outputs;
    uint32_t *truths;              /* the model's classes */
    double *terms, *probabilities; /* for one row */
};

/* Returns the log of the sum of exp(score). */
static double evaluate_row(const struct sample *sample, size_t row, const double *parameters)
{
    const struct model_decoder *decoder = &sample->model->decoder;
    outputs_of(decoder->type)
        ->class_scores(decoder, sample->values + row * sample->outputs, sample->terms);
    return softmax(parameters, sample->terms, decoder->class_count, sample->probabilities);
}

/* As in Platt's sigmoid, a little of each target is spread over all the classes, so that rows
 * that are all right do not drive the parameters to infinity. */
static struct expansion expand(const void *argument, struct parameters at)
{
    const struct sample *sample = argument;
    size_t classes = sample->model->decoder.class_count;
    const double *first = sample->terms;
    const double *second = sample->terms + classes;
    double doubt = 1 / ((double)sample->count + 2);
    double spread = doubt / (double)classes;
    struct expansion sum = {0};
    for (size_t row = 0; row < sample->count; row++) {
        double w = sample->weights[row];
        sum.loss += w * evaluate_row(sample, row, (double[]){at.a, at.b});
        struct parameters mean = {0, 0};
        struct parameters target = {(1 - doubt) * first[sample->truths[row]],
                                    (1 - doubt) * second[sample->truths[row]]};
        for (size_t c = 0; c < classes; c++) {
            mean.a += sample->probabilities[c] * first[c];
            mean.b += sample->probabilities[c] * second[c];
            target.a += spread * first[c];
            target.b += spread * second[c];
        }
        for (size_t c = 0; c < classes; c++) {
            sum.daa += w * sample->probabilities[c] * (first[c] - mean.a) * (first[c] - mean.a);
            sum.dab += w * sample->probabilities[c] * (first[c] - mean.a) * (second[c] - mean.b);
            sum.dbb += w * sample->probabilities[c] * (second[c] - mean.b) * (second[c] - mean.b);
        }
        sum.loss -= w * (at.a * target.a + at.b * target.b);
        sum.da += w * (mean.a - target.a);
        sum.db += w * (mean.b - target.b);
    }
    return sum;
}

static void find_truths(const struct training *training, struct row_list list,
                        const struct sample *sample)
{
    uint32_t in_model[MOST_CLASSES];
    for (size_t id = 0; id < training->class_count; id++)
        in_model[id] = (uint32_t)model_class_of(sample->model, training->class_labels[id]);
    for (size_t i = 0; i < list.count; i++)
        sample->truths[i] = in_model[training->class_of_row[list.rows[i]]];
}

bool fit_softmax(const struct learner *learner, const struct labelled_rows *rows, csvm_model *model)
{
    struct row_list list = {rows->rows, rows->count};
    csvm_context *context = learner->context;
    struct model_decoder *decoder = &model->decoder;
    size_t classes = decoder->class_count;
    struct pool pool = {0};
    struct sample sample = {
        .model = model,
        .values = rows->values,
        .weights = rows->weights,
        .count = list.count,
        .outputs = output_count(decoder->type, classes),
        .truths = pool_take(context, &pool, list.count, sizeof(uint32_t)),
        .terms = pool_take(context, &pool, SOFTMAX_PARAMETERS * classes, sizeof(double)),
        .probabilities = pool_take(context, &pool, classes, sizeof(double))};
    decoder->softmax = pool_take(context, &model->storage, SOFTMAX_PARAMETERS, sizeof(double));
    if (context_ok(context)) {
        find_truths(learner->training, list, &sample);
        struct parameters best = least_loss(expand, &sample, (struct parameters){0, 0});
        decoder->softmax[0] = best.a;
        decoder->softmax[1] = best.b;
    }
    pool_free(&pool);
    return context_ok(context);
}
