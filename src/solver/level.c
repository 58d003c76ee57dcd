#include "solver/level.h"

bool level_reserve(csvm_context *context, struct level *level)
{
    size_t count = level->point_count;
    double *block =
        pool_take_zeroed(context, &level->storage, 2 * level->dimensions * count, sizeof(double));
    if (!block)
        return false;
    for (size_t k = 0; k < 2; k++) {
        level->f[k] = block + 2 * smaller(k, level->dimensions - 1) * count;
        level->beta[k] = level->f[k] + count;
    }
    return true;
}

/* Variables come point by point, so those of one point are neighbours. */
static void copy_variables(const struct level *parent, struct level *child)
{
    for (size_t v = 0; v < child->variable_count; v++) {
        struct variable variable = parent->variables[child->parent_variable[v]];
        if (v == 0 || child->parent_point[child->point_count - 1] != variable.point)
            child->parent_point[child->point_count++] = variable.point;
        variable.point = (uint32_t)child->point_count - 1;
        child->variables[v] = variable;
    }
}

static bool copy_points(csvm_context *context, const struct level *parent, struct level *child)
{
    uint32_t *points = pool_take(context, &child->storage, child->point_count, sizeof *points);
    double *bounds = pool_take(context, &child->storage, child->point_count, sizeof *bounds);
    if (!points || !bounds || !level_reserve(context, child))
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

bool level_shrink(csvm_context *context, const struct level *parent, const uint32_t *kept,
                  size_t count, struct level *child)
{
    *child = (struct level){.dimensions = parent->dimensions,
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

void level_merge(struct level *parent, const struct level *child, struct changes *missed)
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

void level_free(struct level *level)
{
    pool_free(&level->storage);
}
