#include "tune/auto.h"

#include <math.h>

#include "base/parallel.h"
#include "model/decoding.h"
#include "select/calibration.h"
#include "select/fold_rules.h"
#include "select/jobs.h"
#include "tune/choice.h"
#include "tune/copies.h"
#include "tune/importance.h"
#include "tune/setting.h"

/* On few rows, the best of many trials looks better than it is. So up to this many, each fold of
 * the reported score makes all its choices again from its own training rows. */
enum { MOST_NESTED_ROWS = 1200 };
/* On many rows the held-out fits would cost most. They use small regions, and only the first folds.
 */
enum { HELD_OUT_REGION = 1800, ENOUGH_HELD_OUT_ROWS = 25000 };
enum { SMALLEST_REGION = 400 };

/* Of the progress, and of a budget. */
static const double SEARCH_SHARE = 0.3, MODEL_SHARE = 0.35, HELD_OUT_SHARE = 0.35;
static const double NESTED_SHARE = 0.875; /* of the last */
/* A slow core's operations a second, for cutting regions to a budget. */
static const double SLOW_CORE = 3e10;
/* Coefficients need not be exact to be as good. */
static const double SQUARES_TOLERANCE = 0.1;

struct automatic {
    csvm_context *context;
    const csvm_data *data;
    csvm_options base; /* the user's, with the type, the ring and the scaling settled */
    struct choosing choosing;
    struct choice choice;
    double end; /* of the budget */
    bool is_nested;
    csvm_model *model;
    csvm_summary *summary;
};

struct nesting {
    const struct automatic *automatic;
    struct learner learner;
    struct held_out *set;
};

static void fit_nested_fold(void *job, size_t fold)
{
    const struct nesting *nesting = job;
    struct learner learner = nesting->learner;
    struct pool pool = {0};
    struct split split = fold_split(learner.context, &nesting->set->folds, fold, &pool);
    struct split_plan plan = held_out_plan(nesting->set);
    struct choice choice = {0};
    if (split.train.rows &&
        choose_options(&learner, split.train, nesting->automatic->choosing, &choice)) {
        learner.options = &choice.options;
        learner.share = 0;
        fit_split(learner, split, fold, &plan);
    }
    pool_free(&pool);
}

/* Replaces the set's outputs by those of folds that chose for themselves. */
static bool nest(const struct automatic *automatic, const struct learner *learner,
                 struct held_out *set)
{
    struct nesting nesting = {automatic, *learner, set};
    nesting.learner.options = &automatic->base;
    nesting.learner.share /= (double)set->fold_count;
    return parallel_for(learner->context, set->fold_count, 1e8, fit_nested_fold, &nesting);
}

/* What is scored is what svm-predict would write. With probabilities, LIBSVM's types would predict
 * otherwise, so only the added ones get a CRPS. And unlike moments, the values of a fold that chose
 * for itself are not on the scale that was calibrated. */
static bool score_horizon(const struct learner *learner, const struct held_out *set, size_t h,
                          bool is_nested, struct horizon_summary *summary)
{
    csvm_context *context = learner->context;
    const csvm_data *data = learner->training->data;
    const csvm_model *model = model_at_horizon(set->whole, h);
    size_t outputs = decoder_outputs(&model->decoder);
    struct pool pool = {0};
    double label = 0;
    csvm_predictions to = {.labels = &label};
    struct decoding decoding;
    if (model->decoder.arc_levels && (!is_nested || model->decoder.basis))
        to.probabilities = pool_take(context, &pool, model->decoder.class_count, sizeof(double));
    if (summary_start(learner, summary) && decoding_open(context, &pool, &decoding, model, to))
        scores_follow_model(summary->scores, model);
    for (size_t i = 0; context_ok(context) && i < set->list.count; i++) {
        size_t row = set->list.rows[i];
        decode_row(&decoding, data, row, set->values + (h * set->list.count + i) * outputs, 0);
        summary_add(summary, data, row, later_label(data, row, h), &to, 0);
    }
    pool_free(&pool);
    return context_ok(context);
}

static bool validate(const struct automatic *automatic, const struct job *job, csvm_model *model,
                     struct horizon_summary *summaries)
{
    csvm_options options = *job->learner.options;
    struct learner learner = job->learner;
    struct random random = random_seeded(options.seed);
    struct held_out set = {model};
    options.region_rows = smaller(2 * options.region_rows / 3, HELD_OUT_REGION);
    learner.options = &options;
    learner.log = NULL;
    learner.share *= HELD_OUT_SHARE * (automatic->is_nested ? 1 - NESTED_SHARE : 1);
    bool ok = automatic_folds(&learner, &random, &set.storage, &set.folds);
    while (ok && set.fold_count < set.folds.count &&
           set.folds.starts[set.fold_count] < ENOUGH_HELD_OUT_ROWS)
        set.fold_count++;
    ok = ok && hold_out(&learner, &set) &&
         (!options.probability || calibrate_on(&learner, &set, model));
    learner.share = job->learner.share * HELD_OUT_SHARE * NESTED_SHARE;
    ok = ok && (!automatic->is_nested || seconds_now() > automatic->choosing.deadline ||
                nest(automatic, &learner, &set));
    for (size_t h = 0; ok && h < model->horizon_count; h++)
        ok = score_horizon(&learner, &set, h, automatic->is_nested, summaries + h);
    pool_free(&set.storage);
    return ok;
}

static void run_job(struct automatic *automatic, csvm_options *options, size_t number)
{
    struct job job;
    csvm_model *model = NULL;
    if (job_open_next(&job, automatic->context, automatic->data, options, number)) {
        struct learner learner = job.learner;
        learner.share *= MODEL_SHARE;
        learner.log = NULL;
        model = job_train(&learner, NULL);
    }
    if (model)
        validate(automatic, &job, model, automatic->summary->horizons + number);
    if (number == 0)
        automatic->model = model;
    else
        model_add_horizon(automatic->context, automatic->model, model);
    job_close(&job);
}

/* The final fit and the held-out ones take about 4 / 3 n m^2 operations a part, for regions of m.
 */
static void fit_to_budget(struct automatic *automatic, size_t rows)
{
    csvm_options *options = &automatic->choice.options;
    size_t size = options->region_rows > 0 ? options->region_rows : rows;
    double operations =
        (automatic->end - seconds_now()) * SLOW_CORE * (double)parallel_threads(automatic->context);
    double affordable =
        sqrt(fmax(operations, 0) / (4 / 3.0 * (double)(rows * larger(options->part_count, 1))));
    if (trainer_of(options->type) == ONE_LINEAR_SYSTEM && affordable < (double)size &&
        !option_is_given(options, CSVM_REGION_ROWS))
        options->region_rows = larger((size_t)affordable / 100 * 100, SMALLEST_REGION);
}

/* All horizons share one choice. The solver's types make it at the middle one. */
static bool choose(struct automatic *automatic)
{
    csvm_context *context = automatic->context;
    csvm_context quiet = {.root = context_root(context)};
    struct job job;
    if (job_open(&job, &quiet, automatic->data, &automatic->base,
                 data_horizons(automatic->data) / 2, ALL_HORIZONS)) {
        size_t rows = job.training.present.count;
        job.learner.context = context;
        job.learner.share = SEARCH_SHARE;
        job.learner.log = NULL;
        automatic->is_nested = rows <= MOST_NESTED_ROWS;
        automatic->choice.importances =
            pool_take_zeroed(context, &job.storage, automatic->choosing.features, sizeof(double));
        if (automatic->choice.importances &&
            choose_options(&job.learner, job.training.present, automatic->choosing,
                           &automatic->choice))
            keep_importances(context, automatic->data, automatic->choice.importances,
                             automatic->choosing.features, automatic->summary);
        fit_to_budget(automatic, rows);
    }
    context_pass_on(context, &quiet);
    return job_close(&job) && context_ok(context);
}

/* The user's options, and as if they had been given, all that was chosen. */
static bool keep_choice(struct automatic *automatic, const csvm_options *given)
{
    csvm_context *context = automatic->context;
    struct pool *pool = &automatic->summary->storage;
    csvm_options *kept = pool_copy(context, pool, &automatic->choice.options, 1, sizeof *kept);
    if (!kept)
        return false;
    kept->ring = given->ring;
    kept->period = given->period;
    kept->sectors = given->sectors;
    kept->weights =
        pool_copy(context, pool, kept->weights, kept->weight_count, sizeof *kept->weights);
    kept->given = given->given | 1U << CSVM_TYPE | 1U << CSVM_WIDTH_ROUNDS |
                  1U << CSVM_REGION_ROWS | 1U << CSVM_SCALE;
    if (kept->part_count == 0)
        kept->given |= 1U << CSVM_KERNEL | 1U << CSVM_GAMMA | 1U << CSVM_COST | 1U << CSVM_EPSILON;
    automatic->summary->options = kept;
    automatic->model->importance_count = automatic->summary->column_count;
    if (automatic->summary->column_count > 0)
        automatic->model->importances =
            pool_copy(context, &automatic->model->storage, automatic->summary->importances,
                      automatic->summary->column_count, sizeof(double));
    return context_ok(context);
}

static bool run(struct automatic *automatic, const csvm_options *given)
{
    csvm_context *context = automatic->context;
    csvm_options *base = &automatic->base;
    if (!settle_automatic_options(context, automatic->data, base, &automatic->choosing.features))
        return false;
    if (trainer_of(base->type) == ONE_LINEAR_SYSTEM && !option_is_given(base, CSVM_TOLERANCE))
        base->tolerance = SQUARES_TOLERANCE;
    if (!choose(automatic))
        return false;
    csvm_options options = automatic->choice.options;
    if (automatic->choosing.features > 0)
        refine_continuous_ring(&options.ring, automatic->choice.loss);
    base->ring = options.ring;
    for (size_t number = 0;
         number < job_count(automatic->data, options.type) && context_ok(context); number++)
        run_job(automatic, &options, number);
    return context_ok(context) && keep_choice(automatic, given);
}

bool train_automatically(csvm_context *context, const csvm_data *data, const csvm_options *options,
                         csvm_model **model, csvm_summary **summary)
{
    double budget = options->budget > 0 ? options->budget : INFINITY;
    struct pool pool = {0};
    csvm_data merged;
    const uint32_t *originals = NULL;
    struct automatic automatic = {context,
                                  &merged,
                                  *options,
                                  {.deadline = seconds_now() + SEARCH_SHARE * budget},
                                  .end = seconds_now() + budget,
                                  .summary = summary_new(context, data)};
    bool ok = automatic.summary && merge_copies(context, &pool, data, &merged, &originals) &&
              run(&automatic, options);
    for (size_t row = 0; ok && originals && row < data->count; row++)
        automatic.summary->horizons->held_out[row] =
            automatic.summary->horizons->held_out[originals[row]];
    ok = ok && model_own_centres(context, automatic.model);
    pool_free(&pool);
    if (!ok) {
        model_free(automatic.model);
        summary_free(automatic.summary);
    }
    *model = ok ? automatic.model : NULL;
    *summary = ok ? automatic.summary : NULL;
    return ok;
}
