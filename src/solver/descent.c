/* The outer level: pick a working set, solve it as a block, and update f everywhere in one product.
 * When enough variables are stuck at their bounds, go on with the rest as a smaller level. */
#include <float.h>
#include <math.h>

#include "solver/sweeps.h"

/* These numbers come from timing the benchmark's tasks, and the optimum is flat around them. */
enum { SMALLEST_SET = 256, POINTS_PER_MEMBER = 12, ROUNDS_BETWEEN_SHRINKS = 3 };
enum { STEPS_PER_MEMBER = 20, STEPS_PER_MEMBER_IF_WHOLE = 200 };
enum { VISIT_COST = 25 /* in kernel values */, VISITS_PER_STEP = 10 };
static const size_t USUAL_LIMIT[PRECISIONS] = {[SINGLE] = 1536, [DOUBLE] = 1280};
static const double BLOCK_GAP_SHARE = 0.15; /* of the level's gap, to which a block is solved */
static const double BLOCK_GOAL_SHARE = 0.3; /* but no further than this much of the goal */
static const double WHOLE_GOAL_SHARE = 0.9; /* or this much, if the block is the whole level */
static const double CHILD_GAP_SHARE =
    0.001;                             /* of the level's gap, to which a shrunken one is solved */
static const double MOST_KEPT = 0.7;   /* of the variables, for a shrinking to pay */
static const double MOST_NOISE = 0.25; /* of the tolerance, in a single-precision result */
/* The block loops square a slope, and bar a move with a score that must outweigh it. */
static const double STEEPEST[PRECISIONS] = {[SINGLE] = 1e15, [DOUBLE] = 1e150};

/* Single precision goes on for as long as it makes real progress, or can finish the job. */
static bool is_too_coarse(const struct solver *solver, double gap)
{
    double noise = noise_in_f(solver);
    return solver->precision == SINGLE &&
           !(noise < MOST_NOISE * solver->stopping.tolerance || 10 * noise < gap);
}

struct set_plan {
    size_t size, newcomers;
};

/* A block should cost a small part of the update that follows it, and hold the free variables. A
 * hard problem gains little from any block that lacks some of those, so there they come first. */
static struct set_plan plan_set(const struct solver *solver, const struct level *level)
{
    size_t free_count = 0;
    for (size_t i = 0; i < solver->set->count; i++)
        free_count += level_is_free(level, level->variables[solver->set->variables[i]]);
    size_t size = matrix_linear_points(solver->matrix)
                      ? (size_t)(2 * sqrt((double)level->point_count))
                      : level->point_count / POINTS_PER_MEMBER;
    size = larger(size, SMALLEST_SET);
    size = larger(smaller(size, USUAL_LIMIT[solver->precision]), 2 * free_count);
    bool is_hard = solver->block.is_hard || solver->block.spent > 0;
    size = smaller(pieces_of(size, MOST_TILE_POINTS) * MOST_TILE_POINTS,
                   is_hard ? LARGEST_BLOCK : USUAL_LIMIT[solver->precision]);
    if (!is_hard || 2 * free_count <= size)
        return (struct set_plan){size, size / 2};
    return (struct set_plan){size, larger(size - smaller(free_count, size), size / 8)};
}

/* Takes the block's values back into the level, as changes. Returns what they gain. */
static double unload_block(struct solver *solver, struct level *level)
{
    double gain = 0;
    solver->changes.count = 0;
    for (size_t i = 0; i < solver->set->count; i++) {
        struct variable variable = level->variables[solver->set->variables[i]];
        double alpha = fabs(solver->block.value[i]);
        double sign = level->dimensions == 1 ? level->directions[variable.direction].x : 1;
        gain += (alpha - variable.alpha) *
                (level_slope(level, variable) + sign * block_slope(&solver->block, i)) / 2;
        move_variable(solver, level, solver->set->variables[i], alpha);
    }
    return gain;
}

/* With a linear kernel, the rough time of a round: its kernel values, its visits to single points,
 * and its pair steps. */
static double linear_work(const struct solver *solver, const struct level *level, double values,
                          double visits, double steps)
{
    double passes = VISIT_COST * (visits + (double)level->point_count);
    return matrix_nanoseconds(solver->matrix, 2 * values + passes) +
           steps * (double)solver->set->count / 3;
}

static bool work_on_block(struct solver *solver, struct level *level, size_t size, double goal)
{
    struct working_set *set = solver->set;
    survey_select(solver->survey, level, size, solver->marks, set);
    if (!block_load(solver->context, &solver->block, solver->matrix, solver->precision,
                    solver->problem, level, solver->survey, set))
        return false;
    bool is_whole = set->count == level->variable_count;
    double final_goal = (is_whole ? WHOLE_GOAL_SHARE : BLOCK_GOAL_SHARE) * goal;
    double block_goal = fmax(is_whole ? 0 : BLOCK_GAP_SHARE * solver->survey->gap, final_goal);
    final_goal =
        fmax(final_goal, fmin(block_goal, 10 * noise_in_f(solver))); /* no use below that */
    size_t allowed = (is_whole ? STEPS_PER_MEMBER_IF_WHOLE : STEPS_PER_MEMBER) * set->count;
    size_t steps = block_solve(solver->context, &solver->block, block_goal, final_goal,
                               smaller(allowed, solver->most_steps - solver->steps));
    solver->steps += steps;
    solver->block_rate =
        unload_block(solver, level) /
        linear_work(solver, level, (double)(set->count * set->count) / 2, 0, (double)steps);
    return spread_changes(solver, level);
}

/* Sweeps suit many features, and blocks few. Each round goes to the one that last gained faster;
 * since gains dwindle, the other soon gets its turn again. */
static bool work_on_level(struct solver *solver, struct level *level, size_t size, double goal)
{
    if (matrix_linear_points(solver->matrix) && level->variable_count > size &&
        solver->sweep_rate > 0 && solver->sweep_rate >= solver->block_rate) {
        struct yield yield;
        if (!sweep_level(solver, level,
                         fmax(BLOCK_GAP_SHARE * solver->survey->gap, BLOCK_GOAL_SHARE * goal),
                         &yield))
            return false;
        solver->steps += (size_t)yield.steps / VISITS_PER_STEP;
        solver->sweep_rate = yield.gain > 0
                                 ? yield.gain / linear_work(solver, level, 0, 3 * yield.steps, 0)
                                 : solver->block_rate / 16;
        solver->sweep_rate = fmin(solver->sweep_rate, DBL_MAX);
        if (solver->changes.count > 0)
            return spread_changes(solver, level);
    }
    return work_on_block(solver, level, size, goal);
}

/* Keeps the working set's members, under their numbers in the child. */
static void carry_set_down(struct working_set *set, const struct level *child)
{
    size_t kept = 0;
    for (size_t i = 0, v = 0; i < set->count; i++) {
        while (v < child->variable_count && child->parent_variable[v] < set->variables[i])
            v++;
        if (v < child->variable_count && child->parent_variable[v] == set->variables[i])
            set->variables[kept++] = (uint32_t)v;
    }
    set->count = kept;
}

/* Solves the level of the `active` variables in solver->listed, and brings the result back. */
static enum outcome solve_shrunk(struct solver *solver, struct level *level, size_t active,
                                 double goal)
{
    struct level child;
    enum outcome outcome = FAILED;
    if (level_shrink(solver->context, level, solver->listed, active, &child)) {
        carry_set_down(solver->set, &child);
        outcome = solve_level(solver, &child, fmax(goal, CHILD_GAP_SHARE * solver->survey->gap));
    }
    if (outcome != FAILED) {
        for (size_t i = 0; i < solver->set->count; i++)
            solver->set->variables[i] = child.parent_variable[solver->set->variables[i]];
        level_merge(level, &child, &solver->changes);
        if (outcome != TOO_COARSE && !spread_changes_outside(solver, level, &child))
            outcome = FAILED;
    }
    level_free(&child);
    return outcome;
}

/* Whether the level is finished, for better or worse, and if so how. */
static bool is_finished(struct solver *solver, double goal, enum outcome *outcome)
{
    double gap = solver->survey->gap;
    if (!(solver->survey->slope_sum < STEEPEST[solver->precision]) || is_too_coarse(solver, gap))
        *outcome = TOO_COARSE;
    else if (gap < goal)
        *outcome = SOLVED;
    else if (solver->steps >= solver->most_steps || gap < noise_in_f(solver))
        *outcome = STALLED;
    else if (!report_progress(solver, gap))
        *outcome = FAILED;
    else
        return false;
    return true;
}

enum outcome solve_level(struct solver *solver, struct level *level, double goal)
{
    for (size_t round = 1;; round++) {
        enum outcome outcome = FAILED;
        struct set_plan plan = plan_set(solver, level);
        survey_level(solver->survey, solver->problem, level, plan.newcomers);
        if (is_finished(solver, goal, &outcome))
            return outcome;

        size_t active = level->variable_count;
        if (solver->stopping.shrinking && active > plan.size && round % ROUNDS_BETWEEN_SHRINKS == 0)
            active = survey_active(solver->survey, level, solver->listed);
        if ((double)active < MOST_KEPT * (double)level->variable_count) {
            outcome = solve_shrunk(solver, level, active, goal);
            if (outcome == TOO_COARSE || outcome == FAILED)
                return outcome;
        } else if (!work_on_level(solver, level, plan.size, goal)) {
            return FAILED;
        } else if (solver->changes.count == 0) {
            return solver->precision == SINGLE ? TOO_COARSE : STALLED;
        }
    }
}
