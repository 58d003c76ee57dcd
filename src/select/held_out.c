#include "select/held_out.h"

#include <math.h>
#include <string.h>

#include "learn/horizons.h"
#include "select/sample.h"

/* A fold may have its classes in another order, or lack some. A missing class loses each pair, with
 * a decision value of 1. */
static void keep_pair_values(const csvm_model *whole, const struct fitted *fitted, double *to)
{
    const csvm_model *model = fitted->model;
    size_t classes = model->decoder.class_count;
    size_t outputs = decoder_outputs(&whole->decoder);
    size_t own_outputs = decoder_outputs(&model->decoder);
    size_t own[MOST_CLASSES];
    for (size_t c = 0; c < whole->decoder.class_count; c++)
        own[c] = model_class_of(model, whole->labels[c]);
    for (size_t first = 0; first < whole->decoder.class_count; first++) {
        for (size_t second = first + 1; second < whole->decoder.class_count; second++, to++) {
            bool has_both = own[first] < classes && own[second] < classes;
            const double *from = fitted->held_out.values +
                                 (has_both ? pair_output(classes, own[first], own[second]) : 0);
            for (size_t i = 0; i < fitted->test.count; i++)
                to[i * outputs] =
                    (own[first] < own[second] ? 1 : -1) * (has_both ? from[i * own_outputs] : 1);
        }
    }
}

static void keep_class_values(const csvm_model *whole, const struct fitted *fitted, double *to)
{
    const struct model_decoder *own = &fitted->model->decoder;
    size_t outputs = decoder_outputs(&whole->decoder);
    for (size_t k = 0; k < outputs; k++) {
        size_t which = model_class_of(fitted->model, whole->labels[k]);
        for (size_t i = 0; i < fitted->test.count; i++)
            to[i * outputs + k] =
                which < own->class_count
                    ? class_value(own, fitted->held_out.values + i * decoder_outputs(own), which)
                    : -1;
    }
}

static bool keep_values(void *user, struct fitted *fitted)
{
    const struct held_out *set = user;
    const csvm_model *whole = set->whole;
    size_t outputs = decoder_outputs(&whole->decoder);
    size_t size = fitted->test.count * outputs;
    double *to = set->values + set->folds.starts[fitted->number] * outputs;
    if (size == 0)
        return true;
    if (type_is_by_pairs(whole->decoder.type))
        keep_pair_values(whole, fitted, to);
    else if (whole->labels && !type_has(whole->decoder.type, CSVM_IS_CIRCULAR))
        keep_class_values(whole, fitted, to);
    else
        for (size_t h = 0; h < whole->horizon_count; h++)
            memcpy(to + h * set->list.count * outputs, fitted->held_out.values + h * size,
                   size * sizeof *to);
    return true;
}

bool held_out_reserve(const struct learner *learner, struct held_out *set)
{
    size_t outputs = set->whole->horizon_count * decoder_outputs(&set->whole->decoder);
    set->list = (struct row_list){set->folds.rows, set->folds.starts[set->fold_count]};
    set->values = pool_take_zeroed(learner->context, &set->storage, set->list.count * outputs,
                                   sizeof(double));
    set->weights =
        relative_weights(learner->context, &set->storage, learner->training->data, set->list);
    return context_ok(learner->context);
}

struct split_plan held_out_plan(struct held_out *set)
{
    return (struct split_plan){keep_values, set, .wants_values = true,
                               .cache_share = 1 / (double)set->fold_count};
}

bool hold_out(const struct learner *learner, struct held_out *set)
{
    return held_out_reserve(learner, set) &&
           fit_folds(learner, &set->folds, 1, set->fold_count, held_out_plan(set));
}

bool held_out_at(const struct learner *learner, const struct held_out *set, size_t horizon,
                 struct pool *pool, struct labelled_rows *labelled)
{
    csvm_context *context = learner->context;
    size_t outputs = decoder_outputs(&set->whole->decoder);
    size_t most = set->list.count;
    *labelled = (struct labelled_rows){0, pool_take(context, pool, most, sizeof(uint32_t)),
                                       pool_take(context, pool, most, sizeof(double)),
                                       pool_take(context, pool, most * outputs, sizeof(double)),
                                       pool_take(context, pool, most, sizeof(double))};
    for (size_t i = 0; context_ok(context) && i < most; i++) {
        size_t at = labelled->count;
        labelled->rows[at] = set->list.rows[i];
        labelled->truth[at] = later_label(learner->training->data, set->list.rows[i], horizon);
        labelled->weights[at] = set->weights[i];
        memcpy(labelled->values + at * outputs, set->values + (horizon * most + i) * outputs,
               outputs * sizeof(double));
        labelled->count += !isnan(labelled->truth[at]);
    }
    double sum = 0;
    for (size_t i = 0; i < labelled->count; i++)
        sum += labelled->weights[i];
    for (size_t i = 0; labelled->count < most && i < labelled->count; i++)
        labelled->weights[i] *= (double)labelled->count / sum;
    return context_ok(context);
}
