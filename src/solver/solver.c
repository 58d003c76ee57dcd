#include <math.h>
#include <stdlib.h>

#include "solver/state.h"

/* Three times LIBSVM's limit on iterations, as a block's steps each gain less than its do. */
enum { FEWEST_STEPS_ALLOWED = 30000000, STEPS_ALLOWED_PER_VARIABLE = 300 };

struct solver *solver_open(csvm_context *context, struct matrix *matrix,
                           const struct problem *problem)
{
    struct solver *solver = allocate(context, 1, sizeof *solver);
    if (!solver)
        return NULL;
    size_t count = problem->point_count;
    *solver = (struct solver){.context = context, .matrix = matrix, .problem = problem};
    if (matrix_linear_points(matrix)) /* for sweeps; seeding takes as long as a tiny problem does */
        solver->random = random_seeded(1);
    solver->top = (struct level){.dimensions = problem->dimensions,
                                 .point_count = count,
                                 .points = problem->points,
                                 .bounds = problem->bounds};
    struct pool *pool = &solver->top.storage;
    solver->set = pool_take(context, pool, 1, sizeof *solver->set);
    solver->survey = pool_take(context, pool, 1, sizeof *solver->survey);
    solver->changes.points = pool_take(context, pool, count, sizeof(uint32_t));
    for (size_t k = 0; k < problem->dimensions; k++)
        solver->changes.amounts[k] = pool_take(context, pool, count, sizeof(double));
    if (!level_reserve(context, &solver->top) || !context_ok(context)) {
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
    block_free(&solver->block);
    level_free(&solver->top);
    free(solver);
}

void solver_scale(struct solver *solver, double factor)
{
    struct level *top = &solver->top;
    const double *targets = solver->problem->targets;
    solver->beta_squared *= factor * factor;
    for (size_t k = 0; k < top->dimensions; k++) {
        for (size_t p = 0; p < top->point_count; p++) {
            top->f[k][p] = factor * top->f[k][p] + (targets ? (factor - 1) * targets[p] : 0);
            top->beta[k][p] *= factor;
        }
    }
}

static enum outcome solve_top(struct solver *solver)
{
    solver->set->count = 0;
    if (!follow_multipliers(solver))
        return FAILED;
    return solve_level(solver, &solver->top, solver->stopping.tolerance);
}

static void summarise(const struct solver *solver, struct solution *solution)
{
    const struct level *top = &solver->top;
    *solution = (struct solution){.converged = solver->survey->gap < solver->stopping.tolerance,
                                  .steps = solver->steps};
    for (size_t v = 0; v < top->variable_count; v++) {
        struct variable variable = top->variables[v];
        double gain = top->directions[variable.direction].gain;
        solution->objective -= variable.alpha * (gain + level_slope(top, variable)) / 2;
    }
    for (size_t p = 0; solver->problem->targets && p < top->point_count; p++)
        solution->objective -= top->beta[0][p] * solver->problem->targets[p] / 2;
    for (size_t group = 0; group < solver->problem->groups; group++)
        solution->rho[group] = level_rho(top, solver->survey, group);
}

static bool switch_to_double(struct solver *solver)
{
    solver->precision = DOUBLE;
    clear_beta(solver);
    return matrix_prepare(solver->matrix, DOUBLE);
}

/* In single precision for as long as that is good enough, and then in double. */
static bool solve_precisely(struct solver *solver)
{
    enum outcome outcome = TOO_COARSE;
    if (solver->precision == SINGLE && isfinite(matrix_error(solver->matrix, SINGLE)))
        outcome = solve_top(solver);
    if (outcome == TOO_COARSE && (solver->precision == DOUBLE || switch_to_double(solver)) &&
        !matrix_overflows(solver->matrix))
        outcome = solve_top(solver);
    if (outcome == TOO_COARSE)
        return fail(solver->context, CSVM_BAD_INPUT,
                    "the kernel overflows, or a label does: scale the data, or lower -g, -d or -c");
    return outcome != FAILED;
}

bool solver_run(struct solver *solver, struct multipliers *multipliers, struct stopping stopping,
                struct solution *solution)
{
    assign_headings(solver->problem, multipliers);
    solver->top.variables = multipliers->variables;
    solver->top.variable_count = multipliers->count;
    solver->top.directions = multipliers->directions;
    solver->stopping = stopping;
    size_t usual_steps =
        larger(FEWEST_STEPS_ALLOWED, STEPS_ALLOWED_PER_VARIABLE * multipliers->count);
    solver->most_steps = solver->steps + (stopping.most_steps ? stopping.most_steps : usual_steps);
    solver->first_gap = solver->done = 0;
    solver->sweep_rate = solver->block_rate = INFINITY;

    struct pool scratch = {0};
    solver->listed = pool_take(solver->context, &scratch, multipliers->count, sizeof(uint32_t));
    solver->marks = pool_take_zeroed(solver->context, &scratch, multipliers->count, 1);
    bool ok = solver->listed && solver->marks && solve_precisely(solver);
    pool_free(&scratch);
    if (ok)
        summarise(solver, solution);
    return ok && report_progress(solver, 0);
}
