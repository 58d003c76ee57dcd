#include "learn/least_squares.h"

#include <math.h>
#include <string.h>

#include "base/parallel.h"
#include "kernel/precomputed.h"
#include "learn/horizons.h"
#include "learn/pilot.h"
#include "model/moments.h"
#include "squares/regions.h"

enum { MOST_EXACT_ROWS = 15000, LARGEST_REGION = 6000, SMALLEST_REGION = 1500 };

static const double REGION_WORK = 1.5e12;          /* rows times the square of a region's rows */
static const double ACCURACY_PER_TOLERANCE = 0.01; /* of the system's residuals */

struct squares_fit {
    const struct learner *learner;
    csvm_model *model;
    struct row_list list;
    struct view rows; /* the listed ones, as the kernel sees them */
    struct targets targets;
    struct regions regions;
    double cost, share;
};

size_t usual_region_rows(size_t rows)
{
    size_t size = (size_t)(sqrt(REGION_WORK / (double)rows) / 100) * 100;
    return larger(smaller(size, LARGEST_REGION), SMALLEST_REGION);
}

static size_t region_rows(const csvm_options *options, size_t rows)
{
    if (traits_of_kernel(&options->formula)->is_precomputed)
        return rows;
    if (options->region_rows > 0)
        return options->region_rows;
    return rows <= MOST_EXACT_ROWS ? rows : usual_region_rows(rows);
}

/* A horizon that lacks its label takes the nearest one's, so that all share one system. With no
 * present label the turn is unknown, and its moments stay 0, as for a uniform distribution. */
static void row_targets(const struct training *training, size_t row, size_t columns, double *to)
{
    const csvm_data *data = training->data;
    const csvm_ring *ring = &training->ring;
    for (size_t h = 0; 2 * MOMENT_COUNT * h < columns; h++, to += 2 * MOMENT_COUNT) {
        double direction = ring_direction(ring, nearest_label(data, row, h));
        moments_of_direction(direction, to);
        if (data->later_labels && ring_place(ring, data->present[row]) >= 0)
            moments_of_direction(direction - ring_direction(ring, data->present[row]),
                                 to + MOMENT_COUNT);
    }
}

static bool set_targets(struct squares_fit *fit, struct pool *pool)
{
    const struct training *training = fit->learner->training;
    size_t columns = fit->model->members->outputs;
    size_t stored = fit->rows.which ? training->data->count : fit->rows.count;
    double *values =
        pool_take_zeroed(fit->learner->context, pool, stored * columns, sizeof *values);
    double *weights = pool_take(fit->learner->context, pool, stored, sizeof *weights);
    for (size_t i = 0; values && weights && i < fit->rows.count; i++) {
        size_t at = view_stored_row(&fit->rows, i);
        row_targets(training, fit->list.rows[i], columns, values + at * columns);
        weights[at] = fitting_weight(training, fit->list.rows[i]);
    }
    fit->targets = (struct targets){values, columns, weights};
    return values && weights;
}

/* Every row is a centre, so the model takes its copy first, and the fit reads that. */
static bool set_rows(struct squares_fit *fit)
{
    const struct learner *learner = fit->learner;
    csvm_model *model = fit->model;
    fit->rows = space_rows(learner->space, learner->training, fit->list);
    if (traits_of_kernel(&learner->options->formula)->is_precomputed)
        return true;
    if (!view_own(learner->context, &model->storage, &fit->rows))
        return false;
    model->shared_centres = fit->rows;
    return true;
}

static bool add_members(struct squares_fit *fit)
{
    csvm_context *context = fit->learner->context;
    const csvm_options *options = fit->learner->options;
    csvm_model *model = fit->model;
    size_t parts = larger(options->part_count, 1);
    size_t size = fit->regions.size;
    model->partition = fit->regions.partition;
    for (size_t m = 0; m < parts * model->partition.regions; m++) {
        struct member *member = m == 0 ? model->members : model_add_member(context, model);
        if (!member || !member_reserve(context, &model->storage, member, size))
            return false;
        member->formula = options->formula;
        if (options->part_count > 0) {
            member->formula.kind = options->parts[m % parts].kernel;
            member->formula.gamma = options->parts[m % parts].gamma;
        }
        member->centres = model->partition.regions > 1
                              ? view_select(fit->rows, fit->regions.rows + m / parts * size, size)
                              : fit->rows;
    }
    model->members->rows = pool_take(context, &model->storage, size, sizeof(uint32_t));
    for (size_t i = 0; model->members->rows && i < size; i++)
        model->members->rows[i] = fit->list.rows[fit->regions.rows[i]];
    return context_ok(context);
}

/* Many members make a long file, so their coefficients keep only the decimals that the accuracy
 * needs. That is known where no kernel value is above 1. */
static double decimal_units(const struct squares_fit *fit, const struct member *member,
                            double accuracy)
{
    double units = pow(10, ceil(log10(sqrt((double)member->centres.count) / accuracy)));
    return fit->model->member_count > 1 && traits_of_kernel(&member->formula)->is_stationary &&
                   units < 1e15
               ? units
               : 0;
}

static void keep_solution(const struct ridge *ridge, double units, struct member *member)
{
    for (size_t k = 0; k < member->columns; k++) {
        member->rho[k] = -ridge->means[k];
        for (size_t i = 0; i < member->centres.count; i++) {
            double coefficient = ridge->coefficients[i * member->columns + k];
            member->coefficients[k][i] =
                units > 0 ? rint(coefficient * units) / units + 0.0 : coefficient;
        }
    }
}

static void solve_member(void *job, size_t m)
{
    const struct squares_fit *fit = job;
    csvm_context *context = fit->learner->context;
    const csvm_options *options = fit->learner->options;
    struct member *member = &fit->model->members[m];
    double cost =
        options->part_count > 0 ? options->parts[m % options->part_count].cost : fit->cost;
    double accuracy = ACCURACY_PER_TOLERANCE * options->tolerance;
    struct ridge ridge;
    if (ridge_open(context, &ridge, member->formula.kind, member->centres, (struct view){0},
                   fit->targets) &&
        ridge_solve(&ridge, member->formula, cost, accuracy,
                    fit->share / (double)fit->model->member_count) &&
        are_finite(ridge.coefficients, member->centres.count * member->columns))
        keep_solution(&ridge, decimal_units(fit, member, accuracy), member);
    else
        context_record_about(
            context, CSVM_BAD_INPUT, CSVM_OVERFLOW, NULL,
            "least squares has no solution at this {c}, since the kernel overflows or is not "
            "positive definite; lower {c}, scale the data, or take another kernel");
    ridge_close(&ridge);
}

static bool cut_regions(struct squares_fit *fit, struct view rows)
{
    size_t size = region_rows(fit->learner->options, rows.count);
    return regions_cut(fit->learner->context, &fit->model->storage, rows, size, &fit->regions);
}

static bool fit_model(struct squares_fit *fit, struct pool *pool)
{
    const struct learner *learner = fit->learner;
    csvm_context *context = learner->context;
    const csvm_data *data = learner->training->data;
    csvm_model *model = fit->model;
    if ((data->later_labels && !model_fit_turns(context, model, data->later_count)) ||
        !set_rows(fit) || !set_targets(fit, pool) ||
        !cut_regions(fit, space_rows(learner->space, learner->training, fit->list)) ||
        !add_members(fit))
        return false;
    double nanoseconds = (double)model->member_count * pow((double)fit->regions.size, 3) / 300;
    if (!parallel_for(context, model->member_count, nanoseconds, solve_member, fit))
        return false;
    if (learner->log)
        text_format(learner->log, "least squares: %zu system(s) of %zu rows\nTotal nSV = %zu\n",
                    model->member_count, fit->regions.size, fit->list.count);
    return (model->shared_centres.count > 0 ||
            keep_serials(context, &model->storage, &model->members->centres)) &&
           model_share_members(context, model);
}

bool train_least_squares(const struct learner *learner, struct row_list rows, struct c_path path,
                         model_receiver *receive, void *user)
{
    bool ok = true;
    for (size_t step = 0; ok && step < path.count; step++) {
        struct squares_fit fit = {
            learner, learner_new_model(learner, NULL, learner->training->class_count), rows,
            .cost = path.costs[step], .share = learner->share / (double)path.count};
        struct pool pool = {0};
        ok = fit.model && fit_model(&fit, &pool);
        pool_free(&pool);
        if (ok)
            ok = receive(user, step, fit.model);
        else
            model_free(fit.model);
    }
    return ok;
}
