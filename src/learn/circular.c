/* The circular SVM: equation (8), with a variable for each point and line, or equation (5), with
 * the two lines next to the point's class. With many lines, it is solved in stages, on ever finer
 * aggregates of them. */
#include <math.h>
#include <stdlib.h>

#include "learn/aggregation.h"
#include "learn/fit.h"
#include "model/codes.h"

enum { FIRST_RUNS = 4, REFINEMENT = 3, RUNS_IF_HARD = 16 };

/* For each line of a run. Solving a stage more closely does not shorten the next. */
static const double STAGE_TOLERANCE = 0.6;
/* While runs hide a violation, the variables are solved only to this fraction of it. */
static const double HIDDEN_FRACTION = 0.3;

/* Of the objective. Fine rings have large coefficients, which magnify the kernel's rounding. */
static const double LOGGED_ERROR = 1e-6;

struct circular {
    const struct fit *fit;
    int size;     /* of the ring */
    size_t lines; /* that constrain each class */
    size_t count; /* points that take part */
    uint32_t *points, *positions, *places;
    double *bounds;
    double copies; /* of each constraint of equation (8) that one variable stands for */
    struct aggregation aggregation;
};

static bool is_adjacent(const struct fit *fit)
{
    return trainer_of(fit->options->type) == ADJACENT_LINES;
}

static struct plane_point scaled(struct plane_point point, double factor)
{
    return (struct plane_point){point.x * factor, point.y * factor};
}

struct line {
    struct plane_point direction;
    double turn; /* from the class's centre: the sine of an angle within a quarter turn */
};

static int by_turn(const void *a, const void *b)
{
    double first = ((const struct line *)a)->turn;
    double second = ((const struct line *)b)->turn;
    return (first > second) - (first < second);
}

/* The directions of one class's variables, with neighbours next to each other. */
static void list_lines(const struct circular *circular, int place, struct line *lines)
{
    int size = circular->size;
    if (is_adjacent(circular->fit)) {
        lines[0].direction = line_normal(size, place);
        lines[1].direction = scaled(line_normal(size, place + 1), -1);
        return;
    }
    struct plane_point across = line_normal(2 * size, 2 * place + 1);
    size_t count = 0;
    for (int column = 0; column < code_columns(size); column++) {
        struct plane_point u = scaled(column_normal(size, column), code(size, place, column));
        if (code(size, place, column) != 0)
            lines[count++] = (struct line){u, u.x * across.x + u.y * across.y};
    }
    qsort(lines, count, sizeof *lines, by_turn);
}

static const struct direction *list_normals(const struct circular *circular, struct pool *pool)
{
    struct line lines[CSVM_LARGEST_RING] = {0};
    struct direction *normals = pool_take(
        circular->fit->context, pool, (size_t)circular->size * circular->lines, sizeof *normals);
    struct direction *next = normals;
    for (int place = 0; normals && place < circular->size; place++) {
        list_lines(circular, place, lines);
        for (size_t i = 0; i < circular->lines; i++)
            *next++ = (struct direction){lines[i].direction.x, lines[i].direction.y, .gain = 1};
    }
    return normals;
}

/* Where the problem is ill-conditioned, f swings far between one refining and the next. */
static size_t runs_for(const struct solution *last)
{
    return last->work.newton_steps > 0 ? RUNS_IF_HARD : 1;
}

/* Solves, and refines for as long as a line that shares its variable violates the KKT conditions.
 */
static bool solve_exactly(struct circular *circular, struct solver *solver, double share,
                          struct solution *solution)
{
    struct aggregation *aggregation = &circular->aggregation;
    struct stopping stopping = fit_stopping(circular->fit, share);
    double goal = stopping.tolerance;
    bool shares = aggregation->multipliers.count < circular->count * circular->lines;
    for (double hidden = shares;; stopping.share = 0) {
        stopping.tolerance = fmax(goal, HIDDEN_FRACTION * hidden);
        if (!solver_run(solver, &aggregation->multipliers, stopping, solution))
            return false;
        if (!shares || solution->ending != CONVERGED)
            return true;
        hidden = aggregation_hidden_violation(aggregation, solver_f(solver), circular->bounds);
        if (hidden < goal && stopping.tolerance == goal)
            return true;
        if (!aggregation_refine(aggregation, solver_f(solver), 1, runs_for(solution)))
            return false;
    }
}

static bool solve_in_stages(struct circular *circular, struct solver *solver,
                            struct solution *solution)
{
    size_t width = 1;
    double stages = 1;
    for (; pieces_of(circular->lines, width) > FIRST_RUNS; width *= REFINEMENT)
        stages++;
    for (; aggregation_refine(&circular->aggregation, solver_f(solver), width, runs_for(solution));
         width /= REFINEMENT) {
        if (width == 1)
            return solve_exactly(circular, solver, 1 / stages, solution);
        struct stopping stopping = fit_stopping(circular->fit, 1 / stages);
        stopping.tolerance = fmax(stopping.tolerance, STAGE_TOLERANCE) * (double)width;
        if (!solver_run(solver, &circular->aggregation.multipliers, stopping, solution))
            return false;
    }
    return false;
}

static bool pose(struct circular *circular, struct pool *pool)
{
    const struct fit *fit = circular->fit;
    csvm_context *context = fit->context;
    circular->points = pool_take(context, pool, fit->count, sizeof(uint32_t));
    circular->positions = pool_take(context, pool, fit->count, sizeof(uint32_t));
    circular->places = pool_take(context, pool, fit->count, sizeof(uint32_t));
    circular->bounds = pool_take(context, pool, fit->count, sizeof(double));
    const struct direction *normals = list_normals(circular, pool);
    if (!context_ok(context))
        return false;

    circular->copies = circular->size % 2 == 0 && !is_adjacent(fit) ? 2 : 1;
    const struct training *training = fit->training;
    for (uint32_t at = 0; at < fit->count; at++) {
        uint32_t point = fit->points[at];
        circular->points[circular->count] = point;
        circular->positions[circular->count] = at;
        circular->places[circular->count] = training->class_of_row[training->row_of_point[point]];
        double bound = fit_bound(fit, point, circular->copies * fit->path.costs[0]);
        circular->bounds[circular->count] = bound;
        circular->count += bound > 0;
    }
    circular->aggregation =
        (struct aggregation){context, circular->lines, normals, circular->count, circular->places};
    return true;
}

/* f(x) = sum of beta (K + 1), so rho is minus the sum of the coefficients. */
static void keep_solution(struct path_step *step, const struct circular *circular,
                          const struct solution *solution)
{
    const struct fit *fit = circular->fit;
    struct report report = {.steps = solution->steps, .objective = solution->objective, .rho = NAN};
    const struct multipliers *multipliers = &circular->aggregation.multipliers;
    const struct variable *variable = multipliers->variables;
    const struct variable *end = variable + multipliers->count;
    for (size_t p = 0; p < circular->count; p++) {
        double *beta = step->coefficients + circular->positions[p];
        double largest = 0;
        for (; variable < end && variable->point == p; variable++) {
            const struct direction *u = &multipliers->directions[variable->direction];
            beta[0] += variable->alpha * u->x;
            beta[fit->count] += variable->alpha * u->y;
            largest = variable->alpha > largest ? variable->alpha : largest;
        }
        step->rho[0] -= beta[0];
        step->rho[1] -= beta[fit->count];
        report.support += largest > 0;
        report.bounded += largest >= circular->bounds[p];
    }
    report.ending = solution->ending;
    step->reports[0] = report;
}

bool train_circular(struct fit *fit)
{
    int size = (int)fit->class_count;
    /* On an odd ring, one line runs through each class and does not constrain it. */
    size_t lines = is_adjacent(fit) ? 2 : (size_t)(code_columns(size) - size % 2);
    struct circular circular = {.fit = fit, .size = size, .lines = lines};
    struct pool pool = {0};
    bool ok = pose(&circular, &pool);
    struct problem problem = {.dimensions = 2,
                              .kernel_shift = 1,
                              .point_count = circular.count,
                              .points = circular.points,
                              .bounds = circular.bounds};
    struct solver *solver = ok ? solver_open(fit->context, &fit->matrix, &problem) : NULL;
    struct solution solution = {0};
    fit->report_count = 1;
    ok = solver && solve_in_stages(&circular, solver, &solution);
    for (size_t step = 0; ok && step < fit->path.count; step++) {
        if (step > 0) {
            fit_warm_start(fit, step, &problem, circular.bounds, circular.copies,
                           &circular.aggregation.multipliers, solver);
            ok = solve_exactly(&circular, solver, 1, &solution);
        }
        if (ok && fit->learner->log && step + 1 == fit->path.count)
            ok = solver_polish_objective(solver, LOGGED_ERROR, &solution);
        if (ok)
            keep_solution(&fit->steps[step], &circular, &solution);
    }
    solver_close(solver);
    pool_free(&circular.aggregation.storage);
    pool_free(&pool);
    return ok;
}
