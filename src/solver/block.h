/* The inner level: the working set's own problem, small enough to be solved in cache by
 * second-order pair steps. */
#ifndef SOLVER_BLOCK_H
#define SOLVER_BLOCK_H

#include "solver/survey.h"

/* In one dimension a value is alpha times its direction, so that the matrix is the kernel's own and
 * an equality fixes a plain sum. In the plane it is alpha. */
struct block {
    const struct block_loops *loops;
    const struct factor_loops *factor_loops;
    enum precision precision;
    bool is_hard; /* pair steps have proved slow on this problem */
    size_t spent; /* on pair steps, since they last finished a block or Newton steps ran */
    size_t count, capacity, groups;
    char *matrix;
    size_t stride;                         /* bytes between rows */
    struct block_lanes lanes[MOST_GROUPS]; /* each group's bars shut out the other group */
    double *value, *low, *high;
    uint8_t *group;
    uint32_t *points;
    void *xs, *ys;
    struct pool storage;
};

/* A zeroed block is ready for this, and keeps its memory from one load to the next. */
bool block_load(csvm_context *context, struct block *block, struct matrix *matrix,
                enum precision precision, const struct problem *problem, const struct level *level,
                const struct survey *survey, const struct working_set *set);
void block_free(struct block *block);

/* Works until the block's own gap is below `goal`, or for about as long as `most_steps` pair steps
 * take. Newton steps cost most to start, so they go on to `final_goal`. Returns the work done, in
 * pair steps. */
size_t block_solve(csvm_context *context, struct block *block, double goal, double final_goal,
                   size_t most_steps);

/* The block's gap. With groups it lies between `first`, to raise, and `last`, to lower. */
struct choice {
    size_t first, last, group;
    double gap;
};

struct choice block_choose(const struct block *block);

/* Returns how many steps it took. */
size_t pair_steps(struct block *block, double goal, size_t most_steps);

static inline void *block_row(const struct block *block, size_t i)
{
    return block->matrix + i * block->stride;
}

static inline double block_slope(const struct block *block, size_t i)
{
    return real_at(block->precision, block->lanes->slope, i);
}

static inline double block_coupling(const struct block *block, size_t i, size_t j)
{
    return real_at(block->precision, block_row(block, i), j);
}

static inline bool block_is_free(const struct block *block, size_t i)
{
    return block->value[i] > block->low[i] && block->value[i] < block->high[i];
}

static inline double block_clip(const struct block *block, size_t i, double value)
{
    value = value > block->low[i] ? value : block->low[i];
    return value < block->high[i] ? value : block->high[i];
}

/* Sets the bars from the variable's value. */
static inline void block_update_bars(struct block *block, size_t i)
{
    const struct block_lanes *lanes = &block->lanes[block->group[i]];
    double barred = barred_score(block->precision);
    set_real(block->precision, lanes->rise_bar, i, barred * (block->value[i] >= block->high[i]));
    set_real(block->precision, lanes->fall_bar, i, barred * (block->value[i] <= block->low[i]));
}

#endif
