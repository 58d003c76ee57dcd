#include "solver/state.h"

#include <math.h>

/* Beta is left alone if it is within this fraction of the multipliers' own sum. */
static const double ROUNDING = 1e-12;

/* The local fraction is measured again once beta squared has grown by this factor. */
static const double REMEASURED_AFTER = 1.5;

static void change_beta(struct solver *solver, struct active_set *active, size_t point,
                        const double amount[2])
{
    struct changes *changes = &solver->changes;
    bool is_new =
        changes->count == 0 || changes->points[changes->count - 1] != active->points[point];
    changes->count += is_new;
    changes->points[changes->count - 1] = active->points[point];
    for (size_t k = 0; k < smaller(active->dimensions, 2); k++) {
        double *total = &changes->amounts[k][changes->count - 1];
        *total = (is_new ? 0 : *total) + amount[k];
        solver->beta_squared += amount[k] * (2 * active->beta[k][point] + amount[k]);
        active->beta[k][point] += amount[k];
    }
}

void move_variable(struct solver *solver, struct active_set *active, size_t variable, double alpha)
{
    struct variable *moved = &active->variables[variable];
    const struct direction *direction = &active->directions[moved->direction];
    double step = alpha - moved->alpha;
    moved->alpha = alpha;
    if (step != 0)
        change_beta(solver, active, moved->point,
                    (double[2]){step * direction->x, step * direction->y});
}

bool update_f(struct solver *solver, struct active_set *active)
{
    const struct changes *changes = &solver->changes;
    for (size_t k = 0; k < active->dimensions && solver->problem->kernel_shift != 0; k++) {
        double total = 0;
        for (size_t i = 0; i < changes->count; i++)
            total += changes->amounts[k][i];
        for (size_t p = 0; p < active->point_count; p++)
            active->f[k][p] += solver->problem->kernel_shift * total;
    }
    struct terms terms = {.which = changes->points,
                          .count = changes->count,
                          .outputs = active->dimensions,
                          .weights = (const double *const *)changes->amounts};
    return matrix_add(solver->matrix, solver->precision, &terms, active->points,
                      active->point_count, active->f);
}

static void list_outside(const struct active_set *active, const struct active_set *child,
                         uint32_t *positions, uint32_t *points)
{
    for (uint32_t p = 0, inside = 0; p < active->point_count; p++) {
        if (inside < child->point_count && child->parent_point[inside] == p) {
            inside++;
        } else {
            positions[p - inside] = p;
            points[p - inside] = active->points[p];
        }
    }
}

bool update_f_outside(struct solver *solver, struct active_set *active,
                      const struct active_set *child)
{
    csvm_context *context = solver->context;
    struct active_set rest = {.dimensions = active->dimensions,
                              .point_count = active->point_count - child->point_count};
    uint32_t *points = pool_take(context, &rest.storage, rest.point_count, sizeof *points);
    bool ok = points && active_set_reserve(context, &rest);
    if (ok) {
        list_outside(active, child, solver->listed, points);
        rest.points = points;
        ok = update_f(solver, &rest);
    }
    for (size_t k = 0; ok && k < active->dimensions; k++)
        for (size_t p = 0; p < rest.point_count; p++)
            active->f[k][solver->listed[p]] += rest.f[k][p];
    active_set_free(&rest);
    return ok;
}

bool follow_multipliers(struct solver *solver, struct active_set *all)
{
    solver->changes.count = 0;
    for (size_t point = 0, v = 0; point < all->point_count; point++) {
        double missing[2] = {-all->beta[0][point], all->dimensions == 2 ? -all->beta[1][point] : 0};
        double size = 0;
        for (; v < all->variable_count && all->variables[v].point == point; v++) {
            const struct direction *direction = &all->directions[all->variables[v].direction];
            missing[0] += all->variables[v].alpha * direction->x;
            missing[1] += all->variables[v].alpha * direction->y;
            size += all->variables[v].alpha;
        }
        if (fabs(missing[0]) + fabs(missing[1]) > ROUNDING * size)
            change_beta(solver, all, point, missing);
    }
    return update_f(solver, all);
}

void clear_beta(struct solver *solver)
{
    struct active_set *all = &solver->all;
    const double *targets = solver->problem->targets;
    solver->beta_squared = solver->left_out = 0;
    for (size_t k = 0; k < all->dimensions; k++) {
        for (size_t p = 0; p < all->point_count; p++) {
            all->f[k][p] = targets ? -targets[p] : 0;
            all->beta[k][p] = 0;
        }
    }
}

/* The errors of different values are independent, so they add in squares. */
double noise_in_f(const struct solver *solver)
{
    if (solver->beta_squared <= 0)
        return 0;
    return matrix_error(solver->matrix, solver->precision) *
           sqrt(solver->local_fraction * solver->beta_squared);
}

void measure_locality(struct solver *solver, const struct active_set *active)
{
    if (!solver->order || solver->precision == DOUBLE ||
        active->point_count < solver->all.point_count ||
        solver->beta_squared <= REMEASURED_AFTER * solver->measured_at)
        return;
    struct changes *squares = &solver->changes;
    squares->count = 0;
    for (size_t p = 0; p < active->point_count; p++) {
        double square =
            pow(active->beta[0][p], 2) + (active->dimensions == 2 ? pow(active->beta[1][p], 2) : 0);
        squares->points[squares->count] = active->points[p];
        squares->amounts[0][squares->count] = square;
        squares->count += square > 0;
    }
    struct terms terms = {squares->points, squares->count, 1,
                          (const double *const *)squares->amounts};
    solver->local_fraction = terms.count > 0 ? matrix_local_fraction(solver->matrix, &terms) : 1;
    solver->measured_at = solver->beta_squared;
}

/* The violation falls roughly by a constant factor in each unit of time. */
bool report_progress(struct solver *solver, double violation)
{
    double tolerance = solver->stopping.tolerance;
    solver->first_violation = fmax(solver->first_violation, violation);
    double done = 1;
    if (violation > tolerance)
        done = log(solver->first_violation / violation) / log(solver->first_violation / tolerance);
    double gained = fmax(done - solver->done, 0);
    solver->done += gained;
    return context_advance(solver->context, gained * solver->stopping.share);
}
