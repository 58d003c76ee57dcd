/* The circular SVM: equation (8), with a variable for each point and line, or equation (5), with
 * the two lines next to the point's class.
 *
 * With many lines, most of a point's variables end at a bound, in runs. So we first tie neighbours
 * together in wide bundles, which is the same problem with a few variables per point, and then
 * split the bundles stage by stage. A split leaves f as it is, and only the end of each run has to
 * move. */
#include <math.h>
#include <stdlib.h>

#include "learn/fit.h"
#include "model/codes.h"

enum { FIRST_BUNDLES = 4, SPLIT = 3 };

/* Per line of a bundle. Solving a stage more closely does not shorten the next. */
static const double STAGE_TOLERANCE = 0.6;

struct circular {
    const struct fit *fit;
    int size;     /* of the ring */
    size_t lines; /* variables per point, unbundled */
    size_t count; /* points that take part */
    uint32_t *points, *positions, *places;
    double *bounds;
    double copies; /* of each constraint of equation (8) that one variable stands for */
    struct multipliers multipliers;
    size_t bundles; /* variables per point, at this stage */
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

/* A bundle's direction and gain are the sums of those of its lines. */
static void bundle_directions(struct circular *circular, size_t width)
{
    struct line lines[CSVM_LARGEST_RING] = {0};
    struct direction *next = circular->multipliers.directions;
    for (int place = 0; place < circular->size; place++) {
        list_lines(circular, place, lines);
        for (size_t first = 0; first < circular->lines; first += width, next++) {
            *next = (struct direction){0};
            for (size_t i = first; i < smaller(first + width, circular->lines); i++) {
                next->x += lines[i].direction.x;
                next->y += lines[i].direction.y;
                next->gain += 1;
            }
        }
    }
    circular->multipliers.direction_count = (size_t)(next - circular->multipliers.directions);
}

/* Each new variable starts at the value of the bundle that it came from. Going backwards, no old
 * one is overwritten before it is read. */
static void split_bundles(struct circular *circular, size_t width)
{
    struct variable *variables = circular->multipliers.variables;
    size_t old_bundles = circular->bundles;
    size_t bundles = circular->bundles = pieces_of(circular->lines, width);
    for (size_t p = circular->count; p-- > 0;)
        for (size_t b = bundles; b-- > 0;)
            variables[p * bundles + b] = (struct variable){
                (uint32_t)p, (uint32_t)(circular->places[p] * bundles + b),
                old_bundles > 0 ? variables[p * old_bundles + b / SPLIT].alpha : 0};
    circular->multipliers.count = circular->count * bundles;
    bundle_directions(circular, width);
}

static bool solve_in_stages(struct circular *circular, struct solver *solver,
                            struct solution *solution)
{
    size_t width = 1;
    size_t stages = 1;
    for (; pieces_of(circular->lines, width) > FIRST_BUNDLES; width *= SPLIT)
        stages++;
    for (; width > 0; width /= SPLIT) {
        struct stopping stopping = fit_stopping(circular->fit, 1 / (double)stages);
        if (width > 1)
            stopping.tolerance = fmax(stopping.tolerance, STAGE_TOLERANCE) * (double)width;
        split_bundles(circular, width);
        if (!solver_run(solver, &circular->multipliers, stopping, solution))
            return false;
    }
    return true;
}

static bool pose(struct circular *circular, struct pool *pool)
{
    const struct fit *fit = circular->fit;
    csvm_context *context = fit->context;
    if (fit->count * circular->lines > UINT32_MAX)
        return fail(context, CSVM_BAD_INPUT, "rows times lines is over 2^32: use fewer {sectors}");
    circular->points = pool_take(context, pool, fit->count, sizeof(uint32_t));
    circular->positions = pool_take(context, pool, fit->count, sizeof(uint32_t));
    circular->places = pool_take(context, pool, fit->count, sizeof(uint32_t));
    circular->bounds = pool_take(context, pool, fit->count, sizeof(double));
    circular->multipliers.variables =
        pool_take(context, pool, fit->count * circular->lines, sizeof(struct variable));
    circular->multipliers.directions =
        pool_take(context, pool, fit->class_count * circular->lines, sizeof(struct direction));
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
    return true;
}

/* f(x) = sum of beta (K + 1), so rho is minus the sum of the coefficients. */
static void keep_solution(struct path_step *step, const struct circular *circular,
                          const struct solution *solution)
{
    const struct fit *fit = circular->fit;
    struct report report = {.steps = solution->steps, .objective = solution->objective, .rho = NAN};
    const struct variable *variable = circular->multipliers.variables;
    for (size_t p = 0; p < circular->count; p++) {
        double *beta = step->coefficients + circular->positions[p];
        double largest = 0;
        for (size_t i = 0; i < circular->lines; i++, variable++) {
            const struct direction *u = &circular->multipliers.directions[variable->direction];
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
    struct solution solution;
    fit->report_count = 1;
    ok = solver && solve_in_stages(&circular, solver, &solution);
    for (size_t step = 0; ok && step < fit->path.count; step++) {
        if (step > 0) {
            fit_warm_start(fit, step, &problem, circular.bounds, circular.copies,
                           &circular.multipliers, solver);
            ok = solver_run(solver, &circular.multipliers, fit_stopping(fit, 1), &solution);
        }
        if (ok)
            keep_solution(&fit->steps[step], &circular, &solution);
    }
    solver_close(solver);
    pool_free(&pool);
    return ok;
}
