/* grid_run: the chains of a grid, side by side. Each has a context of its own, so that one point's
 * failure is not the whole search's. */
#include "base/parallel.h"
#include "select/calibration.h"
#include "select/grid.h"
#include "select/scores.h"

struct job {
    csvm_context *context;
    csvm_grid *grid;
    const size_t *chains;
    double share; /* of each */
};

struct chain {
    const csvm_grid *grid;
    double *results;
    struct trouble trouble; /* since the last model */
};

static bool score_model(void *user, struct fitted *fitted)
{
    struct chain *chain = user;
    const csvm_data *data = chain->grid->training.data;
    csvm_predictions held_out = fitted->held_out;
    if (chain->grid->metric != CSVM_CIRCULAR_CRPS)
        held_out.probabilities = NULL;
    csvm_scores scores;
    scores_clear(&scores, fitted->model->decoder.type, &fitted->model->ring);
    scores_follow_model(&scores, fitted->model);
    for (size_t i = 0; i < fitted->test.count; i++) {
        size_t row = fitted->test.rows[i];
        scores_add(&scores, data->labels[row], data_weight(data, row), &held_out, i);
    }
    struct trouble *trouble = &chain->trouble;
    bool is_sound = trouble->at_step_limit + trouble->at_precision_limit + trouble->marginless == 0;
    double *result = chain->results + fitted->step * RESULT_SIZE;
    result[RESULT_SUM] = scores.means[chain->grid->metric].sum;
    result[RESULT_WEIGHT] = scores.means[chain->grid->metric].weight;
    result[RESULT_STATE] = is_sound ? CSVM_POINT_DONE : CSVM_POINT_UNCONVERGED;
    *trouble = (struct trouble){0};
    return true;
}

/* Numbers overflow from some C upwards, so after a failure the chain tries without its last step.
 */
static void follow_path(struct chain *chain, struct learner learner, struct split split,
                        size_t fold)
{
    const csvm_grid *grid = chain->grid;
    csvm_context *context = learner.context;
    bool calibrates = grid->calibrations &&
                      (calibrates_folds(learner.options) || grid->metric == CSVM_CIRCULAR_CRPS);
    struct random random;
    struct split_plan plan = {score_model, chain,
                              grid->path,  calibrates ? calibrate : NULL,
                              &random,     .cache_share = 1 / (double)grid->threads};
    while (plan.path.count > 0) {
        if (calibrates)
            random = grid->calibrations[fold];
        if (fit_split(learner, split, fold, &plan) || context->status != CSVM_BAD_INPUT)
            return;
        double *result = chain->results + --plan.path.count * RESULT_SIZE;
        result[RESULT_SUM] = result[RESULT_WEIGHT] = 0;
        result[RESULT_STATE] = CSVM_POINT_FAILED;
        context->status = CSVM_OK;
        chain->trouble = (struct trouble){0};
        learner.share = 0;
    }
}

static void run_chain(void *argument, size_t item)
{
    const struct job *job = argument;
    csvm_grid *grid = job->grid;
    size_t number = job->chains[item];
    size_t point[CSVM_AXES];
    size_t fold = grid_place_chain(grid, number, point);
    csvm_context context = {.root = job->context};
    csvm_options options;
    grid_options(grid, point, &options);
    struct chain chain = {grid, grid_results(grid, number)};
    struct learner learner = {&context, &options, &grid->training, .trouble = &chain.trouble,
                              .share = job->share};
    if (grid->space_count > 0)
        learner.space = &grid->spaces[grid->space_count > 1 ? fold : 0];
    struct pool pool = {0};
    struct split split = fold_split(&context, &grid->folds, fold, &pool);
    if (split.train.rows)
        follow_path(&chain, learner, split, fold);
    pool_free(&pool);
    context_pass_on(job->context, &context);
    if (context_ok(job->context))
        grid_mark_done(grid, number);
}

bool grid_run(csvm_context *context, csvm_grid *grid, const size_t *chains, size_t count)
{
    /* Its kernel matrices hold on to the context, and to scratch space for each thread. */
    if (context != grid->learner.context || parallel_threads(context) != grid->threads)
        return fail(context, CSVM_BAD_OPTION,
                    "a grid runs with the context and threads that made it");
    for (size_t i = 0; i < count; i++)
        if (chains[i] >= grid_chain_count(grid))
            return fail(context, CSVM_BAD_OPTION, "there is no chain %zu", chains[i]);
    struct job job = {context, grid, chains, 1 / (double)larger(count, 1)};
    double rows = (double)grid->training.present.count;
    return parallel_for(context, count, rows * rows * (double)(count * grid->path.count), run_chain,
                        &job);
}
