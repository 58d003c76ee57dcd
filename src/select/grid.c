#include "select/grid.h"

#include <stdlib.h>

#include "base/number.h"
#include "base/parallel.h"
#include "learn/class_log.h"
#include "learn/horizons.h"
#include "learn/ring_choice.h"
#include "select/fold_rules.h"
#include "select/scores.h"

enum { MOST_KEPT_SPACES = 20, MOST_TRAININGS = 10000000 };

static const csvm_option AXIS_OPTIONS[CSVM_AXES] = {
    [CSVM_AXIS_TYPE] = CSVM_TYPE,
    [CSVM_AXIS_COST] = CSVM_COST,
    [CSVM_AXIS_GAMMA] = CSVM_GAMMA,
    [CSVM_AXIS_EPSILON] = CSVM_EPSILON,
};

static bool take_axes(csvm_context *context, csvm_grid *grid, const csvm_axis_values *axes,
                      size_t folds, struct pool *pool)
{
    const csvm_options *options = &grid->options;
    const double fixed[CSVM_AXES] = {[CSVM_AXIS_TYPE] = options->type,
                                     [CSVM_AXIS_COST] = options->cost,
                                     [CSVM_AXIS_GAMMA] = options->formula.gamma,
                                     [CSVM_AXIS_EPSILON] = options->epsilon};
    csvm_options trial = *options;
    double trainings = (double)folds;
    for (size_t axis = 0; axis < CSVM_AXES; axis++) {
        size_t count = grid->counts[axis] = larger(axes[axis].count, 1);
        grid->is_fixed[axis] = axes[axis].count == 0;
        const double *values = axes[axis].count > 0 ? axes[axis].values : &fixed[axis];
        if ((trainings *= (double)count) > MOST_TRAININGS)
            return fail(context, CSVM_BAD_OPTION, "points times folds is over %d", MOST_TRAININGS);
        for (size_t i = 0; i < count; i++) {
            if (!options_set(context, &trial, AXIS_OPTIONS[axis], values[i]))
                return false;
            if (axes[axis].count > 0 && axis != CSVM_AXIS_TYPE &&
                !(values[i] > 0 && isfinite(values[i])))
                return fail(context, CSVM_BAD_OPTION, "an axis has the value %g", values[i]);
        }
        if (!(grid->values[axis] = pool_copy(context, pool, values, count, sizeof *values)))
            return false;
    }
    return true;
}

static bool build_path(csvm_context *context, csvm_grid *grid, struct pool *pool)
{
    size_t count = grid->counts[CSVM_AXIS_COST];
    const double *costs = grid->values[CSVM_AXIS_COST];
    double *sorted = pool_copy(context, pool, costs, count, sizeof *costs);
    grid->step_of = pool_take(context, pool, count, sizeof *grid->step_of);
    if (!sorted || !grid->step_of)
        return false;
    qsort(sorted, count, sizeof *costs, compare_doubles);
    size_t steps = 1;
    for (size_t i = 1; i < count; i++)
        if (sorted[i] != sorted[steps - 1])
            sorted[steps++] = sorted[i];
    for (size_t i = 0; i < count; i++) {
        const double *step = bsearch(&costs[i], sorted, steps, sizeof *costs, compare_doubles);
        grid->step_of[i] = (size_t)(step - sorted);
    }
    grid->path = (struct c_path){sorted, steps};
    return true;
}

static csvm_type type_at(const csvm_grid *grid, size_t i)
{
    return (csvm_type)grid->values[CSVM_AXIS_TYPE][i];
}

/* The training is opened for a circular type if there is one, and its ring then serves them all. */
static bool choose_leading_type(csvm_context *context, csvm_grid *grid)
{
    grid->options.type = type_at(grid, 0);
    for (size_t i = 0; i < grid->counts[CSVM_AXIS_TYPE]; i++) {
        csvm_type type = type_at(grid, i);
        csvm_type first = type_at(grid, 0);
        if (type_has(type, CSVM_HAS_CLASSES) != type_has(first, CSVM_HAS_CLASSES) ||
            type_has(type, CSVM_IS_REGRESSION) != type_has(first, CSVM_IS_REGRESSION))
            return fail(context, CSVM_BAD_OPTION, "types %d and %d have no score in common", first,
                        type);
        if (type_has(type, CSVM_IS_CIRCULAR))
            grid->options.type = type;
    }
    return true;
}

static bool check_each_type(csvm_context *context, const csvm_grid *grid)
{
    for (size_t i = 0; i < grid->counts[CSVM_AXIS_TYPE] && context_ok(context); i++) {
        csvm_options options;
        struct training training;
        csvm_context silent = {.root = context_root(context)};
        grid_options(grid, (size_t[CSVM_AXES]){[CSVM_AXIS_TYPE] = i}, &options);
        if (!training_open(&silent, &training, grid->training.data, &options))
            context_pass_on(context, &silent);
        training_close(&training);
    }
    return context_ok(context);
}

/* Where each fold's calibration would find the generator in svm-train -v, which takes the folds in
 * turn. A pair draws once for each of its rows. */
static bool place_calibrations(csvm_context *context, csvm_grid *grid)
{
    struct random random = grid->random;
    if (!type_has(grid->options.type, CSVM_HAS_CLASSES))
        return true;
    grid->calibrations = pool_take(context, &grid->storage, grid->folds.count, sizeof random);
    for (size_t fold = 0; context_ok(context) && fold < grid->folds.count; fold++) {
        struct pool pool = {0};
        uint32_t order[MOST_CLASSES];
        struct row_list train = fold_split(context, &grid->folds, fold, &pool).train;
        size_t classes = train.rows ? training_class_order(&grid->training, train, order) : 1;
        grid->calibrations[fold] = random;
        for (size_t draws = (classes - 1) * train.count; draws > 0; draws--)
            random_next(&random);
        pool_free(&pool);
    }
    return context_ok(context);
}

/* They have a kernel matrix if any of the types uses one. */
static bool open_spaces(csvm_context *context, csvm_grid *grid)
{
    csvm_options options = grid->options;
    struct learner learner = grid->learner;
    learner.options = &options;
    for (size_t i = 0; i < grid->counts[CSVM_AXIS_TYPE] && !type_uses_matrix(options.type); i++)
        options.type = type_at(grid, i);
    size_t count = space_depends_on_rows(&learner) ? grid->folds.count : 1;
    if (count > MOST_KEPT_SPACES)
        return true;
    grid->spaces = pool_take(context, &grid->storage, count, sizeof *grid->spaces);
    while (context_ok(context) && grid->space_count < count) {
        struct pool pool = {0};
        struct row_list train = fold_split(context, &grid->folds, grid->space_count, &pool).train;
        if (train.rows)
            space_open(&grid->spaces[grid->space_count++], &learner, train, 1 / (double)count);
        pool_free(&pool);
    }
    return context_ok(context);
}

static bool open_grid(csvm_context *context, csvm_grid *grid, const csvm_data *data, size_t folds,
                      const csvm_axis_values *axes)
{
    struct pool *pool = &grid->storage;
    size_t most_folds = data->split_count > 0 ? data->split_count : smaller(folds, data->count);
    grid->random = random_seeded(grid->options.seed);
    grid->options.weights = pool_copy(context, pool, grid->options.weights,
                                      grid->options.weight_count, sizeof *grid->options.weights);
    if (!grid->options.weights || !take_axes(context, grid, axes, most_folds, pool) ||
        !build_path(context, grid, pool) || !choose_leading_type(context, grid) ||
        !data_at_horizon(context, pool, data, data_horizons(data) / 2, THAT_HORIZON, &grid->data) ||
        !training_open(context, &grid->training, &grid->data, &grid->options) ||
        !announce_classes(context, &grid->training, &grid->options) ||
        !check_each_type(context, grid) ||
        !choose_folds(&grid->learner, folds, &grid->random, pool, &grid->folds) ||
        (grid->options.probability && !place_calibrations(context, grid)) ||
        !open_spaces(context, grid))
        return false;
    size_t chains = grid_chain_count(grid);
    grid->metric = usual_score(grid->options.type, &grid->training.ring);
    grid->results =
        pool_take(context, pool, chains * grid->path.count, RESULT_SIZE * sizeof(double));
    grid->is_done = pool_take_zeroed(context, pool, chains, sizeof *grid->is_done);
    return context_ok(context);
}

csvm_grid *grid_new(csvm_context *context, const csvm_data *data, const csvm_options *options,
                    size_t folds, const csvm_axis_values *axes)
{
    csvm_grid *grid = allocate(context, 1, sizeof *grid);
    if (!grid)
        return NULL;
    grid->options = *options;
    grid->threads = parallel_threads(context);
    grid->learner = (struct learner){context, &grid->options, &grid->training};
    if (open_grid(context, grid, data, folds, axes))
        return grid;
    grid_free(grid);
    return NULL;
}

void grid_free(csvm_grid *grid)
{
    if (!grid)
        return;
    for (size_t i = 0; i < grid->space_count; i++)
        space_close(&grid->spaces[i]);
    training_close(&grid->training);
    pool_free(&grid->storage);
    free(grid);
}

bool grid_set_metric(csvm_context *context, csvm_grid *grid, csvm_score metric)
{
    if (grid->done_count > 0)
        return fail(context, CSVM_BAD_OPTION, "the metric must be set before any chain is run");
    if (!score_name(metric) || !score_applies(metric, grid->options.type, &grid->training.ring))
        return fail(context, CSVM_BAD_OPTION, "that score does not apply to this type and ring");
    grid->metric = metric;
    return metric != CSVM_CIRCULAR_CRPS || place_calibrations(context, grid);
}

size_t grid_chain_count(const csvm_grid *grid)
{
    return grid->counts[CSVM_AXIS_TYPE] * grid->counts[CSVM_AXIS_GAMMA] *
           grid->counts[CSVM_AXIS_EPSILON] * grid->folds.count;
}

size_t grid_first_chain(const csvm_grid *grid, const size_t *point)
{
    size_t line = point[CSVM_AXIS_TYPE] * grid->counts[CSVM_AXIS_GAMMA] + point[CSVM_AXIS_GAMMA];
    return (line * grid->counts[CSVM_AXIS_EPSILON] + point[CSVM_AXIS_EPSILON]) * grid->folds.count;
}

size_t grid_place_chain(const csvm_grid *grid, size_t chain, size_t *point)
{
    size_t line = chain / grid->folds.count;
    point[CSVM_AXIS_COST] = 0;
    point[CSVM_AXIS_EPSILON] = line % grid->counts[CSVM_AXIS_EPSILON];
    line /= grid->counts[CSVM_AXIS_EPSILON];
    point[CSVM_AXIS_GAMMA] = line % grid->counts[CSVM_AXIS_GAMMA];
    point[CSVM_AXIS_TYPE] = line / grid->counts[CSVM_AXIS_GAMMA];
    return chain % grid->folds.count;
}

double *grid_results(const csvm_grid *grid, size_t chain)
{
    return grid->results + chain * grid->path.count * RESULT_SIZE;
}

void grid_mark_done(csvm_grid *grid, size_t chain)
{
    if (!atomic_exchange(&grid->is_done[chain], true))
        grid->done_count++;
}

/* The folds are summed in order, so that the bits do not depend on when each finished. */
csvm_point_state grid_score(const csvm_grid *grid, const size_t *point, double *score)
{
    size_t first = grid_first_chain(grid, point);
    struct mean mean = {0, 0};
    double worst = CSVM_POINT_DONE;
    *score = NAN;
    for (size_t chain = first; chain < first + grid->folds.count; chain++) {
        if (!grid->is_done[chain])
            return CSVM_POINT_PENDING;
        const double *result =
            grid_results(grid, chain) + grid->step_of[point[CSVM_AXIS_COST]] * RESULT_SIZE;
        mean.sum += result[RESULT_SUM];
        mean.weight += result[RESULT_WEIGHT];
        worst = fmax(worst, result[RESULT_STATE]);
    }
    if (worst == CSVM_POINT_FAILED || !isfinite(mean.sum))
        return CSVM_POINT_FAILED;
    *score = score_of_mean(grid->metric, mean);
    return (csvm_point_state)worst;
}

void grid_options(const csvm_grid *grid, const size_t *point, csvm_options *options)
{
    *options = grid->options;
    options->type = type_at(grid, point[CSVM_AXIS_TYPE]);
    options->cost = grid->values[CSVM_AXIS_COST][point[CSVM_AXIS_COST]];
    options->formula.gamma = grid->values[CSVM_AXIS_GAMMA][point[CSVM_AXIS_GAMMA]];
    options->epsilon = grid->values[CSVM_AXIS_EPSILON][point[CSVM_AXIS_EPSILON]];
    if (!ring_is_given(options))
        options->ring = grid->training.ring;
}
