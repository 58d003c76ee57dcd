#include "select/split.h"

#include <stdlib.h>

#include "base/parallel.h"
#include "model/predict.h"
#include "model/probability.h"

/* Five trainings on four fifths of the rows take about three times as long as one on all. */
static const double SHARE_BEFORE_CALIBRATION = 0.25;

struct split_fit {
    const struct split_plan *plan;
    struct split split;
    size_t number, first_step;
    struct learner learner; /* for calibration */
    struct random *random;  /* likewise */
};

static double *reserve(const struct fitted *fitted, struct pool *pool, size_t per_row)
{
    size_t count = fitted->model->horizon_count * fitted->test.count * per_row;
    return per_row > 0 ? pool_take(fitted->context, pool, count, sizeof(double)) : NULL;
}

static double *skip(double *array, size_t count)
{
    return array ? array + count : NULL;
}

static bool predict_test_rows(const struct split_fit *fit, struct fitted *fitted, struct pool *pool)
{
    const csvm_model *model = fitted->model;
    size_t count = fitted->test.count;
    size_t outputs = decoder_outputs(&model->decoder);
    size_t classes = model->decoder.class_count;
    csvm_predictions *all = &fitted->held_out;
    if (count == 0)
        return true;
    if (fit->plan->wants_values) {
        all->values = pool_take(fitted->context, pool, model->horizon_count * count * outputs,
                                sizeof(double));
    } else {
        all->labels = reserve(fitted, pool, 1);
        all->angles = reserve(fitted, pool, model->ring.period > 0);
        all->probabilities =
            reserve(fitted, pool, decoder_has_probabilities(&model->decoder) ? classes : 0);
    }
    csvm_predictions *each = pool_take(fitted->context, pool, model->horizon_count, sizeof *each);
    for (size_t h = 0; each && h < model->horizon_count; h++)
        each[h] =
            (csvm_predictions){.labels = skip(all->labels, h * count),
                               .values = skip(all->values, h * count * outputs),
                               .angles = skip(all->angles, h * count),
                               .probabilities = skip(all->probabilities, h * count * classes)};
    return context_ok(fitted->context) &&
           model_predict_ahead(fitted->context, model, fit->learner.training->data, fitted->test,
                               each);
}

static bool finish_model(void *user, size_t step, csvm_model *model)
{
    const struct split_fit *fit = user;
    const struct split_plan *plan = fit->plan;
    struct fitted fitted = {fit->number, fit->first_step + step, fit->learner.context, model,
                            fit->split.test};
    struct pool pool = {0};
    bool ok = (!plan->calibrate ||
               plan->calibrate(&fit->learner, fit->split.train, fit->random, model)) &&
              predict_test_rows(fit, &fitted, &pool) && plan->receive(plan->user, &fitted);
    pool_free(&pool);
    model_free(fitted.model);
    return ok;
}

/* Each C starts cold and draws the same calibration folds, as it would if it were trained alone. */
static bool fit_calibrated(struct split_fit *fit, struct learner learner, struct c_path path)
{
    struct text *log = learner.log;
    struct text later = {0};
    struct random first_draw = *fit->random;
    csvm_options options = *learner.options;
    double share = learner.share / (double)path.count;
    fit->learner.options = learner.options = &options;
    fit->learner.share = (1 - SHARE_BEFORE_CALIBRATION) * share;
    fit->learner.keeps_absent_classes = false;
    if (options.width_rounds > 0) /* widths that had seen a fold's labels would flatter it */
        fit->learner.space = NULL;
    learner.share = SHARE_BEFORE_CALIBRATION * share;
    /* As in LIBSVM, a classifier's own lines come after those of its calibration. */
    if (log && type_has(options.type, CSVM_HAS_CLASSES))
        learner.log = &later;
    bool ok = true;
    for (; ok && fit->first_step < path.count; fit->first_step++) {
        *fit->random = first_draw;
        options.cost = path.costs[fit->first_step];
        ok =
            learn(&learner, fit->split.train, (struct c_path){&options.cost, 1}, finish_model, fit);
    }
    if (later.bytes)
        text_add(log, later.bytes);
    text_free(&later);
    return ok;
}

bool fit_split(struct learner learner, struct split split, size_t number,
               const struct split_plan *plan)
{
    struct c_path path =
        plan->path.count > 0 ? plan->path : (struct c_path){&learner.options->cost, 1};
    struct kernel_space own = {0};
    bool ok = learner.space || space_open(&own, &learner, split.train, plan->cache_share);
    if (!learner.space)
        learner.space = &own;
    struct split_fit fit = {plan, split, number, .learner = learner, .random = plan->random};
    ok = ok && (plan->calibrate ? fit_calibrated(&fit, learner, path)
                                : learn(&learner, split.train, path, finish_model, &fit));
    space_close(&own);
    return ok;
}

struct folds_job {
    struct learner learner;
    const struct folds *sets;
    size_t most_folds;
    const struct split_plan *plan;
    struct text *logs; /* by split */
};

static void fit_fold(void *argument, size_t number)
{
    const struct folds_job *job = argument;
    const struct folds *folds = &job->sets[number / job->most_folds];
    if (number % job->most_folds >= folds->count)
        return;
    struct learner learner = job->learner;
    struct pool pool = {0};
    struct split split = fold_split(learner.context, folds, number % job->most_folds, &pool);
    learner.log = learner.log ? &job->logs[number] : NULL;
    if (split.train.rows && split.train.count > 0)
        fit_split(learner, split, number, job->plan);
    pool_free(&pool);
}

bool fit_folds(const struct learner *learner, const struct folds *sets, size_t set_count,
               size_t most_folds, struct split_plan plan)
{
    csvm_context *context = learner->context;
    size_t count = set_count * most_folds;
    struct folds_job job = {*learner, sets, most_folds, &plan,
                            allocate(context, count, sizeof *job.logs)};
    if (!job.logs)
        return false;
    job.learner.share /= (double)count;
    /* Calibration draws as it goes, so then the folds take turns, and its own run side by side. */
    plan.cache_share =
        plan.calibrate ? 1 : 1 / (double)smaller(parallel_threads(context), most_folds);
    double rows = (double)folds_tested(sets).count;
    parallel_for(context, count, plan.calibrate ? 0 : rows * rows * (double)count, fit_fold, &job);
    for (size_t number = 0; number < count; number++) {
        if (job.logs[number].bytes)
            text_add(learner->log, job.logs[number].bytes);
        text_free(&job.logs[number]);
    }
    free(job.logs);
    return context_ok(context);
}
