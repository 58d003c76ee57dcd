#include <math.h>
#include <stdlib.h>

#include "solver/state.h"

/* Steps between checks that the objective is still falling. */
enum { FEWEST_STEPS_ALLOWED = 1000000, STEPS_ALLOWED_PER_VARIABLE = 100 };
/* With infinite bounds: three times LIBSVM's limit, as a block's steps each gain less than its. */
enum { MOST_STEPS_IF_UNBOUNDED = 30000000 };

/* Of the objective: a fall of less is no progress, and an error of more leaves it unknown. */
static const double LEAST_PROGRESS = 1e-13, MOST_OBJECTIVE_ERROR = 1e-3;

/* In tolerances: what a localised matrix may leave out of one update of f, about how much that
 * comes to in a run, and how much may gather before f is worked out afresh. */
static const double NEGLIGIBLE = 1e-3, LEFT_OUT_PER_RUN = 1e-2, MOST_LEFT_OUT = 0.1;
static const double USUAL_TOLERANCE = 1e-3; /* a run at a larger one is followed by a closer one */

struct solver *solver_open(csvm_context *context, struct matrix *matrix,
                           const struct problem *problem)
{
    struct solver *solver = allocate(context, 1, sizeof *solver);
    if (!solver)
        return NULL;
    size_t count = problem->point_count;
    *solver = (struct solver){.context = context,
                              .matrix = &solver->own_matrix,
                              .own_matrix = *matrix,
                              .problem = problem,
                              .local_fraction = 1};
    solver->order = matrix_localise(solver->matrix, problem->points, count, false);
    solver->has_wanted_order = solver->order || !matrix_can_localise(matrix, count);
    solver->block = (struct block){context, solver->matrix, problem, matrix_typical_size(matrix)};
    if (matrix_features(matrix)) /* for sweeps; seeding takes as long as a tiny problem does */
        solver->random = random_seeded(1);
    solver->all = (struct active_set){.dimensions = problem->dimensions,
                                      .point_count = count,
                                      .points = problem->points,
                                      .bounds = problem->bounds};
    struct pool *pool = &solver->all.storage;
    solver->set = pool_take(context, pool, 1, sizeof *solver->set);
    solver->violators = pool_take(context, pool, 1, sizeof *solver->violators);
    solver->changes.points = pool_take(context, pool, count, sizeof(uint32_t));
    for (size_t k = 0; k < problem->dimensions; k++)
        solver->changes.amounts[k] = pool_take(context, pool, count, sizeof(double));
    if (!active_set_reserve(context, &solver->all) || !context_ok(context)) {
        solver_close(solver);
        return NULL;
    }
    clear_beta(solver);
    return solver;
}

void solver_close(struct solver *solver)
{
    if (!solver)
        return;
    matrix_drop_locality(solver->matrix);
    block_free(&solver->block);
    active_set_free(&solver->all);
    free(solver);
}

const double *const *solver_f(const struct solver *solver)
{
    return (const double *const *)solver->all.f;
}

void solver_scale(struct solver *solver, double factor)
{
    struct active_set *all = &solver->all;
    const double *targets = solver->problem->targets;
    solver->beta_squared *= factor * factor;
    solver->measured_at *= factor * factor;
    solver->left_out *= factor;
    for (size_t k = 0; k < all->dimensions; k++) {
        for (size_t p = 0; p < all->point_count; p++) {
            all->f[k][p] = factor * all->f[k][p] + (targets ? (factor - 1) * targets[p] : 0);
            all->beta[k][p] *= factor;
        }
    }
}

static double objective_of(const struct solver *solver)
{
    const struct active_set *all = &solver->all;
    double objective = 0;
    for (size_t v = 0; v < all->variable_count; v++) {
        struct variable variable = all->variables[v];
        double gain = all->directions[variable.direction].gain;
        objective += variable.alpha * (gradient_of(all, variable) - gain) / 2;
    }
    for (size_t p = 0; solver->problem->targets && p < all->point_count; p++)
        objective -= all->beta[0][p] * solver->problem->targets[p] / 2;
    return objective;
}

/* What rounding in double does to the terms beta(p) . beta(p) K(p, p), which wild rows dominate. */
static double objective_error(const struct solver *solver)
{
    const struct active_set *all = &solver->all;
    double error = 0;
    for (size_t k = 0; solver->precision == DOUBLE && k < all->dimensions; k++)
        for (size_t p = 0; p < all->point_count; p++)
            if (all->beta[k][p] != 0)
                error += pow(all->beta[k][p], 2) * matrix_error_at(solver->matrix, all->points[p]);
    return error;
}

static bool has_step_limit(const struct solver *solver)
{
    bool is_bounded = true;
    for (size_t p = 0; p < solver->all.point_count; p++)
        is_bounded &= isfinite(solver->all.bounds[p]);
    return solver->stopping.most_steps > 0 ||
           (!is_bounded && solver->steps >= MOST_STEPS_IF_UNBOUNDED);
}

/* Lists all the variables, point by point in the localised matrix's order. */
static void list_in_order(struct solver *solver)
{
    const struct active_set *all = &solver->all;
    uint32_t *first_variable = solver->changes.points;
    for (size_t v = all->variable_count; v-- > 0;)
        first_variable[all->variables[v].point] = (uint32_t)v;
    for (size_t i = 0, count = 0; i < all->point_count; i++) {
        uint32_t point = solver->order[i];
        for (uint32_t v = first_variable[point];
             v < all->variable_count && all->variables[v].point == point; v++)
            solver->listed[count++] = v;
    }
}

static enum outcome solve_from_multipliers(struct solver *solver, struct active_set *all)
{
    return follow_multipliers(solver, all) ? decompose(solver, all, solver->stopping.tolerance)
                                           : FAILED;
}

static enum outcome solve_in_order(struct solver *solver)
{
    double tolerance = fmin(solver->stopping.tolerance, USUAL_TOLERANCE);
    if (solver->left_out > MOST_LEFT_OUT * tolerance)
        clear_beta(solver);
    solver->left_out += LEFT_OUT_PER_RUN * tolerance;
    solver->matrix->negligible = NEGLIGIBLE * tolerance;

    struct active_set ordered;
    enum outcome outcome = FAILED;
    list_in_order(solver);
    if (active_set_shrink(solver->context, &solver->all, solver->listed, solver->all.variable_count,
                          &ordered)) {
        outcome = solve_from_multipliers(solver, &ordered);
        active_set_merge(&solver->all, &ordered, &solver->changes);
    }
    active_set_free(&ordered);
    return outcome;
}

/* A localised matrix is less noisy, and the noise that is in f already must not be forgotten. */
static void try_order(struct solver *solver)
{
    bool is_noisy = noise_in_f(solver) > MOST_LEFT_OUT * solver->stopping.tolerance;
    solver->has_wanted_order = true;
    solver->order =
        matrix_localise(solver->matrix, solver->all.points, solver->all.point_count, true);
    if (solver->order)
        solver->set->count = 0;
    if (solver->order && is_noisy && solver->precision == SINGLE)
        clear_beta(solver);
}

/* Grants more steps for as long as they lower the objective. */
static enum outcome solve_all(struct solver *solver)
{
    solver->set->count = 0;
    for (double last = INFINITY;;) {
        enum outcome outcome =
            solver->order ? solve_in_order(solver) : solve_from_multipliers(solver, &solver->all);
        if (outcome == WANTS_ORDER) {
            try_order(solver);
            continue;
        }
        if (outcome != OUT_OF_STEPS || has_step_limit(solver))
            return outcome;
        double objective = objective_of(solver);
        if (!(last - objective > LEAST_PROGRESS * fabs(objective) + objective_error(solver)))
            return solver->precision == SINGLE ? TOO_COARSE : STALLED;
        last = objective;
        solver->most_steps = solver->steps + solver->steps / 2;
    }
}

static void summarise(const struct solver *solver, enum outcome outcome, struct solution *solution)
{
    *solution = (struct solution){
        .objective = objective_of(solver), .steps = solver->steps, .work = solver->work};
    double allowed = MOST_OBJECTIVE_ERROR * fabs(solution->objective) + solver->stopping.tolerance;
    if (outcome == OUT_OF_STEPS)
        solution->ending = STEP_LIMIT;
    else if (outcome == STALLED || objective_error(solver) > allowed)
        solution->ending = PRECISION_LIMIT;
    for (size_t group = 0; group < solver->problem->groups; group++)
        solution->rho[group] = equality_multiplier(&solver->all, solver->violators, group);
}

static bool switch_to_double(struct solver *solver)
{
    solver->precision = DOUBLE;
    clear_beta(solver);
    return matrix_prepare(solver->matrix, DOUBLE);
}

/* Points in k-d order are left alone, since a pass that skipped nothing would cost more than the
 * fit. */
bool solver_polish_objective(struct solver *solver, double share, struct solution *solution)
{
    double error = noise_in_f(solver) * sqrt(fmax(solver->beta_squared, 0)) / 2;
    if (solver->precision == DOUBLE || solver->order || error <= share * fabs(solution->objective))
        return true;
    if (!switch_to_double(solver) || !follow_multipliers(solver, &solver->all))
        return false;
    solution->objective = objective_of(solver);
    return true;
}

/* In single precision for as long as that is good enough, and then in double. */
static enum outcome solve_precisely(struct solver *solver)
{
    enum outcome outcome = TOO_COARSE;
    if (solver->precision == SINGLE && isfinite(matrix_error(solver->matrix, SINGLE)))
        outcome = solve_all(solver);
    if (outcome == TOO_COARSE && (solver->precision == DOUBLE || switch_to_double(solver)) &&
        !matrix_overflows(solver->matrix))
        outcome = solve_all(solver);
    if (outcome == TOO_COARSE)
        context_record(
            solver->context, CSVM_BAD_INPUT,
            "the kernel overflows, or a label does: scale the data, or lower -g, -d or -c");
    return outcome;
}

bool solver_run(struct solver *solver, struct multipliers *multipliers, struct stopping stopping,
                struct solution *solution)
{
    assign_bins(solver->problem, multipliers);
    solver->all.variables = multipliers->variables;
    solver->all.variable_count = multipliers->count;
    solver->all.directions = multipliers->directions;
    solver->stopping = stopping;
    size_t usual_steps =
        larger(FEWEST_STEPS_ALLOWED, STEPS_ALLOWED_PER_VARIABLE * multipliers->count);
    solver->most_steps = solver->steps + (stopping.most_steps ? stopping.most_steps : usual_steps);
    solver->first_violation = solver->done = 0;
    solver->sweep_rate = solver->block_rate = INFINITY;

    struct pool scratch = {0};
    solver->listed = pool_take(solver->context, &scratch, multipliers->count, sizeof(uint32_t));
    solver->marks = pool_take_zeroed(solver->context, &scratch, multipliers->count, 1);
    enum outcome outcome = solver->listed && solver->marks ? solve_precisely(solver) : FAILED;
    pool_free(&scratch);
    if (outcome == FAILED || outcome == TOO_COARSE)
        return false;
    summarise(solver, outcome, solution);
    return report_progress(solver, 0);
}
