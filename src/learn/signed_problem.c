#include "learn/signed_problem.h"

#include <math.h>

enum { MARGIN_ROUNDS = 4, FEWEST_MARGIN_STEPS = 200000 };
static const double CLEAR_MARGIN = 10; /* in tolerances */

enum side { POSITIVE, NEGATIVE, SIDES };

/* The problem as the solver takes it. */
struct posed {
    struct problem problem;
    struct multipliers multipliers;
    struct direction sides[SIDES];
    double room[SIDES]; /* the sum of each side's bounds */
    double tolerance;   /* that nu-SVC has reached */
};

static bool is_nu_svc(const csvm_options *options)
{
    return type_has(options->type, CSVM_USES_NU | CSVM_HAS_CLASSES);
}

static bool is_nu_svr(const csvm_options *options)
{
    return type_has(options->type, CSVM_USES_NU | CSVM_IS_REGRESSION);
}

static bool is_one_class(const csvm_options *options)
{
    return !type_has(options->type, CSVM_HAS_CLASSES) &&
           !type_has(options->type, CSVM_IS_REGRESSION);
}

bool signed_problem_open(const struct fit *fit, size_t most, struct signed_problem *problem)
{
    csvm_context *context = fit->context;
    *problem = (struct signed_problem){0};
    problem->points = pool_take(context, &problem->storage, most, sizeof(uint32_t));
    problem->bounds = pool_take(context, &problem->storage, most, sizeof(double));
    problem->targets = pool_take(context, &problem->storage, most, sizeof(double));
    problem->cells = pool_take(context, &problem->storage, most, sizeof(size_t));
    return context_ok(context);
}

void signed_problem_add(const struct fit *fit, size_t position, double target, size_t column,
                        struct signed_problem *problem)
{
    double bound = fit_bound(fit, fit->points[position], fit->path.costs[0]);
    if (bound == 0)
        return;
    size_t i = problem->count++;
    problem->points[i] = fit->points[position];
    problem->bounds[i] = bound;
    problem->targets[i] = target;
    problem->cells[i] = column * fit->count + position;
}

static void add_variable(struct posed *posed, size_t point, enum side side)
{
    struct multipliers *multipliers = &posed->multipliers;
    multipliers->variables[multipliers->count++] = (struct variable){(uint32_t)point, side, 0};
    posed->room[side] += posed->problem.bounds[point];
}

/* A feasible start for the nu types: the first variables of each side at their bounds. */
static void fill_sides(struct posed *posed, double total)
{
    double left[SIDES] = {total, total};
    for (size_t v = 0; v < posed->multipliers.count; v++) {
        struct variable *variable = &posed->multipliers.variables[v];
        variable->alpha = fmin(left[variable->direction], posed->problem.bounds[variable->point]);
        left[variable->direction] -= variable->alpha;
    }
}

static void start(const csvm_options *options, struct posed *posed)
{
    double positive = posed->room[POSITIVE];
    double negative = posed->room[NEGATIVE];
    if (is_one_class(options))
        fill_sides(posed, options->nu * positive);
    if (is_nu_svr(options))
        fill_sides(posed, options->nu * positive / 2);
    if (is_nu_svc(options)) /* a nu that suits the whole data may not suit a fold */
        fill_sides(posed, fmin(options->nu * (positive + negative) / 2, fmin(positive, negative)));
}

static double gain_of(const csvm_options *options)
{
    if (type_has(options->type, CSVM_USES_NU))
        return 0;
    return type_has(options->type, CSVM_USES_EPSILON) ? -options->epsilon : 1;
}

static bool pose(const struct fit *fit, struct signed_problem *problem, struct posed *posed)
{
    const csvm_options *options = fit->options;
    bool is_regression = type_has(options->type, CSVM_USES_EPSILON) || is_nu_svr(options);
    bool sides_apart = is_nu_svc(options) || is_nu_svr(options);
    *posed = (struct posed){
        .problem = {.dimensions = 1,
                    .groups = sides_apart ? 2 : 1,
                    .point_count = problem->count,
                    .points = problem->points,
                    .bounds = problem->bounds,
                    .targets = is_regression ? problem->targets : NULL},
        .multipliers = {.direction_count = SIDES, .directions = posed->sides},
        .sides = {[POSITIVE] = {.x = 1, .gain = gain_of(options)},
                  [NEGATIVE] = {.x = -1, .gain = gain_of(options), .group = sides_apart}}};
    posed->multipliers.variables =
        pool_take(fit->context, &problem->storage, problem->count * (is_regression ? 2 : 1),
                  sizeof(struct variable));
    if (!posed->multipliers.variables)
        return false;
    for (size_t i = 0; i < problem->count; i++) {
        if (is_regression || problem->targets[i] > 0)
            add_variable(posed, i, POSITIVE);
        if (is_regression || problem->targets[i] < 0)
            add_variable(posed, i, NEGATIVE);
    }
    start(options, posed);
    return true;
}

static void keep_coefficients(const struct signed_problem *problem, const struct posed *posed,
                              double scale, bool shows_nu, double *coefficients,
                              struct report *report)
{
    for (size_t v = 0; v < posed->multipliers.count; v++) {
        struct variable variable = posed->multipliers.variables[v];
        coefficients[problem->cells[variable.point]] +=
            posed->sides[variable.direction].x * variable.alpha;
    }
    double used = 0;
    bool one_bound = true;
    for (size_t i = 0; i < problem->count; i++) {
        double size = fabs(coefficients[problem->cells[i]]);
        report->support += size > 0;
        report->bounded += size >= problem->bounds[i];
        used += size / problem->bounds[i];
        one_bound &= problem->bounds[i] == problem->bounds[0];
        coefficients[problem->cells[i]] *= scale;
    }
    if (one_bound && shows_nu)
        report->implied = (struct implied){"nu", used / (double)problem->count};
}

static double margin_of(const struct solution *solution)
{
    return (solution->rho[0] - solution->rho[1]) / 2;
}

/* nu-SVC divides by its margin, so a margin near the tolerance would leave only noise. Then we go
 * on to smaller tolerances, but within a budget, since classes that overlap may have no margin at
 * all. */
static bool resolve_margin(struct solver *solver, struct posed *posed, struct stopping stopping,
                           struct solution *solution)
{
    enum ending ending = solution->ending;
    stopping.share = 0;
    stopping.most_steps = larger(FEWEST_MARGIN_STEPS, 2 * solution->steps);
    posed->tolerance = stopping.tolerance;
    for (int round = 0; round < MARGIN_ROUNDS && solution->ending == CONVERGED &&
                        margin_of(solution) < CLEAR_MARGIN * posed->tolerance;
         round++) {
        stopping.tolerance /= CLEAR_MARGIN * CLEAR_MARGIN;
        if (!solver_run(solver, &posed->multipliers, stopping, solution))
            return false;
        posed->tolerance = solution->ending == CONVERGED ? stopping.tolerance : posed->tolerance;
    }
    solution->ending = ending;
    return true;
}

/* With two groups, their multipliers give rho and a margin (nu-SVC) or a tube (nu-SVR). */
static struct report keep_solution(const struct fit *fit, const struct signed_problem *problem,
                                   const struct posed *posed, const struct solution *solution,
                                   double *coefficients)
{
    csvm_type type = fit->options->type;
    struct report report = {
        .steps = solution->steps, .objective = solution->objective, .rho = solution->rho[0]};
    double margin = margin_of(solution);
    double scale = 1;
    if (posed->problem.groups == 2)
        report.rho = (solution->rho[0] + solution->rho[1]) / 2;
    if (is_nu_svr(fit->options))
        report.implied = (struct implied){"epsilon", -margin};
    if (is_nu_svc(fit->options)) {
        report.is_marginless = margin <= posed->tolerance;
        scale = 1 / (margin > 0 ? margin : posed->tolerance);
        report.implied = (struct implied){"C", scale};
        report.rho *= scale;
        report.objective *= scale * scale;
    }
    keep_coefficients(problem, posed, scale, !type_has(type, CSVM_USES_NU), coefficients, &report);
    report.ending = solution->ending;
    return report;
}

/* One class's decision values are at most the sum of its multipliers, nu times the rows. If that is
 * below 1, the tolerance is taken as a fraction of it, or it would swamp them. */
static struct stopping stopping_for(const struct fit *fit, const struct posed *posed, double share)
{
    struct stopping stopping = fit_stopping(fit, share);
    if (is_one_class(fit->options))
        stopping.tolerance *= fmin(fit->options->nu * posed->room[POSITIVE], 1);
    return stopping;
}

static void follow_path(struct fit *fit, struct signed_problem *problem, struct posed *posed,
                        size_t output, double share)
{
    struct solver *solver = solver_open(fit->context, &fit->matrix, &posed->problem);
    for (size_t i = 0; solver && i < fit->path.count; i++) {
        struct path_step *step = &fit->steps[i];
        struct solution solution;
        if (i > 0)
            fit_warm_start(fit, i, &posed->problem, problem->bounds, 1, &posed->multipliers,
                           solver);
        if (!solver_run(solver, &posed->multipliers, stopping_for(fit, posed, share), &solution))
            break;
        if (is_nu_svc(fit->options) &&
            !resolve_margin(solver, posed, fit_stopping(fit, share), &solution))
            break;
        step->reports[output] = keep_solution(fit, problem, posed, &solution, step->coefficients);
        step->rho[output] = step->reports[output].rho;
    }
    solver_close(solver);
}

bool signed_problem_solve(struct fit *fit, struct signed_problem *problem, size_t output,
                          double share)
{
    struct posed posed;
    if (!pose(fit, problem, &posed))
        return false;
    bool has_positive = posed.room[POSITIVE] > 0;
    bool has_negative = posed.room[NEGATIVE] > 0;
    /* Rows all on one side give the constant +1 or -1, and no rows at all give 0. */
    for (struct path_step *step = fit->steps; step < fit->steps + fit->path.count; step++) {
        step->rho[output] = (int)has_negative - (int)has_positive;
        step->reports[output] = (struct report){.rho = step->rho[output]};
    }
    if (has_positive && (has_negative || is_one_class(fit->options)))
        follow_path(fit, problem, &posed, output, share);
    return context_ok(fit->context);
}
