#include "solver/block.h"

#include <math.h>
#include <string.h>

#include "base/parallel.h"

enum { ROWS_PER_ITEM = 128 };

/* Whole lines and one vector more, since rows a power of two apart would collide in the cache. */
static size_t stride_for(size_t count, enum precision precision)
{
    return pieces_of(count, tile_points(precision)) * TILE_BYTES + WIDEST_VECTOR;
}

static bool reserve(csvm_context *context, struct block *block, size_t count,
                    enum precision precision)
{
    if (count <= block->capacity && precision == block->precision)
        return true;
    block_free(block);
    size_t capacity = pieces_of(count, 2 * MOST_TILE_POINTS) * 2 * MOST_TILE_POINTS;
    size_t size = real_size(precision);
    struct pool *pool = &block->storage;
    block->precision = precision;
    block->matrix = pool_take(context, pool, capacity, stride_for(capacity, precision));
    void *slope = pool_take(context, pool, capacity, size);
    void *diagonal = pool_take(context, pool, capacity, size);
    for (size_t g = 0; g < MOST_GROUPS; g++)
        block->lanes[g] =
            (struct block_lanes){.slope = slope,
                                 .diagonal = diagonal,
                                 .rise_bar = pool_take(context, pool, capacity, size),
                                 .fall_bar = pool_take(context, pool, capacity, size)};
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

/* Bars every lane, so that those past the last variable are never chosen. */
static void clear_lanes(struct block *block)
{
    size_t size = real_size(block->precision);
    size_t length = pieces_of(block->count * size, WIDEST_VECTOR) * WIDEST_VECTOR / size;
    for (size_t g = 0; g < larger(block->groups, 1); g++) {
        block->lanes[g].length = length;
        for (size_t i = 0; i < length; i++) {
            set_real(block->precision, block->lanes[g].rise_bar, i, barred_score(block->precision));
            set_real(block->precision, block->lanes[g].fall_bar, i, barred_score(block->precision));
        }
    }
    memset(block->lanes->slope, 0, length * size);
    memset(block->lanes->diagonal, 0, length * size);
    memset(block->xs, 0, length * size);
    memset(block->ys, 0, length * size);
}

/* Within a group only differences of slopes matter. Centring them saves their digits. */
static double slope_centre(const struct survey *survey, size_t group)
{
    double centre =
        survey->groups ? (survey->best[2 * group] - survey->best[2 * group + 1]) / 2 : 0;
    return isfinite(centre) ? centre : 0;
}

static void load_variable(struct block *block, size_t i, const struct level *level,
                          const struct survey *survey, struct variable variable)
{
    const struct direction *direction = &level->directions[variable.direction];
    double sign = level->dimensions == 1 ? direction->x : 1;
    double bound = level->bounds[variable.point];
    block->points[i] = level->points[variable.point];
    block->group[i] = direction->group;
    block->value[i] = sign * variable.alpha;
    block->low[i] = sign > 0 ? 0 : -bound;
    block->high[i] = sign > 0 ? bound : 0;
    set_real(block->precision, block->lanes->slope, i,
             sign * level_slope(level, variable) - slope_centre(survey, direction->group));
    set_real(block->precision, block->xs, i, sign * direction->x);
    set_real(block->precision, block->ys, i, direction->y);
    block_update_bars(block, i);
}

/* So that a small problem forms its matrix once, however often it is run. In one dimension the
 * matrix depends on the points alone. */
static bool has_same_variables(const struct block *block, const struct level *level,
                               const struct working_set *set)
{
    bool same = level->dimensions == 1 && block->count == set->count;
    for (size_t i = 0; same && i < set->count; i++)
        same = block->points[i] == level->points[level->variables[set->variables[i]].point];
    return same;
}

struct orienting {
    const struct block *block;
    double shift;
};

static void orient_rows(void *job, size_t item)
{
    const struct orienting *orienting = job;
    const struct block *block = orienting->block;
    for (size_t i = item * ROWS_PER_ITEM; i < smaller((item + 1) * ROWS_PER_ITEM, block->count);
         i++)
        block->loops->orient(block_row(block, i), block->lanes->length, orienting->shift,
                             real_at(block->precision, block->xs, i),
                             real_at(block->precision, block->ys, i), block->xs, block->ys);
}

static bool form_matrix(csvm_context *context, struct block *block, struct matrix *matrix,
                        const struct problem *problem)
{
    if (!matrix_block(matrix, block->precision, block->points, block->count, block->matrix,
                      block->stride))
        return false;
    return (problem->dimensions == 1 && problem->kernel_shift == 0) ||
           parallel_for(context, pieces_of(block->count, ROWS_PER_ITEM),
                        (double)(block->count * block->count) / 8, orient_rows,
                        &(struct orienting){block, problem->kernel_shift});
}

bool block_load(csvm_context *context, struct block *block, struct matrix *matrix,
                enum precision precision, const struct problem *problem, const struct level *level,
                const struct survey *survey, const struct working_set *set)
{
    if (!reserve(context, block, set->count, precision))
        return false;
    block->loops = matrix_simd(matrix)->block[precision];
    block->factor_loops = matrix_simd(matrix)->factor;
    bool is_formed = has_same_variables(block, level, set);
    block->count = set->count;
    block->groups = problem->groups;
    block->stride = stride_for(set->count, precision);
    clear_lanes(block);
    for (size_t i = 0; i < set->count; i++)
        load_variable(block, i, level, survey, level->variables[set->variables[i]]);
    if (!is_formed && !form_matrix(context, block, matrix, problem))
        return false;
    for (size_t i = 0; i < set->count; i++)
        set_real(precision, block->lanes->diagonal, i, block_coupling(block, i, i));
    return true;
}
