#include "tune/choice.h"

#include <math.h>
#include <string.h>

#include "learn/horizons.h"
#include "learn/least_squares.h"
#include "learn/pilot.h"
#include "select/fold_rules.h"
#include "tune/rehearsal.h"
#include "tune/solver_search.h"

/* Regions of this size are usually as accurate as one system; the rehearsal may double them. */
enum { MOST_EXACT_ROWS = 5500, LARGEST_REGION = 4500 };
enum { FEWEST_REHEARSED_ROWS = 16000 };

/* Each part of a blend is one more fit of all the rows, so the more rows, the more it must gain. */
static double part_cost(const csvm_data *data, size_t rows)
{
    return rows > MOST_EXACT_ROWS ? (double)(rows * larger(data->later_count, 1)) / 1e7 : 0;
}

/* For rows that are too few, or too much alike, to search on. */
static void fall_back(const csvm_options *options, size_t features, struct kernel_choice *found)
{
    found->part_count = found->tried_count = 1;
    found->parts[0] = found->tried[0] = (csvm_blend_part){
        option_is_given(options, CSVM_KERNEL) ? options->formula.kind : CSVM_EXPONENTIAL,
        option_is_given(options, CSVM_GAMMA) ? options->formula.gamma
                                             : tidy_number(1 / sqrt((double)larger(features, 1))),
        options->cost};
}

static void take_blend(const struct kernel_choice *found, size_t rows, csvm_options *options)
{
    if (options->part_count == 0 && found->part_count > 1) {
        options->part_count = found->part_count;
        memcpy(options->parts, found->parts, sizeof options->parts);
    } else if (options->part_count == 0) {
        options_take_part(options, *found->parts);
    }
    if (options->region_rows == 0 && rows > MOST_EXACT_ROWS)
        options->region_rows = smaller(usual_region_rows(rows), LARGEST_REGION);
}

static bool search_pilot(const struct learner *learner, struct row_list rows,
                         const struct folds *folds, struct choosing choosing,
                         struct kernel_choice *found)
{
    const csvm_options *options = learner->options;
    const csvm_data *data = learner->training->data;
    struct pool pool = {0};
    bool is_for_squares = trainer_of(options->type) == ONE_LINEAR_SYSTEM;
    struct kernel_search search = {learner->context,
                                   options,
                                   data_view(data),
                                   .features = choosing.features,
                                   folds,
                                   is_for_squares,
                                   part_cost(data, rows.count),
                                   choosing.deadline,
                                   learner->share};
    if (rows_are_transformed(learner))
        search.rows.transform =
            transform_fit(learner->context, &pool, data, rows.rows, rows.count, options->scale);
    bool ok = context_ok(learner->context) &&
              pilot_targets(learner, rows, &pool, &search.targets) &&
              search_kernels(&search, found);
    pool_free(&pool);
    return ok;
}

bool choose_options(const struct learner *learner, struct row_list rows, struct choosing choosing,
                    struct choice *choice)
{
    csvm_options *options = &choice->options;
    struct kernel_choice found = {.importances = choice->importances};
    struct learner rest = *learner;
    struct pool pool = {0};
    struct folds folds;
    *options = *learner->options;
    rest.share /= 2;
    if (validation_folds(learner, rows, MOST_SEARCH_SPLITS, &pool, &folds) &&
        search_pilot(&rest, rows, &folds, choosing, &found)) {
        if (found.tried_count == 0)
            fall_back(options, choosing.features, &found);
        choice->loss = found.loss;
        if (!option_is_given(options, CSVM_WIDTH_ROUNDS))
            options->width_rounds = found.rounds;
        if (trainer_of(options->type) == ONE_LINEAR_SYSTEM) {
            take_blend(&found, rows.count, options);
            if (rows.count >= FEWEST_REHEARSED_ROWS &&
                !traits_of_kernel(&options->formula)->is_precomputed)
                rehearse(&rest, &folds, &found, choosing.deadline, options);
            else
                context_advance(rest.context, rest.share);
        } else {
            options->formula.kind = found.tried->kernel;
            search_solver_options(&rest, rows, &folds, &found, choosing.deadline, options);
        }
    }
    pool_free(&pool);
    return context_ok(learner->context);
}
