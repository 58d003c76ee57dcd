/* grid_run: the chains of a grid, side by side. Each has a context of its own, so that one point's
 * failure is not the whole search's. */
#include "base/parallel.h"
#include "select/calibration.h"
#include "select/grid.h"
#include "select/held_out.h"
#include "select/scores.h"

struct job {
    csvm_context *context;
    csvm_grid *grid;
    const size_t *chains;
    double share; /* of each */
};

struct chain {
    const csvm_grid *grid;
    size_t fold;
    double share;
    double *results;
    csvm_context context;
    csvm_options options;
    struct training training;
    struct row_list others;
    double *labels, *angles; /* of the held-out rows */
};

/* Takes over the model, which may be NULL. */
static bool score_model(struct chain *chain, size_t rung, csvm_model *model)
{
    struct training *training = &chain->training;
    struct row_list held = fold_rows(&chain->grid->folds, chain->fold);
    bool ok = model && predict_rows(training, model, held, chain->labels, chain->angles);
    model_free(model);
    if (!ok)
        return false;
    csvm_scores scores;
    scores_clear(&scores, chain->options.type, &training->ring);
    for (size_t i = 0; i < held.count; i++)
        scores_add(&scores, training->data->labels[held.rows[i]], 1,
                   &(csvm_predictions){.labels = chain->labels, .angles = chain->angles}, i);
    bool is_sound = training->unconverged == 0 && training->marginless == 0;
    training->unconverged = training->marginless = 0;
    chain->results[rung * RESULT_SIZE + RESULT_SUM] = scores.means[chain->grid->metric].sum;
    chain->results[rung * RESULT_SIZE + RESULT_STATE] =
        is_sound ? CSVM_POINT_DONE : CSVM_POINT_UNCONVERGED;
    return true;
}

/* Calibration has folds of its own, so each C starts cold. */
static bool climb_calibrated(struct chain *chain, struct ladder ladder)
{
    bool ok = true;
    for (size_t rung = 0; ok && rung < ladder.count; rung++) {
        struct random random = chain->grid->calibrations[chain->fold];
        struct text log = {0};
        chain->options.cost = ladder.costs[rung];
        ok = score_model(chain, rung,
                         fit_calibrated(&chain->training, chain->others, &random,
                                        chain->share / (double)ladder.count, &log));
        text_free(&log);
    }
    return ok;
}

static bool climb(struct chain *chain, struct ladder ladder)
{
    if (chain->grid->calibrations && calibrates_folds(&chain->options))
        return climb_calibrated(chain, ladder);
    struct fit fit;
    bool ok = fit_run(&fit, &chain->training, chain->others.rows, chain->others.count, ladder,
                      chain->share);
    for (size_t rung = 0; ok && rung < ladder.count; rung++)
        ok = score_model(chain, rung, fit_take_model(&fit, rung, NULL));
    fit_close(&fit);
    return ok;
}

static bool prepare(struct chain *chain)
{
    const csvm_grid *grid = chain->grid;
    struct training *training = &chain->training;
    csvm_context *context = &chain->context;
    size_t held = fold_rows(&grid->folds, chain->fold).count;
    training_branch(training, grid->scaled ? &grid->scaled[chain->fold] : &grid->trunk, context,
                    &chain->options);
    chain->others = folds_others(context, &grid->folds, chain->fold, &training->storage);
    chain->labels = pool_take(context, &training->storage, held, sizeof(double));
    if (grid->metric == CSVM_ANGULAR_ERROR)
        chain->angles = pool_take(context, &training->storage, held, sizeof(double));
    return context_ok(context) && (!training_transforms(training) || grid->scaled ||
                                   training_scale(training, chain->others.rows, chain->others.count,
                                                  1 / (double)parallel_threads(context)));
}

/* Numbers overflow from some C upwards, so after a failure the chain tries without its top rung. */
static void climb_as_far_as_possible(struct chain *chain)
{
    struct ladder ladder = {chain->grid->ladder, chain->grid->rung_count};
    while (ladder.count > 0 && !climb(chain, ladder) && chain->context.status == CSVM_BAD_INPUT) {
        ladder.count--;
        chain->results[ladder.count * RESULT_SIZE + RESULT_SUM] = 0;
        chain->results[ladder.count * RESULT_SIZE + RESULT_STATE] = CSVM_POINT_FAILED;
        chain->context.status = CSVM_OK;
        chain->training.unconverged = chain->training.marginless = 0;
        chain->share = 0;
    }
}

static void run_chain(void *argument, size_t item)
{
    const struct job *job = argument;
    size_t number = job->chains[item];
    size_t point[CSVM_AXES];
    struct chain chain = {.grid = job->grid,
                          .fold = grid_place_chain(job->grid, number, point),
                          .share = job->share,
                          .results = grid_results(job->grid, number),
                          .context = {.root = job->context}};
    grid_options(job->grid, point, &chain.options);
    if (prepare(&chain))
        climb_as_far_as_possible(&chain);
    training_close(&chain.training);
    if (chain.context.status != CSVM_OK)
        context_record(job->context, chain.context.status, "%s", chain.context.message);
    if (context_ok(job->context))
        grid_mark_done(job->grid, number);
}

bool grid_run(csvm_context *context, csvm_grid *grid, const size_t *chains, size_t count)
{
    /* Its kernel matrices hold on to the context, and to scratch space for each thread. */
    if (context != grid->trunk.context || parallel_threads(context) != grid->threads)
        return fail(context, CSVM_BAD_OPTION,
                    "a grid runs with the context and threads that made it");
    for (size_t i = 0; i < count; i++)
        if (chains[i] >= grid_chain_count(grid))
            return fail(context, CSVM_BAD_OPTION, "there is no chain %zu", chains[i]);
    struct job job = {context, grid, chains, 1 / (double)larger(count, 1)};
    double rows = (double)grid->trunk.data->count;
    return parallel_for(context, count, rows * rows * (double)(count * grid->rung_count), run_chain,
                        &job);
}
