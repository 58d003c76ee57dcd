/* One against one is calibrated pair by pair, on folds of each pair's own rows, as in LIBSVM. */
#include <string.h>

#include "base/parallel.h"
#include "model/probability.h"
#include "select/calibration.h"
#include "select/fold_rules.h"
#include "select/platt.h"
#include "select/sample.h"

enum { PAIRS_PER_ROUND = 256 };

struct pair {
    size_t output;
    double positive_label;
    double *values; /* held out, in the folds' order; 0 where a fold had nothing to learn from */
};

/* Some pairs whose folds have been drawn, and which are then fitted side by side. */
struct round {
    struct learner learner;
    csvm_model *model;
    size_t count;
    struct pair pairs[PAIRS_PER_ROUND];
    struct folds sets[PAIRS_PER_ROUND];
    struct pool storage;
};

static size_t class_in_model(const struct round *round, struct row_list rows)
{
    const struct training *training = round->learner.training;
    return model_class_of(round->model,
                          training->class_labels[training->class_of_row[rows.rows[0]]]);
}

/* The first class's rows and then the second's, shuffled once. */
static bool draw_pair(struct round *round, struct row_list first, struct row_list second,
                      struct random *random)
{
    csvm_context *context = round->learner.context;
    const csvm_model *model = round->model;
    size_t count = first.count + second.count;
    size_t one = class_in_model(round, first);
    size_t other = class_in_model(round, second);
    round->pairs[round->count] = (struct pair){
        pair_output(model->decoder.class_count, one, other), model->labels[smaller(one, other)],
        pool_take_zeroed(context, &round->storage, count, sizeof(double))};
    uint32_t *rows = pool_take(context, &round->storage, count, sizeof *rows);
    if (!context_ok(context))
        return false;
    memcpy(rows, first.rows, first.count * sizeof *rows);
    memcpy(rows + first.count, second.rows, second.count * sizeof *rows);
    return calibration_folds(&round->learner, (struct row_list){rows, count}, CALIBRATION_FOLDS,
                             random, &round->storage, &round->sets[round->count++]);
}

/* A fold that trained on a single class gives +1 or -1. */
static bool keep_values(void *user, struct fitted *fitted)
{
    const struct round *round = user;
    size_t set = fitted->number / CALIBRATION_FOLDS;
    const struct pair *pair = &round->pairs[set];
    double *to = pair->values + round->sets[set].starts[fitted->number % CALIBRATION_FOLDS];
    double sign = fitted->model->labels[0] == pair->positive_label ? 1 : -1;
    for (size_t i = 0; i < fitted->test.count; i++)
        to[i] = sign * (fitted->model->decoder.class_count == 2 ? fitted->held_out.values[i] : 1);
    return true;
}

static void fit_pair_sigmoid(void *argument, size_t set)
{
    const struct round *round = argument;
    csvm_context *context = round->learner.context;
    const struct training *training = round->learner.training;
    const struct pair *pair = &round->pairs[set];
    struct row_list list = folds_tested(&round->sets[set]);
    struct pool pool = {0};
    bool *positive = pool_take(context, &pool, list.count, sizeof *positive);
    const double *weights = relative_weights(context, &pool, training->data, list);
    if (positive && weights) {
        for (size_t i = 0; i < list.count; i++)
            positive[i] = training->class_labels[training->class_of_row[list.rows[i]]] ==
                          pair->positive_label;
        struct parameters sigmoid = fit_sigmoid(pair->values, positive, weights, list.count);
        round->model->decoder.sigmoid_a[pair->output] = sigmoid.a;
        round->model->decoder.sigmoid_b[pair->output] = sigmoid.b;
    }
    pool_free(&pool);
}

static bool finish_round(struct round *round, double share_per_pair)
{
    double rows = (double)(round->count * folds_tested(round->sets).count);
    round->learner.share = share_per_pair * (double)round->count;
    bool ok =
        fit_folds(&round->learner, round->sets, round->count, CALIBRATION_FOLDS,
                  (struct split_plan){keep_values, round, .wants_values = true}) &&
        parallel_for(round->learner.context, round->count, 100 * rows, fit_pair_sigmoid, round);
    pool_free(&round->storage);
    round->count = 0;
    return ok;
}

/* Every pair starts with the sigmoid that rules out an absent class, which those with rows replace.
 */
static bool start_sigmoids(const struct round *round, const struct folds *classes)
{
    csvm_context *context = round->learner.context;
    csvm_model *model = round->model;
    size_t count = model->decoder.class_count;
    size_t pairs = output_count(model->decoder.type, count);
    model->decoder.sigmoid_a = pool_take_zeroed(context, &model->storage, pairs, sizeof(double));
    model->decoder.sigmoid_b = pool_take(context, &model->storage, pairs, sizeof(double));
    bool has_rows[MOST_CLASSES] = {false};
    for (size_t c = 0; c < classes->count; c++)
        has_rows[class_in_model(round, fold_rows(classes, c))] = true;
    for (size_t first = 0, pair = 0; context_ok(context) && first < count; first++)
        for (size_t second = first + 1; second < count; second++)
            model->decoder.sigmoid_b[pair++] = has_rows[first] ? -ABSENT_OFFSET : ABSENT_OFFSET;
    return context_ok(context);
}

bool calibrate_pairs(const struct learner *learner, struct row_list rows, struct random *random,
                     csvm_model *model)
{
    struct pool pool = {0};
    struct folds classes = {0};
    struct round round = {*learner, model};
    bool ok = folds_by_class(learner->context, learner->training, rows, &pool, &classes) &&
              start_sigmoids(&round, &classes);
    size_t pairs = output_count(model->decoder.type, classes.count);
    for (size_t i = 0, drawn = 0; ok && i < classes.count; i++) {
        for (size_t j = i + 1; ok && j < classes.count; j++) {
            ok = draw_pair(&round, fold_rows(&classes, i), fold_rows(&classes, j), random);
            if (ok && (++drawn == pairs || round.count == PAIRS_PER_ROUND))
                ok = finish_round(&round, learner->share / (double)pairs);
        }
    }
    pool_free(&round.storage);
    pool_free(&pool);
    return ok;
}
