/* Chooses between SMO and Newton steps for a block. SMO steps are cheap, and nearly always enough.
 * Newton steps take over once SMO has spent some fraction of the time that they would need, which
 * bounds the time lost to a wrong choice. */
#include "solver/newton.h"

/* That fraction: at first, and once a problem has proved hard. */
static const double FIRST_PATIENCE = 0.1, PATIENCE_IF_HARD = 0.02;

enum { NEWTON_STEPS_PER_VARIABLE = 20, NEWTON_START = 100 /* its cost, in Newton steps */ };

static size_t count_free(const struct block *block)
{
    size_t count = 0;
    for (size_t i = 0; i < block->count; i++)
        count += block_is_free(block, i);
    return count;
}

/* The time of one Newton step, in SMO steps: a ratio of two rough counts of cycles. */
static double newton_step_cost(const struct block *block, size_t free_count)
{
    double vectors = (double)(block->count * real_size(block->precision)) / WIDEST_VECTOR;
    double size = (double)free_count;
    return 1 + size * (60 + size / 2 + vectors) / (200 + 8 * vectors);
}

size_t block_solve(struct block *block, double smo_goal, double newton_goal, size_t most_steps,
                   struct work *work)
{
    size_t steps = 0;
    double patience = block->is_hard ? PATIENCE_IF_HARD : FIRST_PATIENCE;
    while (steps < most_steps && context_ok(block->context)) {
        size_t free_count = count_free(block);
        double cost = newton_step_cost(block, free_count);
        double likely_steps = (double)free_count + (double)block->count / 4 + NEWTON_START;
        if ((double)block->unfinished_steps >= patience * cost * likely_steps) {
            size_t taken =
                newton_steps(block, newton_goal, NEWTON_STEPS_PER_VARIABLE * block->count);
            work->newton_steps += taken;
            steps += (size_t)(cost * (double)taken);
            block->is_hard = true;
            block->unfinished_steps = 0;
            patience = 1 + 2 * patience; /* in case Newton steps do not suit this block */
        }
        size_t allowed =
            smaller(larger(block->count / 2, block->unfinished_steps / 4) + 1, most_steps);
        size_t taken = smo_steps(block, smo_goal, allowed);
        work->smo_steps += taken;
        steps += taken;
        block->unfinished_steps = taken < allowed ? 0 : block->unfinished_steps + taken;
        if (taken < allowed)
            break;
    }
    return steps;
}
