/* A single variable cannot move and keep an equality, so the sweeps pay a penalty for breaking it,
 * whose multiplier follows after each pass (the augmented Lagrangian). What is left is mended at
 * the end. */
#include "solver/sweeps.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_STEPS_PER_VARIABLE = 4, MOST_PASSES = 50, LOOK_AHEAD = 4 };
static const double PENALTY = 0.1; /* times the typical squared norm */

struct member {
    uint32_t variable, point; /* the point is the matrix's */
    const struct direction *direction;
    double alpha, bound;
    double gradient; /* at the start */
    double curvature;
};

struct sweep {
    const struct linear_loops *loops;
    const struct point_table *table;
    size_t dimensions;
    double shift, penalty;
    struct member *members; /* the first `visited` are still being visited */
    size_t count, visited;
    /* All that has changed since the start: w, the sum of beta, and each group's sum. */
    double *w[2], total[2], excess[MOST_GROUPS];
    double multipliers[MOST_GROUPS];
};

static void enrol(struct sweep *sweep, const struct active_set *active)
{
    for (uint32_t v = 0; v < active->variable_count; v++) {
        struct variable variable = active->variables[v];
        const struct direction *u = &active->directions[variable.direction];
        uint32_t point = active->points[variable.point];
        sweep->members[v] = (struct member){v,
                                            point,
                                            u,
                                            variable.alpha,
                                            active->bounds[variable.point],
                                            gradient_of(active, variable),
                                            (sweep->table->norms[point] + sweep->shift) *
                                                (u->x * u->x + u->y * u->y)};
    }
    sweep->count = sweep->visited = active->variable_count;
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

static double present_gradient(const struct sweep *sweep, const struct member *member)
{
    const struct direction *u = member->direction;
    double gradient = member->gradient + u->x * (sweep->multipliers[u->group] +
                                                 sweep->penalty * sweep->excess[u->group]);
    for (size_t k = 0; k < sweep->dimensions; k++)
        gradient +=
            (k ? u->y : u->x) * (sweep->loops->dot(sweep->table, member->point, sweep->w[k]) +
                                 sweep->shift * sweep->total[k]);
    return gradient;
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
    size_t count = sweep->visited;
    double worst = 0;
    for (size_t i = count; i > 1; i--)
        swap(&members[i - 1], &members[(uint64_t)random_next(random) * i >> 31]);
    sweep->visited = 0;
    for (size_t i = 0; i < count; i++) {
        struct member *member = &members[i];
        /* In random order, each row would otherwise wait for memory. */
        if (sweep->table->starts)
            __builtin_prefetch(
                &sweep->table->starts[members[smaller(i + 2 * LOOK_AHEAD, count - 1)].point]);
        sweep->loops->prefetch(sweep->table, members[smaller(i + LOOK_AHEAD, count - 1)].point);
        double gradient = present_gradient(sweep, member);
        double alpha = member->alpha - gradient / (member->curvature + sweep->penalty);
        alpha = alpha > 0 ? (alpha < member->bound ? alpha : member->bound) : 0;
        bool moves = alpha != member->alpha && alpha < INFINITY;
        if (moves) {
            worst = fabs(gradient) > worst ? fabs(gradient) : worst;
            move(sweep, member, alpha);
        }
        if (moves || fabs(gradient) < slack)
            swap(&members[sweep->visited++], member);
    }
    for (size_t g = 0; g < MOST_GROUPS; g++)
        sweep->multipliers[g] += sweep->penalty * sweep->excess[g];
    return worst;
}

static bool is_inside(const struct member *member)
{
    return member->alpha > 0 && member->alpha < member->bound;
}

/* Restores each equality by spreading its excess over the free variables, in inverse proportion to
 * their curvature. If bounds leave some over, the moves that caused it are taken back. */
static void mend_equalities(struct sweep *sweep, const struct active_set *active)
{
    double weight_left[MOST_GROUPS] = {0};
    struct member *end = sweep->members + sweep->count;
    for (const struct member *member = sweep->members; member < end; member++)
        weight_left[member->direction->group] +=
            is_inside(member) / (member->curvature + sweep->penalty);
    for (struct member *member = sweep->members; member < end; member++) {
        size_t g = member->direction->group;
        if (!is_inside(member))
            continue;
        double weight = 1 / (member->curvature + sweep->penalty);
        double part = sweep->excess[g] * weight / fmax(weight_left[g], weight);
        weight_left[g] -= weight;
        move(sweep, member,
             fmin(fmax(member->alpha - member->direction->x * part, 0), member->bound));
    }
    for (struct member *member = sweep->members; member < end; member++) {
        double start = active->variables[member->variable].alpha;
        double surplus = member->direction->x * sweep->excess[member->direction->group];
        if (surplus * (member->alpha - start) > 0 && fabs(surplus) > 1e-15 * member->alpha)
            move(sweep, member,
                 fabs(surplus) < fabs(member->alpha - start) ? member->alpha - surplus : start);
    }
}

static double gain_of(const struct sweep *sweep, const struct active_set *active)
{
    double gain = 0;
    for (const struct member *member = sweep->members; member < sweep->members + sweep->count;
         member++)
        gain -= (member->alpha - active->variables[member->variable].alpha) * member->gradient;
    for (size_t k = 0; k < sweep->dimensions; k++) {
        gain -= sweep->shift * sweep->total[k] * sweep->total[k] / 2;
        for (size_t j = 0; j < sweep->table->features; j++)
            gain -= sweep->w[k][j] * sweep->w[k][j] / 2;
    }
    return gain;
}

/* A point's changes must come together, so the members go back in order. */
static void unload(struct solver *solver, struct active_set *active, const struct sweep *sweep)
{
    for (uint32_t i = 0; i < sweep->count; i++)
        solver->listed[sweep->members[i].variable] = i;
    for (size_t v = 0; v < sweep->count; v++)
        move_variable(solver, active, v, sweep->members[solver->listed[v]].alpha);
}

bool sweep_active_set(struct solver *solver, struct active_set *active, double goal,
                      struct sweep_result *result)
{
    csvm_context *context = solver->context;
    struct pool pool = {0};
    struct sweep sweep = {
        .loops = matrix_features(solver->matrix)->loops,
        .table = matrix_features(solver->matrix)->table,
        .dimensions = active->dimensions,
        .shift = solver->problem->kernel_shift,
        .penalty = solver->problem->groups > 0 ? PENALTY * solver->block.typical_size : 0};
    sweep.members = pool_take(context, &pool, active->variable_count, sizeof *sweep.members);
    for (size_t k = 0; k < sweep.dimensions; k++)
        sweep.w[k] = pool_take_zeroed(context, &pool, weights_length(sweep.table), sizeof(double));
    for (size_t g = 0; g < solver->problem->groups; g++)
        sweep.multipliers[g] = -equality_multiplier(active, solver->violators, g);
    if (context_ok(context)) {
        enrol(&sweep, active);
        size_t visits = 0;
        double worst = solver->violators->violation;
        for (size_t passes = 0; passes < MOST_PASSES && worst >= goal / 2 &&
                                visits < MOST_STEPS_PER_VARIABLE * sweep.count;
             passes++) {
            visits += sweep.visited;
            worst = pass(&sweep, &solver->random, worst / 4);
        }
        if (solver->problem->groups > 0)
            mend_equalities(&sweep, active);
        *result = (struct sweep_result){gain_of(&sweep, active), visits};
        if (result->gain > 0)
            unload(solver, active, &sweep);
    }
    pool_free(&pool);
    return context_ok(context);
}
