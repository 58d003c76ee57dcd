#include "tune/solver_search.h"

#include <math.h>

#include "base/line_search.h"
#include "base/parallel.h"
#include "select/scores.h"
#include "select/split.h"

enum { MOST_TRAINING_ROWS = 8000, ENOUGH_TEST_ROWS = 3000, LIKELY_TRIALS = 12, USUAL_SECTORS = 8 };
enum { COST, GAMMA, EPSILON }; /* the axes: log2 of each over its start; nu-SVC has nu for C */

static const double TRIAL_TOLERANCE = 0.01;
static const double EPSILON_PER_ERROR = 0.25; /* of the pilot's */

struct trials {
    struct learner learner;
    csvm_options options;
    double starts[MOST_AXES];
    size_t count;
    struct split splits[MOST_SEARCH_SPLITS];
    struct mean means[MOST_SEARCH_SPLITS];
    csvm_score metric;
    double deadline, share, share_left;
    bool has_loss;
};

static bool score_split(void *user, struct fitted *fitted)
{
    struct trials *trials = user;
    const struct training *training = trials->learner.training;
    csvm_scores scores;
    scores_clear(&scores, trials->options.type, &training->ring);
    for (size_t i = 0; i < fitted->test.count; i++) {
        size_t row = fitted->test.rows[i];
        scores_add(&scores, training->data->labels[row], data_weight(training->data, row),
                   &fitted->held_out, i);
    }
    trials->means[fitted->number] = scores.means[trials->metric];
    return true;
}

static void fit_trial_split(void *job, size_t item)
{
    struct trials *trials = job;
    fit_split(trials->learner, trials->splits[item], item,
              &(struct split_plan){score_split, trials});
}

static bool has_nu_for_cost(const csvm_options *options)
{
    return !type_has(options->type, CSVM_USES_COST);
}

static bool has_free_cost(const csvm_options *options)
{
    return !option_is_given(options, has_nu_for_cost(options) ? CSVM_NU : CSVM_COST);
}

static void set_point(const struct trials *trials, const double *point, csvm_options *options)
{
    if (has_free_cost(options))
        *(has_nu_for_cost(options) ? &options->nu : &options->cost) =
            tidy_number(trials->starts[COST] * exp2(point[COST]));
    if (!option_is_given(options, CSVM_GAMMA))
        options->formula.gamma = tidy_number(trials->starts[GAMMA] * exp2(point[GAMMA]));
    if (!option_is_given(options, CSVM_EPSILON))
        options->epsilon = tidy_number(trials->starts[EPSILON] * exp2(point[EPSILON]));
}

/* A point whose numbers overflow, or that does not converge, is merely a bad one. */
static double loss_at(void *user, const double *point)
{
    struct trials *trials = user;
    if (trials->has_loss && seconds_now() > trials->deadline)
        return INFINITY;
    csvm_context *context = trials->learner.context;
    csvm_context branch = {.root = context_root(context)};
    struct trouble trouble = {0};
    trials->learner.context = &branch;
    trials->learner.trouble = &trouble;
    set_point(trials, point, &trials->options);
    bool ok = parallel_for(&branch, trials->count, 1e7, fit_trial_split, trials);
    trials->learner.context = context;
    if (branch.status != CSVM_BAD_INPUT)
        context_pass_on(context, &branch);
    double share = fmin(trials->share / LIKELY_TRIALS, trials->share_left);
    trials->share_left -= share;
    if (!context_advance(context, share) || !ok ||
        trouble.at_step_limit + trouble.at_precision_limit + trouble.marginless > 0)
        return INFINITY;
    struct mean all = {0};
    for (size_t i = 0; i < trials->count; i++)
        all = (struct mean){all.sum + trials->means[i].sum, all.weight + trials->means[i].weight};
    trials->has_loss = true;
    return score_is_error(trials->metric) ? score_of_mean(trials->metric, all)
                                          : 100 - score_of_mean(trials->metric, all);
}

static void add_splits(struct trials *trials, const struct folds *folds, struct pool *pool)
{
    csvm_context *context = trials->learner.context;
    struct random random = random_seeded(trials->options.seed);
    for (size_t fold = 0, tested = 0;
         fold < folds->count && trials->count < MOST_SEARCH_SPLITS && tested < ENOUGH_TEST_ROWS;
         fold++) {
        struct split whole = fold_split(context, folds, fold, pool);
        struct split split = {sample_rows(context, pool, whole.train, MOST_TRAINING_ROWS, &random),
                              sample_rows(context, pool, whole.test, ENOUGH_TEST_ROWS, &random)};
        trials->splits[trials->count] = split;
        trials->count += split.train.count > 0 && split.test.count > 0;
        tested += split.test.count;
    }
}

/* The standard deviation of what the type fits. */
static double label_spread(const struct learner *learner, struct row_list rows)
{
    const double *labels = learner->training->data->labels;
    double mean = 0;
    double squares = 0;
    if (!type_has(learner->options->type, CSVM_IS_REGRESSION))
        return 1;
    for (size_t i = 0; i < rows.count; i++)
        mean += labels[rows.rows[i]] / (double)rows.count;
    for (size_t i = 0; i < rows.count; i++)
        squares += pow(labels[rows.rows[i]] - mean, 2) / (double)rows.count;
    return squares > 0 ? sqrt(squares) : 1;
}

/* A pair of m and n rows allows a nu of 2 m / (m + n), and a fold may have much less of the small
 * class. */
static double safe_nu(const struct training *training, struct row_list rows)
{
    double counts[MOST_CLASSES] = {0};
    double least = INFINITY;
    double most = 0;
    for (const uint32_t *row = rows.rows; row < rows.rows + rows.count; row++)
        counts[training->class_of_row[*row]] += data_weight(training->data, *row);
    for (size_t c = 0; c < training->class_count; c++) {
        least = counts[c] > 0 ? fmin(least, counts[c]) : least;
        most = fmax(most, counts[c]);
    }
    return 0.6 * least / (least + most);
}

/* The hinge needs less C than the square does. The circular SVM sums a hinge for each line, so its
 * C falls as the sectors grow. */
static void set_starts(struct trials *trials, struct row_list rows,
                       const struct kernel_choice *pilot)
{
    const struct learner *learner = &trials->learner;
    double spread = label_spread(learner, rows);
    bool sums_lines = trainer_of(trials->options.type) == ALL_LINES;
    trials->starts[COST] = spread * fmin(2 * sqrt(pilot->tried->cost), 16) *
                           (sums_lines ? (double)USUAL_SECTORS / learner->training->ring.size : 1);
    if (has_nu_for_cost(&trials->options))
        trials->starts[COST] = safe_nu(learner->training, rows);
    trials->starts[GAMMA] = pilot->tried->gamma;
    trials->starts[EPSILON] = spread * EPSILON_PER_ERROR * sqrt(pilot->loss);
}

static void descend(struct trials *trials, struct descent *descent)
{
    const csvm_options *options = &trials->options;
    bool walks_cost = has_free_cost(options);
    double most_cost = has_nu_for_cost(options) ? 0 : 9;
    bool walks_gamma =
        traits_of_kernel(&options->formula)->has_gamma && !option_is_given(options, CSVM_GAMMA);
    bool walks_epsilon =
        type_has(options->type, CSVM_USES_EPSILON) && !option_is_given(options, CSVM_EPSILON);
    if (walks_cost || walks_gamma || walks_epsilon)
        descent_start(descent);
    if (walks_cost)
        descent_walk(descent, (struct axis_walk){COST, 1.5, -12, most_cost});
    if (walks_gamma && descent_walk(descent, (struct axis_walk){GAMMA, 1, -8, 8}) > 1 && walks_cost)
        descent_walk(descent, (struct axis_walk){COST, 1, -12, most_cost});
    if (walks_epsilon)
        descent_walk(descent, (struct axis_walk){EPSILON, 1, -4, 2});
}

bool search_solver_options(const struct learner *learner, struct row_list rows,
                           const struct folds *folds, const struct kernel_choice *pilot,
                           double deadline, csvm_options *options)
{
    struct trials trials = {*learner, *options, .deadline = deadline, .share = learner->share,
                            .share_left = learner->share};
    struct descent descent = {loss_at, &trials};
    struct kernel_space space = {0};
    struct pool pool = {0};
    trials.learner.options = &trials.options;
    trials.learner.share = 0;
    if (!option_is_given(options, CSVM_TOLERANCE)) /* which is in the labels' unit */
        trials.options.tolerance = options->tolerance *= label_spread(learner, rows);
    trials.learner.log = NULL;
    trials.metric = usual_score(options->type, &learner->training->ring);
    set_starts(&trials, rows, pilot);
    set_point(&trials, descent.point, &trials.options);
    if (!type_has(options->type, CSVM_USES_NU))
        trials.options.tolerance =
            fmax(options->tolerance, TRIAL_TOLERANCE * label_spread(learner, rows));
    add_splits(&trials, folds, &pool);
    if (context_ok(learner->context) && trials.count > 0 &&
        space_open(&space, &trials.learner, rows, 1)) {
        trials.learner.space = &space;
        descend(&trials, &descent);
    }
    set_point(&trials, descent.point, options);
    space_close(&space);
    pool_free(&pool);
    return context_advance(learner->context, trials.share_left);
}
