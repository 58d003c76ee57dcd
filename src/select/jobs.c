#include "select/jobs.h"

#include <math.h>

#include "learn/class_log.h"
#include "model/predict.h"
#include "select/calibration.h"
#include "select/fold_rules.h"
#include "select/scores.h"

/* What the learner of a whole call points to. */
struct job {
    struct learner learner;
    struct training training;
    struct trouble trouble;
    struct text log;
};

/* Close the job even if this fails. */
static bool open_job(struct job *job, csvm_context *context, const csvm_data *data,
                     const csvm_options *options)
{
    *job = (struct job){
        {context, options, &job->training, .trouble = &job->trouble, .share = 1, .log = &job->log}};
    return training_open(context, &job->training, data, options) &&
           announce_classes(context, &job->training, options);
}

static bool close_job(struct job *job)
{
    csvm_context *context = job->learner.context;
    if (context_ok(context) && text_check(context, &job->log)) {
        context_log(context, job->log.bytes);
        warn_of_trouble(context, &job->trouble);
    }
    text_free(&job->log);
    training_close(&job->training);
    return context_ok(context);
}

struct keeper {
    const struct columns *columns;
    csvm_model *model;
};

/* The transform goes with its kernel space, so the model takes a copy, and its rows as they read.
 */
static bool keep_model(void *user, struct fitted *fitted)
{
    struct keeper *keeper = user;
    csvm_context *context = fitted->context;
    csvm_model *model = keeper->model = fitted->model;
    fitted->model = NULL;
    if (keeper->columns &&
        !(model->columns = columns_copy(context, &model->storage, keeper->columns)))
        return false;
    if (!model->transform)
        return true;
    model->transform = transform_copy(context, &model->storage, model->transform);
    return model->transform && model_own_centres(context, model);
}

csvm_model *train_model(csvm_context *context, const csvm_data *data, const csvm_options *options,
                        struct random *random)
{
    struct job job;
    struct keeper keeper = {data->columns};
    struct split_plan plan = {keep_model, &keeper,
                              .calibrate = options->probability ? calibrate : NULL,
                              .random = random, .cache_share = 1};
    if (open_job(&job, context, data, options)) {
        job.learner.keeps_absent_classes = true;
        fit_split(job.learner, (struct split){.train = job.training.present}, 0, &plan);
    }
    if (close_job(&job))
        return keeper.model;
    model_free(keeper.model);
    return NULL;
}

/* Predictions are kept in the folds' order and scored afterwards, so the threads change no sum. */
struct validation {
    const struct training *training;
    struct folds folds;
    csvm_predictions held_out;
    double *labels; /* the caller's, or NULL */
    struct pool storage;
};

/* Absent rows are not scored, but a caller who asks for every row's prediction gets theirs too. */
static bool predict_absent_rows(const struct validation *validation, const struct fitted *fitted)
{
    struct row_list absent = validation->training->absent;
    size_t first = fitted->number * absent.count / validation->folds.count;
    size_t count = (fitted->number + 1) * absent.count / validation->folds.count - first;
    if (count == 0 || !validation->labels)
        return true;
    struct pool pool = {0};
    double *labels = pool_take(fitted->context, &pool, count, sizeof *labels);
    bool ok =
        labels && model_predict(fitted->context, fitted->model, validation->training->data,
                                absent.rows + first, count, (csvm_predictions){.labels = labels});
    for (size_t i = 0; ok && i < count; i++)
        validation->labels[absent.rows[first + i]] = labels[i];
    pool_free(&pool);
    return ok;
}

static bool keep_predictions(void *user, struct fitted *fitted)
{
    const struct validation *validation = user;
    size_t first = validation->folds.starts[fitted->number];
    for (size_t i = 0; i < fitted->test.count; i++) {
        validation->held_out.labels[first + i] = fitted->held_out.labels[i];
        if (validation->held_out.angles)
            validation->held_out.angles[first + i] = fitted->held_out.angles[i];
    }
    return predict_absent_rows(validation, fitted);
}

static bool validate(struct learner learner, struct validation *validation, struct random *random)
{
    csvm_context *context = learner.context;
    const struct training *training = learner.training;
    size_t tested = folds_tested(&validation->folds).count;
    validation->held_out.labels = pool_take(context, &validation->storage, tested, sizeof(double));
    if (training->ring.period > 0)
        validation->held_out.angles =
            pool_take(context, &validation->storage, tested, sizeof(double));
    for (size_t row = 0; validation->labels && row < training->data->count; row++)
        validation->labels[row] = NAN;
    struct kernel_space shared = {0};
    if (!space_depends_on_rows(&learner) && space_open(&shared, &learner, training->present, 1))
        learner.space = &shared;
    struct split_plan plan = {keep_predictions, validation, .random = random,
                              .calibrate = calibrates_folds(learner.options) ? calibrate : NULL};
    bool ok = context_ok(context) &&
              fit_folds(&learner, &validation->folds, 1, validation->folds.count, plan);
    space_close(&shared);
    return ok;
}

static void report(const struct validation *validation, csvm_scores *scores)
{
    const csvm_data *data = validation->training->data;
    struct row_list tested = folds_tested(&validation->folds);
    for (size_t i = 0; i < tested.count; i++) {
        size_t row = tested.rows[i];
        if (validation->labels)
            validation->labels[row] = validation->held_out.labels[i];
        if (scores)
            scores_add(scores, data->labels[row], data_weight(data, row), &validation->held_out, i);
    }
}

bool cross_validate(csvm_context *context, const csvm_data *data, const csvm_options *options,
                    size_t fold_count, struct random *random, double *labels, csvm_scores **scores)
{
    struct job job;
    struct validation validation = {&job.training};
    validation.labels = labels;
    if (open_job(&job, context, data, options) &&
        choose_folds(&job.learner, fold_count, random, &validation.storage, &validation.folds) &&
        validate(job.learner, &validation, random)) {
        if (scores)
            *scores = scores_new(context, options->type, &job.training.ring);
        report(&validation, scores ? *scores : NULL);
    }
    pool_free(&validation.storage);
    return close_job(&job);
}
