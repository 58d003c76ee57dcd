/* A single variable cannot move and keep an equality, so the sweeps pay a penalty for breaking it,
 * whose multiplier follows after each pass (the augmented Lagrangian). What is left is mended at
 * the end. */
#include "solver/sweeps.h"

#include <math.h>
#include <stdlib.h>

enum { LEVELS_OF_WORK = 4, MOST_PASSES = 50, LOOK_AHEAD = 4, CACHE_LINE = 64, MOST_FETCHED = 512 };
static const double PENALTY_SHARE = 0.1; /* of the mean squared norm */

struct member {
    uint32_t variable, point; /* the point is the matrix's */
    const struct direction *direction;
    double alpha, bound;
    double slope; /* at the start */
    double curvature;
};

struct sweep {
    const struct linear_loops *loops;
    const struct point_table *table;
    size_t dimensions;
    double shift, penalty;
    struct member *members; /* the first `active` are still being visited */
    size_t count, active;
    /* All that has changed since the start: w, the sum of beta, and each group's sum. */
    double *w[2], total[2], excess[MOST_GROUPS];
    double multipliers[MOST_GROUPS];
};

static void enrol(struct sweep *sweep, const struct level *level)
{
    double norms = 0;
    for (uint32_t v = 0; v < level->variable_count; v++) {
        struct variable variable = level->variables[v];
        const struct direction *u = &level->directions[variable.direction];
        uint32_t point = level->points[variable.point];
        norms += sweep->table->norms[point];
        sweep->members[v] = (struct member){v,
                                            point,
                                            u,
                                            variable.alpha,
                                            level->bounds[variable.point],
                                            level_slope(level, variable),
                                            (sweep->table->norms[point] + sweep->shift) *
                                                (u->x * u->x + u->y * u->y)};
    }
    sweep->count = sweep->active = level->variable_count;
    sweep->penalty *= norms / (double)sweep->count;
}

static void move(struct sweep *sweep, struct member *member, double alpha)
{
    const struct direction *u = member->direction;
    double step = alpha - member->alpha;
    member->alpha = alpha;
    for (size_t k = 0; k < sweep->dimensions; k++) {
        sweep->loops->add(sweep->table, member->point, step * (k ? u->y : u->x), sweep->w[k]);
        sweep->total[k] += step * (k ? u->y : u->x);
    }
    sweep->excess[u->group] += step * u->x;
}

static double present_slope(const struct sweep *sweep, const struct member *member)
{
    const struct direction *u = member->direction;
    double slope = member->slope -
                   u->x * (sweep->multipliers[u->group] + sweep->penalty * sweep->excess[u->group]);
    for (size_t k = 0; k < sweep->dimensions; k++)
        slope -= (k ? u->y : u->x) * (sweep->loops->dot(sweep->table, member->point, sweep->w[k]) +
                                      sweep->shift * sweep->total[k]);
    return slope;
}

/* In random order, each row would otherwise wait for memory. */
static void fetch(const struct point_table *table, size_t point)
{
    size_t first = table->starts ? table->starts[point] : point * table->features;
    size_t count = table->starts ? table->starts[point + 1] - first : table->features;
    for (size_t at = 0; at < smaller(count * sizeof(double), MOST_FETCHED); at += CACHE_LINE) {
        __builtin_prefetch((const char *)table->values + first * sizeof(double) + at);
        if (table->starts)
            __builtin_prefetch((const char *)(table->slots + first) + at / 2);
    }
}

static void swap(struct member *a, struct member *b)
{
    struct member first = *a;
    *a = *b;
    *b = first;
}

/* Returns the largest violation that it met. A member that is held at a bound by more than
 * `slack` is not visited again. */
static double pass(struct sweep *sweep, struct random *random, double slack)
{
    struct member *members = sweep->members;
    size_t count = sweep->active;
    double worst = 0;
    for (size_t i = count; i > 1; i--)
        swap(&members[i - 1], &members[(uint64_t)random_next(random) * i >> 31]);
    sweep->active = 0;
    for (size_t i = 0; i < count; i++) {
        struct member *member = &members[i];
        if (sweep->table->starts)
            __builtin_prefetch(
                &sweep->table->starts[members[smaller(i + 2 * LOOK_AHEAD, count - 1)].point]);
        fetch(sweep->table, members[smaller(i + LOOK_AHEAD, count - 1)].point);
        double slope = present_slope(sweep, member);
        double alpha = member->alpha + slope / (member->curvature + sweep->penalty);
        alpha = alpha > 0 ? (alpha < member->bound ? alpha : member->bound) : 0;
        bool moves = alpha != member->alpha && alpha < INFINITY;
        if (moves) {
            worst = fabs(slope) > worst ? fabs(slope) : worst;
            move(sweep, member, alpha);
        }
        if (moves || fabs(slope) < slack)
            swap(&members[sweep->active++], member);
    }
    for (size_t g = 0; g < MOST_GROUPS; g++)
        sweep->multipliers[g] += sweep->penalty * sweep->excess[g];
    return worst;
}

static bool is_free(const struct member *member)
{
    return member->alpha > 0 && member->alpha < member->bound;
}

/* The free members share out each excess. Failing that, moves that added to it are taken back. */
static void mend_equalities(struct sweep *sweep, const struct level *level)
{
    size_t left[MOST_GROUPS] = {0};
    struct member *end = sweep->members + sweep->count;
    for (const struct member *member = sweep->members; member < end; member++)
        left[member->direction->group] += is_free(member);
    for (struct member *member = sweep->members; member < end; member++) {
        size_t g = member->direction->group;
        if (!is_free(member))
            continue;
        double alpha = member->alpha - member->direction->x * sweep->excess[g] / (double)left[g]--;
        move(sweep, member, fmin(fmax(alpha, 0), member->bound));
    }
    for (struct member *member = sweep->members; member < end; member++) {
        double start = level->variables[member->variable].alpha;
        double surplus = member->direction->x * sweep->excess[member->direction->group];
        if (surplus * (member->alpha - start) > 0 && fabs(surplus) > 1e-15 * member->alpha)
            move(sweep, member,
                 fabs(surplus) < fabs(member->alpha - start) ? member->alpha - surplus : start);
    }
}

static double gain_of(const struct sweep *sweep, const struct level *level)
{
    double gain = 0;
    for (const struct member *member = sweep->members; member < sweep->members + sweep->count;
         member++)
        gain += (member->alpha - level->variables[member->variable].alpha) * member->slope;
    for (size_t k = 0; k < sweep->dimensions; k++) {
        gain -= sweep->shift * sweep->total[k] * sweep->total[k] / 2;
        for (size_t j = 0; j < sweep->table->features; j++)
            gain -= sweep->w[k][j] * sweep->w[k][j] / 2;
    }
    return gain;
}

/* A point's changes must come together, so the members go back in order. */
static void unload(struct solver *solver, struct level *level, const struct sweep *sweep)
{
    for (uint32_t i = 0; i < sweep->count; i++)
        solver->listed[sweep->members[i].variable] = i;
    for (size_t v = 0; v < sweep->count; v++)
        move_variable(solver, level, v, sweep->members[solver->listed[v]].alpha);
}

bool sweep_level(struct solver *solver, struct level *level, double goal, struct yield *yield)
{
    csvm_context *context = solver->context;
    struct pool pool = {0};
    struct sweep sweep = {.loops = matrix_simd(solver->matrix)->linear,
                          .table = matrix_linear_points(solver->matrix),
                          .dimensions = level->dimensions,
                          .shift = solver->problem->kernel_shift,
                          .penalty = solver->problem->groups > 0 ? PENALTY_SHARE : 0};
    sweep.members = pool_take(context, &pool, level->variable_count, sizeof *sweep.members);
    for (size_t k = 0; k < sweep.dimensions; k++)
        sweep.w[k] = pool_take_zeroed(context, &pool, weights_length(sweep.table), sizeof(double));
    for (size_t g = 0; g < solver->problem->groups; g++)
        sweep.multipliers[g] = -level_rho(level, solver->survey, g);
    solver->changes.count = 0;
    if (context_ok(context)) {
        enrol(&sweep, level);
        size_t visits = 0;
        double worst = solver->survey->gap;
        for (size_t passes = 0;
             passes < MOST_PASSES && worst >= goal / 2 && visits < LEVELS_OF_WORK * sweep.count;
             passes++) {
            visits += sweep.active;
            worst = pass(&sweep, &solver->random, worst / 4);
        }
        if (solver->problem->groups > 0)
            mend_equalities(&sweep, level);
        *yield = (struct yield){gain_of(&sweep, level), (double)visits};
        if (yield->gain > 0)
            unload(solver, level, &sweep);
    }
    pool_free(&pool);
    return context_ok(context);
}
