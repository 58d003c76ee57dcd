/* The decomposition method (Osuna, Freund and Girosi 1997; Joachims 1999): select a working set of
 * violators, minimise over it, and update the gradient. When many variables are stuck at their
 * bounds, shrink to the others, and check them all again afterwards. */
#include <float.h>
#include <math.h>

#include "solver/sweeps.h"

/* These numbers come from timing the benchmark's tasks, and the optimum is flat around them. */
enum { SMALLEST_SET = 256, POINTS_PER_MEMBER = 12, ROUNDS_BETWEEN_SHRINKS = 3 };
enum { STEPS_PER_MEMBER = 20, STEPS_PER_MEMBER_IF_WHOLE = 200 };
enum { ROUNDS_BETWEEN_TOURS = 4 };
enum { VISIT_COST = 25 /* in kernel values */, VISITS_PER_STEP = 10 };
static const size_t USUAL_LIMIT[PRECISIONS] = {[SINGLE] = 1536, [DOUBLE] = 1280};
/* A block is solved until its violation is this fraction of the active set's, */
static const double BLOCK_REDUCTION = 0.15;
/* but not below this fraction of the goal; the second is for a block of all the variables. */
static const double BLOCK_FLOOR = 0.3, WHOLE_BLOCK_FLOOR = 0.9;
static const double SHRUNK_REDUCTION = 0.001; /* likewise, for a shrunken set */
static const double WORTH_A_VISIT = 0.3;      /* likewise, the least violation of a neighbourhood */
static const double GOLDEN_RATIO = 1.618034;
static const double MOST_KEPT = 0.7;   /* of the variables, for a shrinking to pay */
static const double MOST_NOISE = 0.25; /* of the tolerance, in a single-precision result */
/* The block loops square a gradient, and mask a move with a score that must outweigh it. */
static const double STEEPEST[PRECISIONS] = {[SINGLE] = 1e15, [DOUBLE] = 1e150};

/* Single precision goes on for as long as it makes real progress, or can finish the job. */
static bool needs_more_precision(const struct solver *solver)
{
    double noise = noise_in_f(solver);
    bool is_quiet = noise < MOST_NOISE * solver->stopping.tolerance ||
                    10 * noise < solver->violators->violation;
    return !(solver->violators->gradient_norm < STEEPEST[solver->precision]) ||
           (solver->precision == SINGLE && !is_quiet);
}

struct set_plan {
    size_t size, newcomers;
};

/* A block should cost a small part of the update that follows it, and hold the free variables. An
 * ill-conditioned problem gains little from a block that lacks some of those, so there they come
 * first. */
static struct set_plan plan_working_set(const struct solver *solver,
                                        const struct active_set *active)
{
    size_t free_count = 0;
    for (size_t i = 0; i < solver->set->count; i++)
        free_count += is_free(active, active->variables[solver->set->variables[i]]);
    size_t size = matrix_features(solver->matrix) ? (size_t)(2 * sqrt((double)active->point_count))
                                                  : active->point_count / POINTS_PER_MEMBER;
    size = larger(size, SMALLEST_SET);
    size = larger(smaller(size, USUAL_LIMIT[solver->precision]), 2 * free_count);
    bool is_hard = solver->block.is_hard || solver->block.unfinished_steps > 0;
    size = smaller(pieces_of(size, MOST_TILE_POINTS) * MOST_TILE_POINTS,
                   is_hard ? LARGEST_BLOCK : USUAL_LIMIT[solver->precision]);
    if (!is_hard || 2 * free_count <= size)
        return (struct set_plan){size, size / 2};
    return (struct set_plan){size, larger(size - smaller(free_count, size), size / 8)};
}

/* Takes the block's values back into the active set. Returns by how much the objective falls. */
static double unload_block(struct solver *solver, struct active_set *active)
{
    double gain = 0;
    for (size_t i = 0; i < solver->set->count; i++) {
        struct variable variable = active->variables[solver->set->variables[i]];
        double alpha = fabs(solver->block.value[i]);
        double sign = active->dimensions == 1 ? active->directions[variable.direction].x : 1;
        gain -= (alpha - variable.alpha) *
                (gradient_of(active, variable) + sign * block_gradient(&solver->block, i)) / 2;
        move_variable(solver, active, solver->set->variables[i], alpha);
    }
    return gain;
}

/* Where sweeps are possible, the rough time of a round: its kernel values, its visits to single
 * points, and its SMO steps. */
static double round_time(const struct solver *solver, const struct active_set *active,
                         double values, double visits, double steps)
{
    double passes = VISIT_COST * (visits + (double)active->point_count);
    return matrix_nanoseconds(solver->matrix, 2 * values + passes) +
           steps * (double)solver->set->count / 3;
}

static bool minimise_block(struct solver *solver, struct active_set *active, size_t size,
                           bool is_whole, double goal)
{
    struct working_set *set = solver->set;
    select_working_set(solver->violators, active, size, solver->marks, set);
    if (!block_load(&solver->block, solver->precision, active, solver->violators, set))
        return false;
    double floor = (is_whole ? WHOLE_BLOCK_FLOOR : BLOCK_FLOOR) * goal;
    double smo_goal = fmax(is_whole ? 0 : BLOCK_REDUCTION * solver->violators->violation, floor);
    double newton_goal = fmax(floor, fmin(smo_goal, 10 * noise_in_f(solver)));
    size_t allowed = (is_whole ? STEPS_PER_MEMBER_IF_WHOLE : STEPS_PER_MEMBER) * set->count;
    size_t steps = block_solve(&solver->block, smo_goal, newton_goal,
                               smaller(allowed, solver->most_steps - solver->steps), &solver->work);
    solver->steps += steps;
    solver->block_rate =
        unload_block(solver, active) /
        round_time(solver, active, (double)(set->count * set->count) / 2, 0, (double)steps);
    return true;
}

static bool minimise_by_sweeps(struct solver *solver, struct active_set *active, double goal)
{
    struct sweep_result result;
    if (!sweep_active_set(solver, active,
                          fmax(BLOCK_REDUCTION * solver->violators->violation, BLOCK_FLOOR * goal),
                          &result))
        return false;
    solver->work.sweep_steps += result.steps;
    solver->steps += result.steps / VISITS_PER_STEP;
    double rate = result.gain / round_time(solver, active, 0, 3 * (double)result.steps, 0);
    solver->sweep_rate = fmin(result.gain > 0 ? rate : solver->block_rate / 16, DBL_MAX);
    return true;
}

/* Lowers the objective, and lists the changes of beta. With a linear kernel there are two ways:
 * sweeps suit many features, and blocks few. Each round goes to the one that last gained faster;
 * since gains dwindle, the other soon gets its turn again. */
static bool minimise(struct solver *solver, struct active_set *active, size_t size, double goal)
{
    bool sweeps = matrix_features(solver->matrix) && active->variable_count > size &&
                  solver->sweep_rate > 0 && solver->sweep_rate >= solver->block_rate;
    solver->changes.count = 0;
    if (sweeps && !minimise_by_sweeps(solver, active, goal))
        return false;
    return solver->changes.count > 0 ||
           minimise_block(solver, active, size, active->variable_count <= size, goal);
}

static size_t neighbourhood_size(size_t set_size)
{
    return set_size + set_size / 3;
}

static bool is_time_for_a_tour(const struct solver *solver, const struct active_set *active,
                               size_t round, size_t set_size)
{
    return solver->order && round % ROUNDS_BETWEEN_TOURS == 1 &&
           active->variable_count > neighbourhood_size(set_size);
}

/* When many variables are free, the worst violators lie far apart, and a block of them ignores the
 * variables that they interact with. So a tour takes one working set from each neighbourhood in
 * turn: a run of the variables, whose borders shift from tour to tour. The rounds in between move
 * beta from one neighbourhood to another, as an equality may need. */
static bool tour_neighbourhoods(struct solver *solver, struct active_set *active, size_t round,
                                size_t set_size, double goal)
{
    struct working_set usual = *solver->set;
    double least_violation = fmax(goal, WORTH_A_VISIT * solver->violators->violation);
    size_t length = neighbourhood_size(set_size);
    size_t end = length / 2 + (size_t)(fmod(GOLDEN_RATIO * (double)round, 1) * (double)length) / 2;
    for (size_t first = 0; first < active->variable_count && solver->steps < solver->most_steps;
         first = end, end += length) {
        struct active_set neighbourhood = *active;
        neighbourhood.variables += first;
        neighbourhood.variable_count = smaller(end, active->variable_count) - first;
        find_violators(solver->violators, solver->problem, &neighbourhood, set_size);
        solver->work.gradients += neighbourhood.variable_count;
        solver->set->count = solver->changes.count = 0;
        if (solver->violators->violation >= least_violation &&
            !(minimise_block(solver, &neighbourhood, set_size, false, goal) &&
              update_f(solver, active)))
            return false;
    }
    *solver->set = usual;
    solver->work.tours++;
    return true;
}

/* How many variables to shrink to, which are then in solver->listed; or 0 not to shrink. */
static size_t plan_shrinking(struct solver *solver, const struct active_set *active, size_t round,
                             size_t set_size)
{
    if (!solver->stopping.shrinking || active->variable_count <= set_size ||
        round % ROUNDS_BETWEEN_SHRINKS != 0)
        return 0;
    size_t kept = list_movable(solver->violators, active, solver->listed);
    return (double)kept < MOST_KEPT * (double)active->variable_count ? kept : 0;
}

/* Keeps the working set's members, under their numbers in the shrunken set. */
static void renumber_working_set(struct working_set *set, const struct active_set *shrunk)
{
    size_t kept = 0;
    for (size_t i = 0, v = 0; i < set->count; i++) {
        while (v < shrunk->variable_count && shrunk->parent_variable[v] < set->variables[i])
            v++;
        if (v < shrunk->variable_count && shrunk->parent_variable[v] == set->variables[i])
            set->variables[kept++] = (uint32_t)v;
    }
    set->count = kept;
}

/* Solves for the `kept` variables in solver->listed, and then reconstructs the others' gradient. */
static enum outcome solve_shrunk(struct solver *solver, struct active_set *active, size_t kept,
                                 double goal)
{
    struct active_set shrunk;
    enum outcome outcome = FAILED;
    if (active_set_shrink(solver->context, active, solver->listed, kept, &shrunk)) {
        renumber_working_set(solver->set, &shrunk);
        outcome =
            decompose(solver, &shrunk, fmax(goal, SHRUNK_REDUCTION * solver->violators->violation));
    }
    if (outcome != FAILED) {
        for (size_t i = 0; i < solver->set->count; i++)
            solver->set->variables[i] = shrunk.parent_variable[solver->set->variables[i]];
        active_set_merge(active, &shrunk, &solver->changes);
        if (outcome != TOO_COARSE && !update_f_outside(solver, active, &shrunk))
            outcome = FAILED;
    }
    active_set_free(&shrunk);
    return outcome;
}

static bool wants_order(const struct solver *solver, const struct active_set *active, size_t round)
{
    if (solver->has_wanted_order || round % ROUNDS_BETWEEN_TOURS != 1)
        return false;
    size_t free_count = 0;
    for (size_t v = 0; v < active->variable_count; v++)
        free_count += is_free(active, active->variables[v]);
    return free_count > USUAL_LIMIT[SINGLE];
}

static enum outcome check_stopping(struct solver *solver, double goal)
{
    double violation = solver->violators->violation;
    if (needs_more_precision(solver))
        return TOO_COARSE;
    if (violation < goal)
        return SOLVED;
    if (violation < noise_in_f(solver))
        return STALLED;
    if (solver->steps >= solver->most_steps)
        return OUT_OF_STEPS;
    return report_progress(solver, violation) ? UNFINISHED : FAILED;
}

enum outcome decompose(struct solver *solver, struct active_set *active, double goal)
{
    for (size_t round = 1;; round++) {
        measure_locality(solver, active);
        struct set_plan plan = plan_working_set(solver, active);
        find_violators(solver->violators, solver->problem, active, plan.newcomers);
        solver->work.gradients += active->variable_count;
        enum outcome outcome = check_stopping(solver, goal);
        if (outcome != UNFINISHED)
            return outcome;
        if (wants_order(solver, active, round))
            return WANTS_ORDER;

        size_t kept = plan_shrinking(solver, active, round, plan.size);
        if (kept > 0) {
            outcome = solve_shrunk(solver, active, kept, goal);
            if (outcome == TOO_COARSE || outcome == WANTS_ORDER || outcome == FAILED)
                return outcome;
        } else if (is_time_for_a_tour(solver, active, round, plan.size)) {
            if (!tour_neighbourhoods(solver, active, round, plan.size, goal))
                return FAILED;
        } else if (!minimise(solver, active, plan.size, goal) || !update_f(solver, active)) {
            return FAILED;
        } else if (solver->changes.count == 0) {
            return solver->precision == SINGLE ? TOO_COARSE : STALLED;
        }
    }
}
