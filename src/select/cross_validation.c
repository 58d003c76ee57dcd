#include "select/cross_validation.h"

#include <stdlib.h>

#include "base/parallel.h"
#include "learn/fit.h"
#include "model/predict.h"
#include "select/folds.h"
#include "select/scores.h"

struct job {
    struct training training;
    struct folds folds;
    struct predictions held_out;
    struct text *logs; /* by fold */
};

static void run_fold(void *argument, size_t fold)
{
    struct job *job = argument;
    struct training *training = &job->training;
    const struct folds *folds = &job->folds;
    size_t held = folds->starts[fold + 1] - folds->starts[fold];
    uint32_t *rows = allocate(training->context, training->data->count, sizeof *rows);
    if (!rows)
        return;
    size_t count = folds_others(folds, fold, rows);
    /* If every class has one row, the last fold holds them all. LIBSVM's leaves none to learn. */
    if (count == 0)
        context_record(training->context, CSVM_BAD_INPUT,
                       "%s: too few rows in each class to cross-validate", data_name(training->data));
    csvm_model *model =
        count > 0 ? fit_model(training, rows, count, 1 / (double)folds->count, &job->logs[fold])
                  : NULL;
    if (model)
        model_predict(training->context, model, training->data, folds->rows + folds->starts[fold],
                      held, job->held_out);
    model_free(model);
    free(rows);
}

static bool run_folds(struct job *job)
{
    csvm_context *context = job->training.context;
    double rows = (double)job->training.data->count;
    double values = rows * rows * (double)job->folds.count;
    parallel_for(context, job->folds.count, matrix_nanoseconds(job->training.matrix, values),
                 run_fold, job);
    for (size_t fold = 0; fold < job->folds.count; fold++) {
        if (context_ok(context))
            context_log(context, job->logs[fold].bytes);
        text_free(&job->logs[fold]);
    }
    return context_ok(context);
}

static bool prepare(struct job *job, size_t fold_count, struct random *random)
{
    struct training *training = &job->training;
    csvm_context *context = training->context;
    struct pool *pool = &training->storage;
    size_t rows = training->data->count;
    if (fold_count > rows) {
        context_warn(context, "# folds (%zu) > # data (%zu), so each row is left out in turn",
                     fold_count, rows);
        fold_count = rows;
    }
    if (!job->held_out.labels)
        job->held_out.labels = pool_take(context, pool, rows, sizeof(double));
    if (training->ring.period > 0)
        job->held_out.angles = pool_take(context, pool, rows, sizeof(double));
    job->logs = pool_take_zeroed(context, pool, fold_count, sizeof *job->logs);
    return context_ok(context) && folds_cut(training, fold_count, random, pool, &job->folds);
}

static csvm_scores *score(const struct job *job)
{
    const csvm_data *data = job->training.data;
    const double *angles = job->held_out.angles;
    csvm_scores *scores = scores_new(job->training.context, &job->training.ring);
    for (size_t row = 0; scores && row < data->count; row++)
        scores_add(scores, data->labels[row], job->held_out.labels[row], angles ? angles[row] : 0);
    return scores;
}

bool cross_validate(csvm_context *context, const csvm_data *data, const csvm_options *options,
                    size_t fold_count, struct random *random, double *labels, csvm_scores **scores)
{
    if (fold_count < 2)
        return fail(context, CSVM_BAD_OPTION, "cross-validation needs 2 folds or more");
    struct job job = {0};
    job.held_out.labels = labels;
    if (training_open(context, &job.training, data, options) && prepare(&job, fold_count, random) &&
        run_folds(&job) && scores)
        *scores = score(&job);
    training_close(&job.training);
    return context_ok(context);
}
