#include "tune/rehearsal.h"

#include <math.h>

#include "base/line_search.h"
#include "base/parallel.h"
#include "learn/horizons.h"
#include "learn/pilot.h"
#include "model/moments.h"
#include "select/split.h"

enum {
    MOST_TRAINING_ROWS = 64000,
    MOST_TEST_ROWS = 16000,
    TRIAL_REGION = 1500,
    LARGEST_REGION = 8000,
    LIKELY_TRIALS = 10
};

/* Shares of the loss: a change that saves less than the first is noise, and regions are doubled, at
 * four times the cost, if halving them loses more than the second. */
static const double LEAST_GAIN = 0.002, REGION_GAIN = 0.02;

struct rehearsal {
    struct learner learner;
    csvm_options options; /* with the best part of any blend, and small regions */
    const struct kernel_choice *found;
    struct split split;
    double first_cost, loss, deadline, share, share_left;
};

/* The squared error of the moments, weighted so that it is the circular CRPS but for a factor. */
static bool score_moments(void *user, struct fitted *fitted)
{
    struct rehearsal *rehearsal = user;
    const struct training *training = rehearsal->learner.training;
    const double *values = fitted->held_out.values;
    rehearsal->loss = 0;
    for (size_t h = 0; h < fitted->model->horizon_count; h++) {
        for (size_t i = 0; i < fitted->test.count; i++, values += MOMENT_COUNT) {
            size_t row = fitted->test.rows[i];
            double truth = later_label(training->data, row, h);
            if (!isnan(truth))
                rehearsal->loss += fitting_weight(training, row) *
                                   moments_loss(values, ring_direction(&training->ring, truth));
        }
    }
    return true;
}

/* Infinite if time is up, or there is no solution. */
static double run_trial(struct rehearsal *rehearsal)
{
    struct learner learner = rehearsal->learner;
    csvm_context branch = {.root = context_root(learner.context)};
    double share = fmin(rehearsal->share / LIKELY_TRIALS, rehearsal->share_left);
    learner.context = &branch;
    rehearsal->loss = INFINITY;
    rehearsal->share_left -= share;
    if (context_advance(rehearsal->learner.context, share) && seconds_now() < rehearsal->deadline)
        fit_split(learner, rehearsal->split, 0,
                  &(struct split_plan){score_moments, rehearsal, .wants_values = true});
    if (branch.status != CSVM_BAD_INPUT)
        context_pass_on(rehearsal->learner.context, &branch);
    return rehearsal->loss;
}

static double loss_at_cost(void *user, const double *point)
{
    struct rehearsal *rehearsal = user;
    rehearsal->options.cost = tidy_number(rehearsal->first_cost * exp2(*point));
    return run_trial(rehearsal);
}

/* A lone kernel must also beat the others that were tuned. */
static void try_other_kernels(struct rehearsal *rehearsal, double *least, csvm_options *options)
{
    const struct kernel_choice *found = rehearsal->found;
    csvm_blend_part best = *found->parts;
    for (const csvm_blend_part *part = found->tried; part < found->tried + found->tried_count;
         part++) {
        options_take_part(&rehearsal->options, *part);
        if (part->kernel != found->parts->kernel &&
            run_trial(rehearsal) < *least * (1 - LEAST_GAIN)) {
            *least = rehearsal->loss;
            best = *part;
        }
    }
    options_take_part(&rehearsal->options, best);
    options_take_part(options, best);
}

/* Halves the rounds for as long as that helps. */
static void cut_rounds(struct rehearsal *rehearsal, double *least)
{
    size_t *rounds = &rehearsal->options.width_rounds;
    for (size_t best = *rounds; best > 0; best = *rounds) {
        *rounds = best / 2;
        if (!(run_trial(rehearsal) < *least * (1 - LEAST_GAIN))) {
            *rounds = best;
            return;
        }
        *least = rehearsal->loss;
    }
}

/* Every part of a blend has its C moved by the same factor. */
static void move_cost(struct rehearsal *rehearsal, double *least, csvm_options *options)
{
    struct descent descent = {loss_at_cost, rehearsal, .least = *least};
    rehearsal->first_cost = rehearsal->options.cost;
    descent_walk(&descent, (struct axis_walk){0, 1.5, -4.5, 4.5});
    double factor = descent.least < *least * (1 - LEAST_GAIN) ? exp2(*descent.point) : 1;
    *least = factor == 1 ? *least : descent.least;
    rehearsal->options.cost = tidy_number(rehearsal->first_cost * factor);
    options->cost = options->part_count > 0 ? options->cost : rehearsal->options.cost;
    for (size_t i = 0; i < options->part_count; i++)
        options->parts[i].cost = tidy_number(options->parts[i].cost * factor);
}

static void revise(struct rehearsal *rehearsal, const csvm_options *given, csvm_options *options)
{
    double least = run_trial(rehearsal);
    if (!isfinite(least))
        return;
    if (options->part_count == 0)
        try_other_kernels(rehearsal, &least, options);
    if (!option_is_given(given, CSVM_WIDTH_ROUNDS))
        cut_rounds(rehearsal, &least);
    options->width_rounds = rehearsal->options.width_rounds;
    if (!option_is_given(given, CSVM_COST) && given->part_count == 0)
        move_cost(rehearsal, &least, options);
    rehearsal->options.region_rows /= 2;
    if (given->region_rows == 0 && isfinite(run_trial(rehearsal)) &&
        rehearsal->loss > least * (1 + REGION_GAIN))
        options->region_rows = smaller(2 * options->region_rows, LARGEST_REGION);
}

bool rehearse(const struct learner *learner, const struct folds *folds,
              const struct kernel_choice *found, double deadline, csvm_options *options)
{
    csvm_context *context = learner->context;
    const csvm_options *given = learner->options;
    struct rehearsal rehearsal = {*learner,
                                  *options,
                                  found,
                                  .deadline = deadline,
                                  .share = learner->share,
                                  .share_left = learner->share};
    struct pool pool = {0};
    struct random random = random_seeded(options->seed);
    struct split whole = fold_split(context, folds, folds->count - 1, &pool);
    rehearsal.split =
        (struct split){sample_rows(context, &pool, whole.train, MOST_TRAINING_ROWS, &random),
                       sample_rows(context, &pool, whole.test, MOST_TEST_ROWS, &random)};
    rehearsal.learner.options = &rehearsal.options;
    rehearsal.learner.share = 0;
    rehearsal.options.region_rows = TRIAL_REGION;
    rehearsal.options.part_count = 0;
    if (options->part_count > 0)
        options_take_part(&rehearsal.options, *options->parts);
    bool is_settled = option_is_given(given, CSVM_WIDTH_ROUNDS) && given->region_rows > 0 &&
                      found->tried_count < 2 &&
                      (option_is_given(given, CSVM_COST) || given->part_count > 0);
    if (context_ok(context) && !is_settled && rehearsal.split.train.count > TRIAL_REGION)
        revise(&rehearsal, given, options);
    pool_free(&pool);
    return context_advance(context, rehearsal.share_left);
}
