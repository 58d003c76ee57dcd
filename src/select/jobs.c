#include "select/jobs.h"

#include "select/calibration.h"
#include "select/held_out.h"
#include "select/scores.h"

struct job {
    struct training training;
    struct row_list all;
    struct random *calibration; /* NULL without -b 1 */
    struct text log;
};

static bool open_job(csvm_context *context, struct job *job, const csvm_data *data,
                     const csvm_options *options, struct random *random)
{
    *job = (struct job){.calibration = options->probability ? random : NULL};
    if (!training_open(context, &job->training, data, options))
        return false;
    uint32_t *rows = pool_take(context, &job->training.storage, data->count, sizeof *rows);
    for (uint32_t row = 0; rows && row < data->count; row++)
        rows[row] = row;
    job->all = (struct row_list){rows, data->count};
    return rows != NULL;
}

static bool close_job(struct job *job)
{
    csvm_context *context = job->training.context;
    if (context_ok(context))
        context_log(context, job->log.bytes);
    text_free(&job->log);
    training_close(&job->training);
    return context_ok(context);
}

csvm_model *train_model(csvm_context *context, const csvm_data *data, const csvm_options *options,
                        struct random *random)
{
    struct job job;
    csvm_model *model = NULL;
    if (open_job(context, &job, data, options, random))
        model = fit_calibrated(&job.training, job.all, job.calibration, 1, &job.log);
    close_job(&job);
    return model;
}

static bool draw_folds(struct job *job, size_t count, struct random *random, struct held_out *set)
{
    struct training *training = &job->training;
    csvm_context *context = training->context;
    size_t rows = job->all.count;
    if (count > rows)
        context_warn(context, "# folds (%zu) > # data (%zu), so each row is left out in turn",
                     count, rows);
    set->labels = pool_take(context, &training->storage, rows, sizeof(double));
    if (training->ring.period > 0)
        set->angles = pool_take(context, &training->storage, rows, sizeof(double));
    bool by_class = count < rows && type_has_classes(training->options->type);
    return context_ok(context) &&
           folds_cut(training, job->all, smaller(count, rows), by_class ? BY_CLASS : ALL_TOGETHER,
                     random, &training->storage, &set->folds);
}

static void report(const struct training *training, const struct held_out *set, double *labels,
                   csvm_scores *scores)
{
    for (size_t i = 0; i < training->data->count; i++) {
        size_t row = set->folds.rows[i];
        if (labels)
            labels[row] = set->labels[i];
        if (scores)
            scores_add(scores, training->data->labels[row], set->labels[i],
                       set->angles ? set->angles[i] : 0);
    }
}

bool cross_validate(csvm_context *context, const csvm_data *data, const csvm_options *options,
                    size_t fold_count, struct random *random, double *labels, csvm_scores **scores)
{
    if (fold_count < 2)
        return fail(context, CSVM_BAD_OPTION, "cross-validation needs 2 folds or more");
    struct job job;
    struct held_out set = {0};
    if (open_job(context, &job, data, options, random) &&
        draw_folds(&job, fold_count, random, &set) &&
        hold_out(&job.training, &set, 1, job.calibration, 1, &job.log)) {
        if (scores)
            *scores = scores_new(context, options->type, &job.training.ring);
        report(&job.training, &set, labels, scores ? *scores : NULL);
    }
    return close_job(&job);
}
