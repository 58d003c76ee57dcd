#include "tune/kernel_search.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/line_search.h"
#include "base/number.h"
#include "base/parallel.h"

enum { MOST_ROUNDS = 8, FEWEST_SAMPLE_ROWS = 1000, MOST_SAMPLE_ROWS = 2000, MOST_TEST_ROWS = 800 };
enum { ROWS_PER_SAMPLE_ROW = 8, LIKELY_TRIALS = 36 };
enum {
    SCALED_GAMMA,
    SCALED_COST
}; /* the axes: log2 of gamma and of gamma C, in units of the spread */

static const double ROUND_GAIN = 0.002; /* of the loss, for another round to be kept */
static const double TRIAL_ACCURACY = 3e-3;
static const csvm_kernel USUAL_KERNELS[] = {CSVM_EXPONENTIAL, CSVM_LAPLACIAN, CSVM_RBF};

struct trial_split {
    struct widening widening;
    struct view test;
    size_t first; /* of its test rows, among all */
    double *kept_widths, *kept_slopes;
    struct ridge ridge;
    bool is_solved;
};

struct trials {
    const struct kernel_search *search;
    csvm_context *context;
    size_t count, tested, columns;
    struct trial_split splits[MOST_SEARCH_SPLITS];
    double nanoseconds, share_left;
    /* The kernel that is being tuned, and its best trial. */
    csvm_blend_part part, best;
    double spread, least;
    double *outputs, *best_outputs; /* [test row][column] */
    struct pool storage;
};

double tidy_number(double value)
{
    char text[NUMBER_SIZE];
    *write_rounded(text, value, 3) = '\0';
    parse_number(text, &value);
    return value;
}

struct row_list sample_rows(csvm_context *context, struct pool *pool, struct row_list rows,
                            size_t most, struct random *random)
{
    uint32_t *order =
        rows.rows ? pool_copy(context, pool, rows.rows, rows.count, sizeof *order) : NULL;
    for (size_t i = 0; order && i < smaller(most, rows.count); i++) {
        size_t other = i + random_next(random) % (rows.count - i);
        uint32_t row = order[other];
        order[other] = order[i];
        order[i] = row;
    }
    return (struct row_list){order, smaller(most, rows.count)};
}

static void add_split(struct trials *trials, size_t fold, struct random *random)
{
    const struct kernel_search *search = trials->search;
    csvm_context *context = trials->context;
    struct pool *pool = &trials->storage;
    struct split whole = fold_split(context, search->folds, fold, pool);
    size_t size = smaller(larger(whole.train.count / ROWS_PER_SAMPLE_ROW, FEWEST_SAMPLE_ROWS),
                          MOST_SAMPLE_ROWS);
    if (widths_sample_size(search->features) < widths_sample_size(0))
        size = smaller(size, widths_sample_size(search->features));
    struct row_list train = sample_rows(context, pool, whole.train, size, random);
    struct row_list test = sample_rows(context, pool, whole.test, MOST_TEST_ROWS, random);
    if (!context_ok(context) || train.count == 0 || test.count == 0)
        return;
    struct trial_split *split = &trials->splits[trials->count++];
    split->test = view_select(search->rows, test.rows, test.count);
    split->first = trials->tested;
    split->kept_widths = pool_take(context, pool, search->features, sizeof(double));
    split->kept_slopes = pool_take_zeroed(context, pool, search->features, sizeof(double));
    trials->tested += test.count;
    trials->nanoseconds +=
        (double)(train.count * train.count) * (double)(train.count + search->features) / 300;
    widening_open(context, pool, &split->widening,
                  view_select(search->rows, train.rows, train.count), search->features);
    split->test.widths = split->widening.rows.widths;
    split->test.width_count = search->features;
}

/* Of the mean of some sets of outputs, over their first `columns`. */
static double loss_of(const struct trials *trials, double *const *outputs, size_t count,
                      size_t columns)
{
    struct targets targets = trials->search->targets.targets;
    double sum = 0;
    double total = 0;
    for (const struct trial_split *split = trials->splits; split < trials->splits + trials->count;
         split++) {
        for (size_t i = 0; i < split->test.count; i++) {
            double weight = target_weight(targets, &split->test, i);
            total += weight;
            for (size_t k = 0; k < columns; k++) {
                double error = -targets_of(targets, &split->test, i)[k];
                for (size_t set = 0; set < count; set++)
                    error += outputs[set][(split->first + i) * trials->columns + k] / (double)count;
                sum += weight * error * error;
            }
        }
    }
    return isfinite(sum) ? sum / total : INFINITY;
}

/* Runs a body on every split, and returns the loss of their outputs. */
static double run_trial(struct trials *trials, parallel_body *body)
{
    double share = fmin(trials->search->share / LIKELY_TRIALS, trials->share_left);
    trials->share_left -= share;
    bool ok = parallel_for(trials->context, trials->count, trials->nanoseconds, body, trials) &&
              context_advance(trials->context, share);
    for (size_t i = 0; i < trials->count; i++)
        ok &= trials->splits[i].is_solved;
    return ok ? loss_of(trials, &trials->outputs, 1, trials->columns) : INFINITY;
}

static bool is_late(const struct trials *trials)
{
    return isfinite(trials->search->deadline) && seconds_now() > trials->search->deadline;
}

static void fit_pilot(void *job, size_t item)
{
    struct trials *trials = job;
    struct trial_split *split = &trials->splits[item];
    split->is_solved = widening_fit(trials->context, &split->widening, trials->search->targets,
                                    split->test, trials->outputs + split->first * trials->columns);
}

static void choose_rounds(struct trials *trials, struct kernel_choice *choice)
{
    const csvm_options *options = trials->search->options;
    bool is_given = option_is_given(options, CSVM_WIDTH_ROUNDS);
    size_t bytes = trials->search->features * sizeof(double);

    double least = INFINITY;
    for (size_t round = 0; round <= (is_given ? options->width_rounds : MOST_ROUNDS) &&
                           (round == 0 || is_given || !is_late(trials));
         round++) {
        double loss = run_trial(trials, fit_pilot);
        if (round > 0 && !is_given && !(loss < least * (1 - ROUND_GAIN)))
            break;
        choice->rounds = round;
        choice->loss = loss_of(trials, &trials->outputs, 1, smaller(2, trials->columns));
        least = loss;
        for (struct trial_split *split = trials->splits; split < trials->splits + trials->count;
             split++) {
            memcpy(split->kept_widths, split->widening.widths, bytes);
            memcpy(split->kept_slopes, split->widening.slopes, bytes);
            widening_step(&split->widening);
        }
    }
    for (struct trial_split *split = trials->splits; split < trials->splits + trials->count;
         split++)
        memcpy(split->widening.widths, split->kept_widths, bytes);
}

/* The size of the kernel's measure between two typical rows. */
static double spread_for(const struct trials *trials, const struct kernel_traits *kernel)
{
    const struct widening *widening = &trials->splits->widening;
    if (!kernel->is_stationary)
        return widening->total_variance;
    if (kernel->measure == DOT_PRODUCT)
        return 2 * widening->total_variance;
    double sum = 0;
    for (size_t j = 0; kernel->measure == MANHATTAN_DISTANCE && j < widening->rows.width_count; j++)
        sum += widening->widths[j] * sqrt(widening->variances[j]);
    return sum > 0 ? sum : sqrt(2 * widening->total_variance);
}

static void fit_part(void *job, size_t item)
{
    struct trials *trials = job;
    struct trial_split *split = &trials->splits[item];
    struct kernel_formula formula = trials->search->options->formula;
    formula.kind = trials->part.kernel;
    formula.gamma = trials->part.gamma;
    split->is_solved =
        ridge_solve(&split->ridge, formula, trials->part.cost, TRIAL_ACCURACY, 0) &&
        ridge_predict(&split->ridge, trials->outputs + split->first * trials->columns);
}

static bool has_given_cost(const struct kernel_search *search)
{
    return search->is_for_squares && option_is_given(search->options, CSVM_COST);
}

/* With a small gamma only the product of gamma and C matters, so that is the second axis. */
static double loss_at(void *user, const double *point)
{
    struct trials *trials = user;
    const csvm_options *options = trials->search->options;
    if (isfinite(trials->least) && is_late(trials))
        return INFINITY;
    trials->part.gamma = option_is_given(options, CSVM_GAMMA)
                             ? options->formula.gamma
                             : tidy_number(exp2(point[SCALED_GAMMA]) / trials->spread);
    trials->part.cost = has_given_cost(trials->search)
                            ? options->cost
                            : tidy_number(exp2(point[SCALED_COST] - point[SCALED_GAMMA]));
    double loss = run_trial(trials, fit_part);
    if (loss < trials->least) {
        trials->least = loss;
        trials->best = trials->part;
        memcpy(trials->best_outputs, trials->outputs,
               trials->tested * trials->columns * sizeof(double));
    }
    return loss;
}

/* A kernel with a kink fits exactly at a moderate C, and more would only cost precision. */
static void descend(struct trials *trials, const struct kernel_traits *kernel,
                    struct descent *descent)
{
    bool has_kink = kernel->measure != DOT_PRODUCT;
    struct axis_walk cost = {SCALED_COST, 2, kernel->is_stationary ? -7 : -20, has_kink ? 8 : 14};
    bool walks_cost = !has_given_cost(trials->search);
    descent->point[SCALED_GAMMA] = -1;
    descent->point[SCALED_COST] = fmin(descent->point[SCALED_COST], cost.high);
    descent_start(descent);
    if (walks_cost)
        descent_walk(descent, cost);
    if (!kernel->has_gamma || option_is_given(trials->search->options, CSVM_GAMMA))
        return;
    cost.step = 1.5;
    if (descent_walk(descent, (struct axis_walk){SCALED_GAMMA, 1, has_kink ? -3 : -6, 7}) > 1 &&
        walks_cost)
        descent_walk(descent, cost);
}

/* Starts from the last kernel's C. Leaves trials->least infinite if no trial could be solved. */
static void tune_kernel(struct trials *trials, csvm_kernel kind, struct descent *descent)
{
    for (struct trial_split *split = trials->splits; split < trials->splits + trials->count;
         split++)
        ridge_open(trials->context, &split->ridge, kind, split->widening.rows, split->test,
                   trials->search->targets.targets);
    trials->part.kernel = kind;
    trials->spread = spread_for(trials, kernel_traits((int)kind));
    trials->least = INFINITY;
    if (context_ok(trials->context))
        descend(trials, kernel_traits((int)kind), descent);
    for (struct trial_split *split = trials->splits; split < trials->splits + trials->count;
         split++)
        ridge_close(&split->ridge);
}

struct tuned {
    csvm_blend_part part;
    double loss;
    double *outputs;
};

static int least_loss_first(const void *a, const void *b)
{
    const struct tuned *first = a;
    const struct tuned *second = b;
    int order = compare_doubles(&first->loss, &second->loss);
    return order != 0 ? order : (int)second->part.kernel - (int)first->part.kernel;
}

/* On few rows the best kernel is partly luck, so a blend wins unless it is clearly worse. */
static void choose_blend(const struct trials *trials, const struct tuned *tuned,
                         struct kernel_choice *choice)
{
    double part_cost = trials->search->part_cost - 0.25 / sqrt((double)trials->tested);
    double least = INFINITY;
    for (unsigned set = 1; set < 1U << choice->tried_count; set++) {
        double *outputs[CSVM_LARGEST_BLEND];
        csvm_blend_part parts[CSVM_LARGEST_BLEND];
        size_t count = 0;
        for (size_t i = 0; i < choice->tried_count; i++) {
            outputs[count] = tuned[i].outputs;
            parts[count] = tuned[i].part;
            count += set >> i & 1;
        }
        double score = loss_of(trials, outputs, count, trials->columns) *
                       (1 + part_cost * (double)(count - 1));
        if (score < least) {
            least = score;
            choice->part_count = count;

            memcpy(choice->parts, parts, count * sizeof *parts);
        }
    }
}

static void tune_kernels(struct trials *trials, struct kernel_choice *choice)
{
    const csvm_options *options = trials->search->options;
    bool is_given = option_is_given(options, CSVM_KERNEL);
    struct descent descent = {loss_at, trials, {[SCALED_COST] = 1}};
    struct tuned tuned[CSVM_LARGEST_BLEND];
    for (size_t i = 0; i < (is_given ? 1 : sizeof USUAL_KERNELS / sizeof *USUAL_KERNELS) &&
                       (i == 0 || !is_late(trials));
         i++) {
        trials->best_outputs = pool_take(trials->context, &trials->storage,
                                         trials->tested * trials->columns, sizeof(double));
        tune_kernel(trials, is_given ? options->formula.kind : USUAL_KERNELS[i], &descent);
        if (isfinite(trials->least))
            tuned[choice->tried_count++] =
                (struct tuned){trials->best, trials->least, trials->best_outputs};
    }
    qsort(tuned, choice->tried_count, sizeof *tuned, least_loss_first);
    for (size_t i = 0; i < choice->tried_count; i++)
        choice->tried[i] = tuned[i].part;
    choose_blend(trials, tuned, choice);
}

/* A feature's importance is its squared slope times its variance. */
static void keep_importances(const struct trials *trials, struct kernel_choice *choice)
{
    for (size_t j = 0; choice->importances && j < trials->search->features; j++) {
        choice->importances[j] = 0;
        for (const struct trial_split *split = trials->splits;
             split < trials->splits + trials->count; split++) {
            double width = split->kept_widths[j];

            choice->importances[j] +=
                split->kept_slopes[j] * width * width * split->widening.variances[j];
        }
    }
}

bool search_kernels(const struct kernel_search *search, struct kernel_choice *choice)
{
    csvm_context *context = search->context;
    struct trials trials = {search, context, .columns = search->targets.targets.columns,
                            .share_left = search->share};
    struct random random = random_seeded(search->options->seed);
    *choice = (struct kernel_choice){.loss = 1, .importances = choice->importances};
    for (size_t fold = 0; fold < search->folds->count && trials.count < MOST_SEARCH_SPLITS; fold++)
        add_split(&trials, fold, &random);
    trials.outputs =
        pool_take(context, &trials.storage, trials.tested * trials.columns, sizeof(double));
    if (context_ok(context) && trials.count > 0) {
        if (search->features > 0)
            choose_rounds(&trials, choice);
        keep_importances(&trials, choice);
        if (search->options->part_count == 0)
            tune_kernels(&trials, choice);
    }
    pool_free(&trials.storage);
    return context_advance(context, trials.share_left);
}
