#include "select/jobs.h"

#include <math.h>

#include "learn/class_log.h"
#include "model/predict.h"
#include "select/calibration.h"
#include "select/fold_rules.h"

size_t job_count(const csvm_data *data, csvm_type type)
{
    return type_name((int)type) && type_joins_horizons(type) ? 1 : data_horizons(data);
}

bool job_open(struct job *job, csvm_context *context, const csvm_data *data,
              const csvm_options *options, size_t horizon, enum horizon_scope scope)
{
    *job = (struct job){
        {context, options, &job->training, .trouble = &job->trouble, .share = 1, .log = &job->log}};
    return data_at_horizon(context, &job->storage, data, horizon, scope, &job->data) &&
           training_open(context, &job->training, &job->data, options);
}

bool job_open_next(struct job *job, csvm_context *context, const csvm_data *data,
                   csvm_options *options, size_t number)
{
    size_t count = job_count(data, options->type);
    if (!job_open(job, context, data, options, number, count == 1 ? ALL_HORIZONS : THAT_HORIZON))
        return false;
    job->learner.share /= (double)count;
    if (count > 1 && job->training.ring.size > 0)
        options_fix_ring(options, &job->training.ring);
    return number > 0 || announce_classes(context, &job->training, options);
}

bool job_close(struct job *job)
{
    csvm_context *context = job->learner.context;
    if (context_ok(context) && text_check(context, &job->log)) {
        context_log(context, job->log.bytes);
        warn_of_trouble(context, &job->trouble);
    }
    text_free(&job->log);
    training_close(&job->training);
    pool_free(&job->storage);
    return context_ok(context);
}

struct keeper {
    const struct columns *columns;
    csvm_model *model;
};

/* The transform and the widths are freed with their kernel space. So the model copies the
 * transform, and copies its centres with both applied. */
static bool keep_model(void *user, struct fitted *fitted)
{
    struct keeper *keeper = user;
    csvm_context *context = fitted->context;
    csvm_model *model = keeper->model = fitted->model;
    fitted->model = NULL;
    if (keeper->columns)
        model->columns = columns_copy(context, &model->storage, keeper->columns);
    if (model->transform)
        model->transform = transform_copy(context, &model->storage, model->transform);
    return context_ok(context) &&
           (!(model->transform || model->members->widths) || model_own_centres(context, model)) &&
           model_share_members(context, model);
}

csvm_model *job_train(const struct learner *learner, struct random *random)
{
    struct keeper keeper = {learner->training->data->columns};
    struct split_plan plan = {keep_model, &keeper, .calibrate = random ? calibrate : NULL,
                              .random = random, .cache_share = 1};
    struct learner whole = *learner;
    whole.keeps_absent_classes = true;
    if (fit_split(whole, (struct split){.train = learner->training->present}, 0, &plan))
        return keeper.model;
    model_free(keeper.model);
    return NULL;
}

csvm_model *train_model(csvm_context *context, const csvm_data *data, const csvm_options *options,
                        struct random *random)
{
    csvm_options shared = *options;
    csvm_model *model = NULL;
    for (size_t number = 0; number < job_count(data, options->type) && context_ok(context);
         number++) {
        struct job job;
        csvm_model *trained = job_open_next(&job, context, data, &shared, number)
                                  ? job_train(&job.learner, options->probability ? random : NULL)
                                  : NULL;
        if (number == 0)
            model = trained;
        else
            model_add_horizon(context, model, trained);
        job_close(&job);
    }
    if (context_ok(context))
        return model;
    model_free(model);
    return NULL;
}

/* Predictions are kept in the folds' order and scored afterwards, so the threads change no sum. */
struct validation {
    const struct training *training;
    struct horizon_summary *horizons; /* the job's */
    size_t horizon_count;
    struct folds folds;
    csvm_predictions held_out; /* horizon after horizon */
};

/* Absent rows are not scored, but they get a prediction too. */
static bool predict_absent_rows(const struct validation *validation, const struct fitted *fitted)
{
    struct row_list absent = validation->training->absent;
    size_t first = fitted->number * absent.count / validation->folds.count;
    size_t count = (fitted->number + 1) * absent.count / validation->folds.count - first;
    if (count == 0 || validation->horizons->ahead)
        return true;
    struct pool pool = {0};
    double *labels = pool_take(fitted->context, &pool, count, sizeof *labels);
    bool ok =
        labels && model_predict(fitted->context, fitted->model, validation->training->data,
                                absent.rows + first, count, (csvm_predictions){.labels = labels});
    for (size_t i = 0; ok && i < count; i++)
        validation->horizons->held_out[absent.rows[first + i]] = labels[i];
    pool_free(&pool);
    return ok;
}

static bool keep_predictions(void *user, struct fitted *fitted)
{
    const struct validation *validation = user;
    size_t count = fitted->test.count;
    for (size_t h = 0; h < validation->horizon_count; h++) {
        size_t first =
            h * folds_tested(&validation->folds).count + validation->folds.starts[fitted->number];
        for (size_t i = 0; i < count; i++) {
            validation->held_out.labels[first + i] = fitted->held_out.labels[h * count + i];
            if (validation->held_out.angles)
                validation->held_out.angles[first + i] = fitted->held_out.angles[h * count + i];
        }
    }
    return predict_absent_rows(validation, fitted);
}

static bool validate(struct job *job, struct validation *validation, struct random *random)
{
    struct learner learner = job->learner;
    csvm_context *context = learner.context;
    size_t tested = validation->horizon_count * folds_tested(&validation->folds).count;
    validation->held_out.labels = pool_take(context, &job->storage, tested, sizeof(double));
    if (job->training.ring.period > 0)
        validation->held_out.angles = pool_take(context, &job->storage, tested, sizeof(double));
    struct kernel_space shared = {0};
    if (!space_depends_on_rows(&learner) && space_open(&shared, &learner, job->training.present, 1))
        learner.space = &shared;
    struct split_plan plan = {keep_predictions, validation, .random = random,
                              .calibrate = calibrates_folds(learner.options) ? calibrate : NULL};
    bool ok = context_ok(context) &&
              fit_folds(&learner, &validation->folds, 1, validation->folds.count, plan);
    space_close(&shared);
    return ok;
}

static void report(const struct job *job, const struct validation *validation)
{
    struct row_list tested = folds_tested(&validation->folds);
    for (size_t h = 0;
         h < validation->horizon_count && summary_start(&job->learner, &validation->horizons[h]);
         h++)
        for (size_t i = 0; i < tested.count; i++)
            summary_add(&validation->horizons[h], &job->data, tested.rows[i],
                        later_label(&job->data, tested.rows[i], h), &validation->held_out,
                        h * tested.count + i);
}

csvm_summary *cross_validate(csvm_context *context, const csvm_data *data,
                             const csvm_options *options, size_t fold_count, struct random *random)
{
    csvm_options shared = *options;
    csvm_summary *summary = summary_new(context, data);
    size_t jobs = job_count(data, options->type);
    for (size_t number = 0; summary && number < jobs && context_ok(context); number++) {
        struct job job;
        struct validation validation = {&job.training, summary->horizons + number,
                                        summary->horizon_count / jobs};
        if (job_open_next(&job, context, data, &shared, number) &&
            choose_folds(&job.learner, fold_count, random, &job.storage, &validation.folds) &&
            validate(&job, &validation, random))
            report(&job, &validation);
        job_close(&job);
    }
    if (context_ok(context))
        return summary;
    summary_free(summary);
    return NULL;
}
