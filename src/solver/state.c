#include "solver/state.h"

#include <math.h>

/* A sum of multipliers that differs from beta by less than this share of them is the same sum. */
static const double ROUNDING = 1e-12;

static void change_beta(struct solver *solver, struct level *level, size_t point,
                        const double amount[2])
{
    struct changes *changes = &solver->changes;
    bool is_new =
        changes->count == 0 || changes->points[changes->count - 1] != level->points[point];
    changes->count += is_new;
    changes->points[changes->count - 1] = level->points[point];
    for (size_t k = 0; k < smaller(level->dimensions, 2); k++) {
        double *total = &changes->amounts[k][changes->count - 1];
        *total = (is_new ? 0 : *total) + amount[k];
        solver->beta_squared += amount[k] * (2 * level->beta[k][point] + amount[k]);
        level->beta[k][point] += amount[k];
    }
}

void move_variable(struct solver *solver, struct level *level, size_t variable, double alpha)
{
    struct variable *moved = &level->variables[variable];
    const struct direction *direction = &level->directions[moved->direction];
    double step = alpha - moved->alpha;
    moved->alpha = alpha;
    if (step != 0)
        change_beta(solver, level, moved->point,
                    (double[2]){step * direction->x, step * direction->y});
}

bool spread_changes(struct solver *solver, struct level *level)
{
    const struct changes *changes = &solver->changes;
    for (size_t k = 0; k < level->dimensions && solver->problem->kernel_shift != 0; k++) {
        double total = 0;
        for (size_t i = 0; i < changes->count; i++)
            total += changes->amounts[k][i];
        for (size_t p = 0; p < level->point_count; p++)
            level->f[k][p] += solver->problem->kernel_shift * total;
    }
    struct terms terms = {.which = changes->points,
                          .count = changes->count,
                          .outputs = level->dimensions,
                          .weights = (const double *const *)changes->amounts};
    return matrix_add(solver->matrix, solver->precision, &terms, level->points, level->point_count,
                      level->f);
}

static void list_outside(const struct level *level, const struct level *child, uint32_t *positions,
                         uint32_t *points)
{
    for (uint32_t p = 0, inside = 0; p < level->point_count; p++) {
        if (inside < child->point_count && child->parent_point[inside] == p) {
            inside++;
        } else {
            positions[p - inside] = p;
            points[p - inside] = level->points[p];
        }
    }
}

bool spread_changes_outside(struct solver *solver, struct level *level, const struct level *child)
{
    csvm_context *context = solver->context;
    struct level rest = {.dimensions = level->dimensions,
                         .point_count = level->point_count - child->point_count};
    uint32_t *points = pool_take(context, &rest.storage, rest.point_count, sizeof *points);
    bool ok = points && level_reserve(context, &rest);
    if (ok) {
        list_outside(level, child, solver->listed, points);
        rest.points = points;
        ok = spread_changes(solver, &rest);
    }
    for (size_t k = 0; ok && k < level->dimensions; k++)
        for (size_t p = 0; p < rest.point_count; p++)
            level->f[k][solver->listed[p]] += rest.f[k][p];
    level_free(&rest);
    return ok;
}

bool follow_multipliers(struct solver *solver)
{
    struct level *top = &solver->top;
    solver->changes.count = 0;
    for (size_t point = 0, v = 0; point < top->point_count; point++) {
        double missing[2] = {-top->beta[0][point], top->dimensions == 2 ? -top->beta[1][point] : 0};
        double size = 0;
        for (; v < top->variable_count && top->variables[v].point == point; v++) {
            const struct direction *direction = &top->directions[top->variables[v].direction];
            missing[0] += top->variables[v].alpha * direction->x;
            missing[1] += top->variables[v].alpha * direction->y;
            size += top->variables[v].alpha;
        }
        if (fabs(missing[0]) + fabs(missing[1]) > ROUNDING * size)
            change_beta(solver, top, point, missing);
    }
    return spread_changes(solver, top);
}

void clear_beta(struct solver *solver)
{
    struct level *top = &solver->top;
    const double *targets = solver->problem->targets;
    solver->beta_squared = 0;
    for (size_t k = 0; k < top->dimensions; k++) {
        for (size_t p = 0; p < top->point_count; p++) {
            top->f[k][p] = targets ? -targets[p] : 0;
            top->beta[k][p] = 0;
        }
    }
}

/* The errors of different values are independent, so they add in squares. */
double noise_in_f(const struct solver *solver)
{
    if (solver->beta_squared <= 0)
        return 0;
    return matrix_error(solver->matrix, solver->precision) * sqrt(solver->beta_squared);
}

/* The gap falls roughly by a constant factor in each unit of time. */
bool report_progress(struct solver *solver, double gap)
{
    double tolerance = solver->stopping.tolerance;
    solver->first_gap = fmax(solver->first_gap, gap);
    double done = 1;
    if (gap > tolerance)
        done = log(solver->first_gap / gap) / log(solver->first_gap / tolerance);
    double gained = fmax(done - solver->done, 0);
    solver->done += gained;
    return context_advance(solver->context, gained * solver->stopping.share);
}
