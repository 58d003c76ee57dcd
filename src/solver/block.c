#include "solver/block.h"

#include <math.h>
#include <string.h>

#include "base/parallel.h"

enum { ROWS_PER_ITEM = 128 };

/* Whole tiles and one vector more, since rows a power of two apart would collide in the cache. */
static size_t stride_for(size_t count, enum precision precision)
{
    return pieces_of(count, tile_points(precision)) * TILE_BYTES + WIDEST_VECTOR;
}

static bool reserve(struct block *block, size_t count, enum precision precision)
{
    csvm_context *context = block->context;
    if (count <= block->capacity && precision == block->precision)
        return true;
    block_free(block);
    size_t capacity = pieces_of(count, 2 * MOST_TILE_POINTS) * 2 * MOST_TILE_POINTS;
    size_t size = real_size(precision);
    struct pool *pool = &block->storage;
    block->precision = precision;
    block->hessian = pool_take(context, pool, capacity, stride_for(capacity, precision));
    void *gradient = pool_take(context, pool, capacity, size);
    void *diagonal = pool_take(context, pool, capacity, size);
    for (size_t g = 0; g < MOST_GROUPS; g++)
        block->lanes[g] =
            (struct block_lanes){.gradient = gradient,
                                 .diagonal = diagonal,
                                 .rise_mask = pool_take(context, pool, capacity, size),
                                 .fall_mask = pool_take(context, pool, capacity, size)};
    block->value = pool_take(context, pool, capacity, sizeof(double));
    block->low = pool_take(context, pool, capacity, sizeof(double));
    block->high = pool_take(context, pool, capacity, sizeof(double));
    block->group = pool_take(context, pool, capacity, sizeof(uint8_t));
    block->points = pool_take(context, pool, capacity, sizeof(uint32_t));
    block->xs = pool_take(context, pool, capacity, size);
    block->ys = pool_take(context, pool, capacity, size);
    block->capacity = context_ok(context) ? capacity : 0;
    return context_ok(context);
}

void block_free(struct block *block)
{
    pool_free(&block->storage);
    block->capacity = block->count = 0;
}

/* Masks every lane, so that those past the last variable are never chosen. */
static void clear_lanes(struct block *block)
{
    size_t size = real_size(block->precision);
    size_t length = pieces_of(block->count * size, WIDEST_VECTOR) * WIDEST_VECTOR / size;
    for (size_t g = 0; g < larger(block->groups, 1); g++) {
        block->lanes[g].length = length;
        for (size_t i = 0; i < length; i++) {
            set_real(block->precision, block->lanes[g].rise_mask, i,
                     masked_score(block->precision));
            set_real(block->precision, block->lanes[g].fall_mask, i,
                     masked_score(block->precision));
        }
    }
    memset(block->lanes->gradient, 0, length * size);
    memset(block->lanes->diagonal, 0, length * size);
    memset(block->xs, 0, length * size);
    memset(block->ys, 0, length * size);
}

/* Within a group only differences of gradients matter. Centring them saves their digits. */
static double gradient_centre(const struct violators *violators, size_t group)
{
    double centre =
        violators->groups ? (violators->best[2 * group + 1] - violators->best[2 * group]) / 2 : 0;
    return isfinite(centre) ? centre : 0;
}

static void load_variable(struct block *block, size_t i, const struct active_set *active,
                          const struct violators *violators, struct variable variable)
{
    const struct direction *direction = &active->directions[variable.direction];
    double sign = active->dimensions == 1 ? direction->x : 1;
    double bound = active->bounds[variable.point];
    block->points[i] = active->points[variable.point];
    block->group[i] = direction->group;
    block->value[i] = sign * variable.alpha;
    block->low[i] = sign > 0 ? 0 : -bound;
    block->high[i] = sign > 0 ? bound : 0;
    set_real(block->precision, block->lanes->gradient, i,
             sign * gradient_of(active, variable) - gradient_centre(violators, direction->group));
    set_real(block->precision, block->xs, i, sign * direction->x);
    set_real(block->precision, block->ys, i, direction->y);
    block_update_masks(block, i);
}

/* So that a small problem forms its Hessian once, however often it is run. In one dimension the
 * Hessian depends on the points alone. */
static bool has_same_variables(const struct block *block, const struct active_set *active,
                               const struct working_set *set)
{
    bool same = active->dimensions == 1 && block->count == set->count;
    for (size_t i = 0; same && i < set->count; i++)
        same = block->points[i] == active->points[active->variables[set->variables[i]].point];
    return same;
}

static void orient_rows(void *job, size_t item)
{
    const struct block *block = job;
    for (size_t i = item * ROWS_PER_ITEM; i < smaller((item + 1) * ROWS_PER_ITEM, block->count);
         i++)
        block->loops->orient(block_row(block, i), block->lanes->length,
                             block->problem->kernel_shift, real_at(block->precision, block->xs, i),
                             real_at(block->precision, block->ys, i), block->xs, block->ys);
}

/* H(i, j) = (K(i, j) + shift) u(i) . u(j), where u is 1 in one dimension. */
static bool form_hessian(struct block *block)
{
    if (!matrix_block(block->kernel, block->precision, block->points, block->count, block->hessian,
                      block->stride))
        return false;
    return (block->problem->dimensions == 1 && block->problem->kernel_shift == 0) ||
           parallel_for(block->context, pieces_of(block->count, ROWS_PER_ITEM),
                        (double)(block->count * block->count) / 8, orient_rows, block);
}

bool block_load(struct block *block, enum precision precision, const struct active_set *active,
                const struct violators *violators, const struct working_set *set)
{
    if (!reserve(block, set->count, precision))
        return false;
    block->loops = matrix_simd(block->kernel)->block[precision];
    block->factor_loops = matrix_simd(block->kernel)->factor;
    bool is_formed = has_same_variables(block, active, set);
    block->count = set->count;
    block->groups = block->problem->groups;
    block->stride = stride_for(set->count, precision);
    clear_lanes(block);
    for (size_t i = 0; i < set->count; i++)
        load_variable(block, i, active, violators, active->variables[set->variables[i]]);
    if (!is_formed && !form_hessian(block))
        return false;
    for (size_t i = 0; i < set->count; i++)
        set_real(precision, block->lanes->diagonal, i, block_hessian(block, i, i));
    return true;
}
