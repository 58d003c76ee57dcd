/* A block: the dual restricted to the working set, small enough to be solved in the processor's
 * cache. */
#ifndef SOLVER_BLOCK_H
#define SOLVER_BLOCK_H

#include "solver/selection.h"
#include "solver/solver.h"

/* In one dimension a value is alpha times its direction, so that the Hessian is the kernel's own
 * and an equality fixes a plain sum. In the plane it is alpha. */
struct block {
    csvm_context *context;
    struct matrix *kernel;
    const struct problem *problem;
    double typical_size; /* of K(x, x) */
    const struct block_loops *loops;
    const struct factor_loops *factor_loops;
    enum precision precision;
    bool is_hard;            /* SMO has proved slow on this problem */
    size_t unfinished_steps; /* of SMO, since it last finished a block or Newton steps ran */
    size_t count, capacity, groups;
    char *hessian;
    size_t stride;                         /* bytes between rows */
    struct block_lanes lanes[MOST_GROUPS]; /* each group's masks shut out the other group */
    double *value, *low, *high;
    uint8_t *group;
    uint32_t *points;
    void *xs, *ys;
    struct pool storage;
};

/* Needs only the first four fields to be set. It keeps its memory from one load to the next. */
bool block_load(struct block *block, enum precision precision, const struct active_set *active,
                const struct violators *violators, const struct working_set *set);
void block_free(struct block *block);

/* Works until the block's own violation is below `smo_goal`, or for about as long as `most_steps`
 * SMO steps take. Newton steps cost most to start, so they go on to `newton_goal`. Returns the work
 * done, as so many SMO steps. */
size_t block_solve(struct block *block, double smo_goal, double newton_goal, size_t most_steps,
                   struct work *work);

/* The maximal violating pair: `first` to raise and `last` to lower. Without equalities, `first`
 * alone is the worst violator. */
struct choice {
    size_t first, last, group;
    double violation;
};

struct choice block_choose(const struct block *block);

/* Returns how many steps it took. */
size_t smo_steps(struct block *block, double goal, size_t most_steps);

static inline void *block_row(const struct block *block, size_t i)
{
    return block->hessian + i * block->stride;
}

static inline double block_gradient(const struct block *block, size_t i)
{
    return real_at(block->precision, block->lanes->gradient, i);
}

static inline double block_hessian(const struct block *block, size_t i, size_t j)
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

/* Keeps the variable from being chosen, until its masks are next updated. */
static inline void block_mask(struct block *block, size_t i)
{
    const struct block_lanes *lanes = &block->lanes[block->group[i]];
    set_real(block->precision, lanes->rise_mask, i, masked_score(block->precision));
    set_real(block->precision, lanes->fall_mask, i, masked_score(block->precision));
}

/* Sets the masks from the variable's value. */
static inline void block_update_masks(struct block *block, size_t i)
{
    const struct block_lanes *lanes = &block->lanes[block->group[i]];
    double masked = masked_score(block->precision);
    set_real(block->precision, lanes->rise_mask, i, masked * (block->value[i] >= block->high[i]));
    set_real(block->precision, lanes->fall_mask, i, masked * (block->value[i] <= block->low[i]));
}

#endif
