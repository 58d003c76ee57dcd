#include "solver/active_set.h"

bool active_set_reserve(csvm_context *context, struct active_set *active)
{
    size_t count = active->point_count;
    double *block =
        pool_take_zeroed(context, &active->storage, 2 * active->dimensions * count, sizeof(double));
    if (!block)
        return false;
    for (size_t k = 0; k < 2; k++) {
        active->f[k] = block + 2 * smaller(k, active->dimensions - 1) * count;
        active->beta[k] = active->f[k] + count;
    }
    return true;
}

/* Variables come point by point, so those of one point are neighbours. */
static void copy_variables(const struct active_set *parent, struct active_set *child)
{
    for (size_t v = 0; v < child->variable_count; v++) {
        struct variable variable = parent->variables[child->parent_variable[v]];
        if (v == 0 || child->parent_point[child->point_count - 1] != variable.point)
            child->parent_point[child->point_count++] = variable.point;
        variable.point = (uint32_t)child->point_count - 1;
        child->variables[v] = variable;
    }
}

static bool copy_points(csvm_context *context, const struct active_set *parent,
                        struct active_set *child)
{
    uint32_t *points = pool_take(context, &child->storage, child->point_count, sizeof *points);
    double *bounds = pool_take(context, &child->storage, child->point_count, sizeof *bounds);
    if (!points || !bounds || !active_set_reserve(context, child))
        return false;
    for (size_t p = 0; p < child->point_count; p++) {
        size_t from = child->parent_point[p];
        points[p] = parent->points[from];
        bounds[p] = parent->bounds[from];
        for (size_t k = 0; k < child->dimensions; k++) {
            child->f[k][p] = parent->f[k][from];
            child->beta[k][p] = parent->beta[k][from];
        }
    }
    child->points = points;
    child->bounds = bounds;
    return true;
}

bool active_set_shrink(csvm_context *context, const struct active_set *parent, const uint32_t *kept,
                       size_t count, struct active_set *child)
{
    *child = (struct active_set){.dimensions = parent->dimensions,
                                 .variable_count = count,
                                 .directions = parent->directions};
    struct pool *pool = &child->storage;
    child->parent_variable = pool_copy(context, pool, kept, count, sizeof *kept);
    child->variables = pool_take(context, pool, count, sizeof *child->variables);
    child->parent_point =
        pool_take(context, pool, smaller(count, parent->point_count), sizeof(uint32_t));
    if (!context_ok(context))
        return false;
    copy_variables(parent, child);
    return copy_points(context, parent, child);
}

void active_set_merge(struct active_set *parent, const struct active_set *child,
                      struct changes *missed)
{
    for (size_t v = 0; v < child->variable_count; v++)
        parent->variables[child->parent_variable[v]].alpha = child->variables[v].alpha;
    missed->count = 0;
    for (size_t p = 0; p < child->point_count; p++) {
        size_t to = child->parent_point[p];
        bool changed = false;
        for (size_t k = 0; k < child->dimensions; k++) {
            double amount = child->beta[k][p] - parent->beta[k][to];
            missed->amounts[k][missed->count] = amount;
            changed |= amount != 0;
            parent->beta[k][to] = child->beta[k][p];
            parent->f[k][to] = child->f[k][p];
        }
        missed->points[missed->count] = child->points[p];
        missed->count += changed;
    }
}

void active_set_free(struct active_set *active)
{
    pool_free(&active->storage);
}
