#include "select/jobs.h"

#include "select/calibration.h"
#include "select/fold_rules.h"
#include "select/held_out.h"
#include "select/scores.h"

static bool close_job(struct training *training, struct text *log)
{
    csvm_context *context = training->context;
    if (context_ok(context))
        context_log(context, log->bytes);
    text_free(log);
    training_close(training);
    return context_ok(context);
}

/* The scaled rows go with their training, so the model takes its own copies. */
static bool keep_preparation(const struct training *training, csvm_model *model)
{
    csvm_context *context = training->context;
    const struct columns *columns = training->data->columns;
    if (columns && !(model->columns = columns_copy(context, &model->storage, columns)))
        return false;
    if (!training->transform)
        return true;
    model->transform = transform_copy(context, &model->storage, training->transform);
    return model->transform && view_own(context, &model->storage, &model->support);
}

static csvm_model *fit_all_rows(struct training *trunk, struct random *random, struct text *log)
{
    const csvm_options *options = trunk->options;
    struct training branch;
    training_branch(&branch, trunk, trunk->context, options);
    struct row_list all = all_rows(&branch);
    csvm_model *model = NULL;
    if (all.rows &&
        (!training_transforms(trunk) || training_scale(&branch, all.rows, all.count, 1)))
        model = fit_calibrated(&branch, all, options->probability ? random : NULL, 1, log);
    if (model && !keep_preparation(&branch, model)) {
        model_free(model);
        model = NULL;
    }
    training_merge(trunk, &branch);
    return model;
}

csvm_model *train_model(csvm_context *context, const csvm_data *data, const csvm_options *options,
                        struct random *random)
{
    struct training training;
    struct text log = {0};
    csvm_model *model = NULL;
    if (training_open(context, &training, data, options))
        model = fit_all_rows(&training, random, &log);
    close_job(&training, &log);
    return model;
}

static bool reserve_predictions(struct training *training, struct held_out *set)
{
    size_t rows = training->data->count;
    set->labels = pool_take(training->context, &training->storage, rows, sizeof(double));
    if (training->ring.period > 0)
        set->angles = pool_take(training->context, &training->storage, rows, sizeof(double));
    return context_ok(training->context);
}

static void report(const struct training *training, const struct held_out *set, double *labels,
                   csvm_scores *scores)
{
    for (size_t i = 0; i < training->data->count; i++) {
        size_t row = set->folds.rows[i];
        if (labels)
            labels[row] = set->labels[i];
        if (scores)
            scores_add(scores, training->data->labels[row], 1,
                       &(csvm_predictions){.labels = set->labels, .angles = set->angles}, i);
    }
}

bool cross_validate(csvm_context *context, const csvm_data *data, const csvm_options *options,
                    size_t fold_count, struct random *random, double *labels, csvm_scores **scores)
{
    struct training training;
    struct text log = {0};
    struct held_out set = {0};
    if (training_open(context, &training, data, options) && reserve_predictions(&training, &set) &&
        choose_folds(&training, fold_count, random, &set.folds) &&
        hold_out(&training, &set, 1, calibrates_folds(options) ? random : NULL, 1, &log)) {
        if (scores)
            *scores = scores_new(context, options->type, &training.ring);
        report(&training, &set, labels, scores ? *scores : NULL);
    }
    return close_job(&training, &log);
}
