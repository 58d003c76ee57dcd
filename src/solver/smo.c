/* SMO with second-order selection (Fan, Chen and Lin 2005): take the worst violator, give it the
 * partner with which the objective falls most, and minimise over the two. */
#include <math.h>

#include "solver/block.h"

/* Stands in for a curvature that is 0 or negative, so that the step runs to a bound. */
static const double LEAST_CURVATURE = 1e-30;

struct pair {
    size_t first, second;
    double new_first, new_second; /* values */
};

static double at_least(double value, double least)
{
    return value > least ? value : least;
}

static double at_most(double value, double most)
{
    return value < most ? value : most;
}

/* Once gradients overflow, the best lane may be one past the last variable. It must never be
 * chosen.
 */
static double score_of(const struct block *block, const void *masks, size_t i, double sign)
{
    return i < block->count ? real_at(block->precision, masks, i) - sign * block_gradient(block, i)
                            : -INFINITY;
}

/* Applies the last pair's steps to the gradient, and finds the variable to move next. */
static struct choice choose_first(const struct block *block, struct pair last, double first_step,
                                  double second_step)
{
    struct choice choice = {.violation = -INFINITY};
    for (size_t g = 0; g < larger(block->groups, 1); g++) {
        const struct block_lanes *lanes = &block->lanes[g];
        struct steepest best = block->loops->step(lanes, block_row(block, last.first), first_step,
                                                  block_row(block, last.second), second_step);
        first_step = second_step = 0;
        double rise = score_of(block, lanes->rise_mask, best.rise, 1);
        double fall = score_of(block, lanes->fall_mask, best.fall, -1);
        if (block->groups == 0)
            return (struct choice){rise > fall ? best.rise : best.fall, 0, 0, at_least(rise, fall)};
        if (rise + fall > choice.violation)
            choice = (struct choice){best.rise, best.fall, g, rise + fall};
    }
    return choice;
}

/* Under an equality, `first` rises by as much as `second` falls. A value that reaches a bound lands
 * exactly on it. */
static struct pair opposite_step(const struct block *block, struct choice choice)
{
    size_t i = choice.first;
    size_t j = block->loops->opposite_partner(&block->lanes[choice.group], i, block_row(block, i));
    if (j >= block->count || block->group[j] != choice.group)
        return (struct pair){i, i, block->value[i], block->value[i]};
    double curvature = block_hessian(block, i, i) +
                       real_at(block->precision, block->lanes->diagonal, j) -
                       2 * block_hessian(block, i, j);
    double step = at_least(block_gradient(block, j) - block_gradient(block, i), 0) /
                  at_least(curvature, LEAST_CURVATURE);
    double room_i = block->high[i] - block->value[i];
    double room_j = block->value[j] - block->low[j];
    step = at_most(step, at_most(room_i, room_j));
    return (struct pair){i, j, step == room_i ? block->high[i] : block->value[i] + step,
                         step == room_j ? block->low[j] : block->value[j] - step};
}

/* The best value of variable i, once its gradient has risen by `pushed`. */
static double best_alone(const struct block *block, size_t i, double pushed)
{
    double curvature = real_at(block->precision, block->lanes->diagonal, i);
    double step = -(block_gradient(block, i) + pushed) / at_least(curvature, LEAST_CURVATURE);
    return block_clip(block, i, block->value[i] + step);
}

static double improvement(const struct block *block, struct pair pair)
{
    size_t i = pair.first;
    size_t j = pair.second;
    double a = pair.new_first - block->value[i];
    double b = pair.new_second - block->value[j];
    return -a * (block_gradient(block, i) + a * block_hessian(block, i, i) / 2) -
           b * (block_gradient(block, j) + b * block_hessian(block, j, j) / 2) -
           a * b * block_hessian(block, i, j);
}

/* Without an equality the two move independently. If i always takes its best value given j, the
 * objective is convex in j, so j goes to its unconstrained optimum, clipped. If that puts i at a
 * bound, j is optimised again with i held there. */
static struct pair free_step(struct block *block, struct choice choice)
{
    size_t i = choice.first;
    const struct block_lanes *lanes = block->lanes;
    block_mask(block, i);
    size_t j = block->loops->free_partner(lanes, i, block_row(block, i));
    double own = block_hessian(block, i, i);
    struct pair alone = {i, i, best_alone(block, i, 0), block->value[i]};
    if (j >= block->count || j == i || !(own > 0))
        return alone;

    double shared = block_hessian(block, i, j);
    double ratio = shared / own;
    double curvature = real_at(block->precision, lanes->diagonal, j) - ratio * shared;
    double step_j = (ratio * block_gradient(block, i) - block_gradient(block, j)) /
                    at_least(curvature, LEAST_CURVATURE);
    double new_j = block_clip(block, j, block->value[j] + step_j);
    double new_i = best_alone(block, i, shared * (new_j - block->value[j]));
    if (new_i == block->low[i] || new_i == block->high[i])
        new_j = best_alone(block, j, shared * (new_i - block->value[i]));
    struct pair both = {i, j, new_i, new_j};
    /* That reasoning fails for a kernel that is not positive definite. */
    return curvature > 0 || improvement(block, both) > improvement(block, alone) ? both : alone;
}

/* Returns the step. */
static double move_to(struct block *block, size_t i, double value)
{
    double step = value - block->value[i];
    block->value[i] = value;
    block_update_masks(block, i);
    return step;
}

struct choice block_choose(const struct block *block)
{
    return choose_first(block, (struct pair){0}, 0, 0);
}

size_t smo_steps(struct block *block, double goal, size_t most_steps)
{
    struct choice choice = block_choose(block);
    size_t steps = 0;
    while (choice.violation >= goal && steps < most_steps) {
        struct pair pair = block->groups ? opposite_step(block, choice) : free_step(block, choice);
        double second_step = move_to(block, pair.second, pair.new_second);
        double first_step = move_to(block, pair.first, pair.new_first);
        if (first_step == 0 && second_step == 0)
            break;
        steps++;
        choice = choose_first(block, pair, first_step, second_step);
    }
    return steps;
}
