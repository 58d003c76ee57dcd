/* With M the members' Hessian, g their gradient and A their groups' indicators, a Newton step d
 * solves M d = -g - A lambda with A' d = 0. Adding a constant within each group to M changes no
 * such step, and makes M positive definite. With M = R' R we keep z = -R'^-1 g and W = R'^-1 A up
 * to date, so that lambda is a least-squares fit of z by W, and d = R^-1 (z - W lambda). */
#include "solver/newton.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* Added to each diagonal entry, in roundings of it, so that noise leaves M positive definite. */
static const double RIDGE = 32;
/* In ridges. A pivot further below 0 means a kernel that is not positive definite. */
static const double WORST_PIVOT = -1e3;

enum { MEMBERS_PER_JOINER = 8, SMALLEST_BATCH = 4 };

struct newton {
    struct block *block;
    struct triangle factor; /* R */
    double shift;           /* the constant added within a group */
    uint32_t *members;
    bool *is_member;
    double *z, *w[MOST_GROUPS];
    double *step, *column;
    batch_line *batch; /* the columns of R of several variables that are about to join */
    double *weights;   /* by variable: 1 over its diagonal entry */
    /* Moves that are not yet in the block's gradient. */
    size_t moved_count;
    const void **moved_rows;
    double *moved_by;
    double *pending; /* by member */
    struct pool storage;
};

static bool open_newton(struct block *block, struct newton *newton)
{
    csvm_context *context = block->context;
    size_t capacity = block->count;
    size_t stride = triangle_stride(capacity);
    *newton = (struct newton){.block = block, .factor.stride = stride};
    struct pool *pool = &newton->storage;
    newton->factor.rows = pool_take(context, pool, capacity * stride, sizeof(double));
    newton->batch = pool_take(context, pool, capacity + 1, sizeof *newton->batch);
    newton->members = pool_take(context, pool, capacity, sizeof *newton->members);
    newton->is_member = pool_take_zeroed(context, pool, block->lanes->length, sizeof(bool));
    newton->moved_rows = pool_take(context, pool, capacity, sizeof *newton->moved_rows);
    double **vectors[] = {&newton->z,      &newton->w[0],     &newton->w[1],    &newton->step,
                          &newton->column, &newton->moved_by, &newton->pending, &newton->weights};
    for (size_t i = 0; i < sizeof vectors / sizeof *vectors; i++)
        *vectors[i] = pool_take_zeroed(context, pool, stride, sizeof(double));
    newton->shift = block->groups > 0 ? block->typical_size : 0;
    return context_ok(context) && block->typical_size > 0;
}

static double diagonal_size(const struct block *block, size_t variable)
{
    return fmax(block_hessian(block, variable, variable), block->typical_size);
}

static double ridge_of(const struct block *block, size_t variable)
{
    return RIDGE * (block->precision == SINGLE ? FLT_EPSILON : DBL_EPSILON) *
           diagonal_size(block, variable);
}

static double dot(const double *a, const double *b, size_t count)
{
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

/* An entry of M, without the ridge. */
static double entry_of(const struct newton *newton, size_t i, size_t j)
{
    const struct block *block = newton->block;
    return block_hessian(block, i, j) + newton->shift * (block->group[i] == block->group[j]);
}

/* Leaves the variable's column of R in newton->column, and returns the square of its pivot. */
static double try_member(struct newton *newton, size_t variable)
{
    size_t size = newton->factor.size;
    for (size_t i = 0; i < size; i++)
        newton->column[i] = entry_of(newton, variable, newton->members[i]);
    newton->block->factor_loops->solve_transposed(&newton->factor, newton->column);
    return entry_of(newton, variable, variable) + ridge_of(newton->block, variable) -
           dot(newton->column, newton->column, size);
}

static void add_member(struct newton *newton, size_t variable, double pivot_squared)
{
    const struct block *block = newton->block;
    size_t size = newton->factor.size++;
    double pivot = sqrt(fmax(pivot_squared, ridge_of(block, variable)));
    newton->z[size] =
        (-block_gradient(block, variable) - dot(newton->column, newton->z, size)) / pivot;
    for (size_t g = 0; g < block->groups; g++)
        newton->w[g][size] =
            ((block->group[variable] == g) - dot(newton->column, newton->w[g], size)) / pivot;
    newton->column[size] = pivot;
    triangle_append(&newton->factor, newton->column);
    newton->members[size] = (uint32_t)variable;
    newton->pending[size] = 0;
    newton->is_member[variable] = true;
    newton->weights[variable] = 1 / diagonal_size(block, variable);
}

static void note_move(struct newton *newton, size_t position)
{
    newton->moved_rows[newton->moved_count] = block_row(newton->block, newton->members[position]);
    newton->moved_by[newton->moved_count] = newton->pending[position];
    newton->moved_count += newton->pending[position] != 0;
    newton->pending[position] = 0;
}

static void remove_member(struct newton *newton, size_t position)
{
    size_t after = newton->factor.size - position - 1;
    note_move(newton, position);
    block_update_masks(newton->block, newton->members[position]);
    newton->is_member[newton->members[position]] = false;
    memmove(newton->members + position, newton->members + position + 1, after * sizeof(uint32_t));
    memmove(newton->pending + position, newton->pending + position + 1, after * sizeof(double));
    double *solutions[] = {newton->z, newton->w[0], newton->w[1]};
    newton->block->factor_loops->remove(&newton->factor, position, solutions,
                                        1 + newton->block->groups);
}

/* One step of a blocked Cholesky factorisation. Variables that the members already span stay out.
 */
static void enrol_batch(struct newton *newton, const uint32_t *variables, size_t count)
{
    const struct factor_loops *loops = newton->block->factor_loops;
    batch_line *batch = newton->batch;
    batch_line schur[BATCH_COLUMNS];
    size_t size = newton->factor.size;
    for (size_t i = 0; i < size + count; i++) {
        double *line = i < size ? batch[i] : schur[i - size];
        size_t variable = i < size ? newton->members[i] : variables[i - size];
        memset(line, 0, sizeof *batch);
        for (size_t c = 0; c < count; c++)
            line[c] = entry_of(newton, variable, variables[c]);
    }
    loops->solve_batch(&newton->factor, batch);
    loops->subtract_gram(batch, size, schur, count);
    for (size_t c = 0; c < count; c++) {
        double ridge = ridge_of(newton->block, variables[c]);
        double pivot_squared = schur[c][c] + ridge;
        if (!(pivot_squared > 4 * ridge))
            continue;
        for (size_t i = 0; i < size; i++)
            newton->column[i] = batch[i][c];
        add_member(newton, variables[c], pivot_squared);
        double inverse = 1 / sqrt(pivot_squared);
        for (size_t j = 0; j < BATCH_COLUMNS; j++)
            batch[size][j] = schur[c][j] * inverse;
        loops->subtract_gram(batch + size++, 1, schur, count);
    }
}

/* Those that stay out may join later as violators. */
static void enrol_free_variables(struct newton *newton)
{
    const struct block *block = newton->block;
    uint32_t variables[BATCH_COLUMNS] = {0};
    size_t count = 0;
    for (uint32_t i = 0; i < block->count; i++) {
        variables[count] = i;
        count += block_is_free(block, i);
        if (count == BATCH_COLUMNS || (count > 0 && i + 1 == block->count)) {
            enrol_batch(newton, variables, count);
            count = 0;
        }
    }
}

/* Writes z - W lambda. A group with no members has a column of zeros, and is passed over. */
static void project(const struct newton *newton, const size_t *group_sizes, double *residual)
{
    size_t size = newton->factor.size;
    const double *first = newton->w[0];
    const double *second = newton->w[1];
    double a = group_sizes[0] ? dot(first, first, size) : 1;
    double d = group_sizes[1] ? dot(second, second, size) : 1;
    double b = group_sizes[0] && group_sizes[1] ? dot(first, second, size) : 0;
    double p = group_sizes[0] ? dot(first, newton->z, size) : 0;
    double q = group_sizes[1] ? dot(second, newton->z, size) : 0;
    double lambda[2] = {(d * p - b * q) / (a * d - b * b), (a * q - b * p) / (a * d - b * b)};
    for (size_t i = 0; i < size; i++)
        residual[i] = newton->z[i] - lambda[0] * first[i] - lambda[1] * second[i];
}

/* Sets newton->step, and leaves R times it in newton->column. */
static void find_step(struct newton *newton)
{
    const struct block *block = newton->block;
    size_t size = newton->factor.size;
    size_t group_sizes[MOST_GROUPS] = {0};
    for (size_t i = 0; block->groups > 0 && i < size; i++)
        group_sizes[block->group[newton->members[i]]]++;
    project(newton, group_sizes, newton->column);
    memcpy(newton->step, newton->column, size * sizeof(double));
    block->factor_loops->solve(&newton->factor, newton->step);

    /* Rounding must not wear away the equalities. A wild row takes little of the correction. */
    double excess[MOST_GROUPS] = {0};
    double total_weight[MOST_GROUPS] = {0};
    for (size_t i = 0; block->groups > 0 && i < size; i++) {
        excess[block->group[newton->members[i]]] += newton->step[i];
        total_weight[block->group[newton->members[i]]] += newton->weights[newton->members[i]];
    }
    for (size_t i = 0; block->groups > 0 && i < size; i++) {
        size_t g = block->group[newton->members[i]];
        newton->step[i] -= excess[g] * (newton->weights[newton->members[i]] / total_weight[g]);
    }
}

/* Goes along the step as far as the bounds allow. False if it could go all the way. */
static bool advance_to_bound(struct newton *newton)
{
    struct block *block = newton->block;
    size_t size = newton->factor.size;
    size_t blocker = size;
    double length = 1;
    for (size_t i = 0; i < size; i++) {
        size_t v = newton->members[i];
        double speed = fabs(newton->step[i]);
        double room = newton->step[i] > 0 ? block->high[v] - block->value[v]
                                          : block->value[v] - block->low[v];
        if (!(speed < INFINITY))
            return false;
        if (room < length * speed) {
            length = room / speed;
            blocker = i;
        }
    }
    for (size_t i = 0; i < size; i++) {
        size_t v = newton->members[i];
        double value = block_clip(block, v, block->value[v] + length * newton->step[i]);
        if (i == blocker)
            value = newton->step[i] > 0 ? block->high[v] : block->low[v];
        newton->pending[i] += value - block->value[v];
        newton->z[i] -= length * newton->column[i];
        block->value[v] = value;
    }
    if (blocker < size)
        remove_member(newton, blocker);
    return blocker < size;
}

static void update_gradient(struct newton *newton)
{
    for (size_t i = 0; i < newton->factor.size; i++) {
        note_move(newton, i);
        block_update_masks(newton->block, newton->members[i]);
    }
    newton->block->loops->add_rows(newton->block->lanes, newton->moved_rows, newton->moved_by,
                                   newton->moved_count);
    newton->moved_count = 0;
}

/* Of the maximal violating pair, the one further from the gradient that the members share. */
static size_t choose_joiner(const struct newton *newton, struct choice choice)
{
    const struct block *block = newton->block;
    for (size_t i = 0; block->groups > 0 && i < newton->factor.size; i++) {
        if (block->group[newton->members[i]] == choice.group) {
            double shared = block_gradient(block, newton->members[i]);
            return shared - block_gradient(block, choice.first) >=
                           block_gradient(block, choice.last) - shared
                       ? choice.first
                       : choice.last;
        }
    }
    return choice.first;
}

/* If a member is itself the worst violator, the ridge or rounding has made z stale. */
static bool admit(struct newton *newton, size_t variable)
{
    if (newton->is_member[variable]) {
        for (size_t i = 0; i < newton->factor.size; i++)
            newton->z[i] = -block_gradient(newton->block, newton->members[i]);
        newton->block->factor_loops->solve_transposed(&newton->factor, newton->z);
        return true;
    }
    double pivot_squared = try_member(newton, variable);
    if (!(pivot_squared > WORST_PIVOT * ridge_of(newton->block, variable)))
        return false;
    add_member(newton, variable, pivot_squared);
    return true;
}

/* Lets several of the worst violators join at once, which saves passes over a large factor. Some
 * will leave again, so they are few beside the members. False if none joined. */
static bool admit_batch(struct newton *newton, double goal)
{
    struct block *block = newton->block;
    size_t size = newton->factor.size;
    size_t most = smaller(size / MEMBERS_PER_JOINER, BATCH_COLUMNS);
    if (most < SMALLEST_BATCH)
        return false;
    uint32_t variables[BATCH_COLUMNS] = {0};
    size_t count = 0;
    while (count < most) {
        struct choice choice = block_choose(block);
        size_t joiner = choose_joiner(newton, choice);
        if (!(choice.violation >= goal) || newton->is_member[joiner])
            break;
        variables[count++] = (uint32_t)joiner;
        block_mask(block, joiner);
    }
    for (size_t c = 0; c < count; c++)
        block_update_masks(block, variables[c]);
    if (count > 0)
        enrol_batch(newton, variables, count);
    return newton->factor.size > size;
}

size_t newton_steps(struct block *block, double goal, size_t most_steps)
{
    struct newton newton;
    size_t steps = 0;
    bool goes_on = open_newton(block, &newton);
    if (goes_on)
        enrol_free_variables(&newton);
    while (goes_on) {
        do {
            find_step(&newton);
            steps++;
        } while (advance_to_bound(&newton));
        update_gradient(&newton);
        struct choice choice = block_choose(block);
        goes_on = choice.violation >= goal && steps < most_steps &&
                  (admit_batch(&newton, goal) || admit(&newton, choose_joiner(&newton, choice)));
    }
    pool_free(&newton.storage);
    return steps;
}
