#include "learn/learner.h"

#include "learn/fit.h"
#include "learn/least_squares.h"
#include "learn/pilot.h"

static const double BYTES_PER_MIB = 1 << 20;

static const struct {
    trainer_function *train;
    bool uses_matrix, joins_horizons;
} TRAINER_TABLE[TRAINERS] = {
    [BINARY_PROBLEMS] = {train_by_solver, true},
    [PROBLEMS_ON_ALL_ROWS] = {train_by_solver, true},
    [ALL_LINES] = {train_by_solver, true},
    [ADJACENT_LINES] = {train_by_solver, true},
    [ONE_LINEAR_SYSTEM] = {train_least_squares, .joins_horizons = true},
};

bool learn(const struct learner *learner, struct row_list rows, struct c_path path,
           model_receiver *receive, void *user)
{
    return TRAINER_TABLE[trainer_of(learner->options->type)].train(learner, rows, path, receive,
                                                                   user);
}

bool type_uses_matrix(csvm_type type)
{
    return TRAINER_TABLE[trainer_of(type)].uses_matrix;
}

bool type_joins_horizons(csvm_type type)
{
    return TRAINER_TABLE[trainer_of(type)].joins_horizons;
}

csvm_model *learner_new_model(const struct learner *learner, const uint32_t *classes, size_t count)
{
    const struct training *training = learner->training;
    csvm_type type = learner->options->type;
    csvm_model *model =
        model_new(learner->context, type, type_has(type, CSVM_HAS_CLASSES) ? count : 2);
    if (!model)
        return NULL;
    model->members->formula = learner->options->formula;
    const struct kernel_space *space = learner->space;
    if (space->widths)
        model->members->widths = pool_copy(learner->context, &model->storage, space->widths,
                                           space->width_count, sizeof(double));
    model->members->width_count = model->members->widths ? space->width_count : 0;
    model->ring = training->ring;
    model->transform = learner->space->transform;
    for (size_t c = 0; model->labels && c < count; c++)
        model->labels[c] = training->class_labels[classes ? classes[c] : c];
    return model;
}

bool rows_are_transformed(const struct learner *learner)
{
    return learner->options->scale || is_table(learner->training->data->columns);
}

bool space_depends_on_rows(const struct learner *learner)
{
    return rows_are_transformed(learner) || learner->options->width_rounds > 0;
}

struct view space_rows(const struct kernel_space *space, const struct training *training,
                       struct row_list rows)
{
    struct view view = view_select(data_view(training->data), rows.rows, rows.count);
    view.transform = space->transform;
    view.widths = space->widths;
    view.width_count = space->width_count;
    return view;
}

static bool learn_widths(struct kernel_space *space, const struct learner *learner,
                         struct row_list rows)
{
    csvm_context *context = learner->context;
    size_t features = pilot_features(learner->training);
    if (features > MOST_WIDTHS)
        return fail(context, CSVM_BAD_OPTION, "{widths} takes at most %d features", MOST_WIDTHS);
    struct pool pool = {0};
    struct width_targets targets;
    double *widths = pool_take(context, &space->storage, features, sizeof *widths);
    if (widths && features > 0 && pilot_targets(learner, rows, &pool, &targets) &&
        widths_learn(context, space_rows(space, learner->training, rows), targets,
                     learner->options->width_rounds, features, widths)) {
        space->widths = widths;
        space->width_count = features;
    }
    pool_free(&pool);
    return context_ok(context);
}

static bool open_matrix(struct kernel_space *space, const struct learner *learner,
                        double cache_share)
{
    const csvm_options *options = learner->options;
    const struct training *training = learner->training;
    size_t count = training->present.count;
    const struct simd *simd = simd_chosen(learner->context);
    if (!simd)
        return false;
    struct view rows =
        space_rows(space, training, (struct row_list){training->row_of_point, count});
    bool by_pairs = type_is_by_pairs(options->type) && training->class_count > 2;
    space->matrix = matrix_open(learner->context, simd, options->formula, rows,
                                count / (by_pairs ? training->class_count : 1),
                                cache_share * options->cache_size * BYTES_PER_MIB);
    return space->matrix != NULL;
}

bool space_open(struct kernel_space *space, const struct learner *learner, struct row_list rows,
                double cache_share)
{
    *space = (struct kernel_space){0};
    if (rows_are_transformed(learner))
        space->transform = transform_fit(learner->context, &space->storage, learner->training->data,
                                         rows.rows, rows.count, learner->options->scale);
    return context_ok(learner->context) &&
           (learner->options->width_rounds == 0 || learn_widths(space, learner, rows)) &&
           (!type_uses_matrix(learner->options->type) || open_matrix(space, learner, cache_share));
}

void space_close(struct kernel_space *space)
{
    matrix_close(space->matrix);
    pool_free(&space->storage);
}

void warn_of_trouble(csvm_context *context, const struct trouble *trouble)
{
    if (trouble->at_step_limit > 0)
        warn_about(context, CSVM_NOT_CONVERGED, NULL,
                   "reaching max number of iterations: %zu sub-problem(s) did not converge, for a "
                   "limit on steps or because {c} is infinite",
                   (size_t)trouble->at_step_limit);
    if (trouble->at_precision_limit > 0)
        warn_about(context, CSVM_NOT_CONVERGED, NULL,
                   "%zu sub-problem(s) did not converge, since rounding errors are larger than the "
                   "tolerance; scale the features, lower {c}, or raise {e}",
                   (size_t)trouble->at_precision_limit);
    if (trouble->marginless > 0)
        warn_about(context, CSVM_NO_MARGIN, NULL,
                   "%zu sub-problem(s) did not converge to any margin, so their results are "
                   "unreliable; raise {n}",
                   (size_t)trouble->marginless);
}
