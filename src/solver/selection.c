#include "solver/selection.h"

#include <math.h>
#include <string.h>

/* A stride that visits each member of a working set once, favouring neither end of the data. */
enum { PRIME_STRIDE = 4099 };

/* The eighth of the plane that a direction is in, once it is turned by a little under a sixteenth.
 * That keeps the directions of a ring off the borders. Opposite bins differ by 4. */
static uint8_t plane_bin(struct direction direction)
{
    double x = 0.9269 * direction.x - 0.3754 * direction.y;
    double y = 0.3754 * direction.x + 0.9269 * direction.y;
    bool is_odd_quarter = (x < 0) != (y < 0);
    return (uint8_t)(4 * (y < 0) + 2 * is_odd_quarter + ((fabs(y) > fabs(x)) != is_odd_quarter));
}

void assign_bins(const struct problem *problem, struct multipliers *multipliers)
{
    for (size_t i = 0; i < multipliers->direction_count; i++) {
        struct direction *direction = &multipliers->directions[i];
        if (problem->dimensions == 2) {
            direction->bin_up = plane_bin(*direction);
            direction->bin_down = direction->bin_up ^ (PLANE_BINS / 2);
        } else {
            direction->bin_up = (uint8_t)(2 * direction->group + (direction->x < 0));
            direction->bin_down = direction->bin_up ^ 1;
        }
    }
}

/* Hoare's selection: moves the `wanted` best to the front, with the least of them last. */
static void bring_best_forward(struct move *moves, size_t count, size_t wanted)
{
    ptrdiff_t goal = (ptrdiff_t)wanted - 1;
    for (ptrdiff_t low = 0, high = (ptrdiff_t)count - 1; low < high;) {
        double pivot = moves[goal].score;
        ptrdiff_t i = low;
        ptrdiff_t j = high;
        while (i <= j) {
            while (moves[i].score > pivot)
                i++;
            while (moves[j].score < pivot)
                j--;
            if (i <= j) {
                struct move move = moves[i];
                moves[i++] = moves[j];
                moves[j--] = move;
            }
        }
        low = j < goal ? i : low;
        high = goal < i ? j : high;
    }
}

static struct move *moves_of(struct violators *violators, size_t bin)
{
    return violators->moves + 2 * violators->quota * bin;
}

/* Cuts a bin's list to its quota. Returns the score that a move must beat to join it. */
static double trim(struct violators *violators, size_t bin)
{
    struct move *moves = moves_of(violators, bin);
    if (violators->counts[bin] <= violators->quota)
        return -INFINITY;
    bring_best_forward(moves, violators->counts[bin], violators->quota);
    violators->counts[bin] = violators->quota;
    return moves[violators->quota - 1].score;
}

static void enlist(struct violators *violators, size_t bin, struct move move, double *floors)
{
    moves_of(violators, bin)[violators->counts[bin]++] = move;
    if (violators->counts[bin] == 2 * violators->quota)
        floors[bin] = trim(violators, bin);
}

/* Added to the score of a move that a bound forbids. A branch would often be mispredicted. */
static const double FORBIDDEN[2] = {0, -INFINITY};

/* Returns the sum of the gradients' sizes. */
static double gather_moves(struct violators *violators, const struct active_set *shared)
{
    const struct active_set active = *shared; /* a copy, which the compiler can keep in registers */
    double floors[PLANE_BINS];
    double sum = 0;
    for (size_t bin = 0; bin < PLANE_BINS; bin++) {
        floors[bin] = -INFINITY;
        violators->counts[bin] = 0;
    }
    for (uint32_t v = 0; v < active.variable_count; v++) {
        struct variable variable = active.variables[v];
        const struct direction *direction = &active.directions[variable.direction];
        double gradient = gradient_of(&active, variable);
        double up = FORBIDDEN[variable.alpha >= active.bounds[variable.point]] - gradient;
        double down = FORBIDDEN[variable.alpha <= 0] + gradient;
        sum += fabs(gradient);
        if (up > floors[direction->bin_up])
            enlist(violators, direction->bin_up, (struct move){up, v}, floors);
        if (down > floors[direction->bin_down])
            enlist(violators, direction->bin_down, (struct move){down, v}, floors);
    }
    return sum;
}

void find_violators(struct violators *violators, const struct problem *problem,
                    const struct active_set *active, size_t wanted)
{
    violators->groups = problem->groups;
    violators->bins = problem->dimensions == 2 ? PLANE_BINS : 2 * larger(problem->groups, 1);
    violators->quota = wanted / violators->bins;
    violators->gradient_norm = gather_moves(violators, active);
    violators->violation = 0;
    for (size_t bin = 0; bin < violators->bins; bin++) {
        trim(violators, bin);
        const struct move *moves = moves_of(violators, bin);
        double best = -INFINITY;
        for (size_t i = 0; i < violators->counts[bin]; i++)
            best = moves[i].score > best ? moves[i].score : best;
        violators->best[bin] = best;
        /* An equality allows only pairs of moves that cancel. */
        if (violators->groups == 0)
            violators->violation = fmax(violators->violation, best);
        else if (bin % 2 == 1)
            violators->violation = fmax(violators->violation, best + violators->best[bin - 1]);
    }
}

static void admit(struct working_set *set, uint8_t *marks, uint32_t variable)
{
    if (!marks[variable])
        set->variables[set->count++] = variable;
    marks[variable] = 1;
}

/* Reads the marks back in order, and clears them. */
static void collect_marked(struct working_set *set, uint8_t *marks, size_t variable_count)
{
    uint8_t *mark = marks;
    for (size_t i = 0; i < set->count; i++) {
        mark = memchr(mark, 1, variable_count - (size_t)(mark - marks));
        set->variables[i] = (uint32_t)(mark - marks);
        *mark = 0;
    }
}

void select_working_set(const struct violators *violators, const struct active_set *active,
                        size_t size, uint8_t *marks, struct working_set *set)
{
    if (active->variable_count <= size) {
        for (set->count = 0; set->count < active->variable_count; set->count++)
            set->variables[set->count] = (uint32_t)set->count;
        return;
    }
    uint32_t old[LARGEST_BLOCK];
    size_t old_count = set->count;
    memcpy(old, set->variables, old_count * sizeof *old);
    set->count = 0;
    for (size_t bin = 0; bin < violators->bins; bin++)
        for (size_t i = 0; i < violators->counts[bin]; i++)
            admit(set, marks, violators->moves[2 * violators->quota * bin + i].variable);
    for (int free_only = 1; free_only >= 0; free_only--) {
        for (size_t i = 0; i < old_count && set->count < size; i++) {
            uint32_t variable = old[i * PRIME_STRIDE % old_count];
            if (!free_only || is_free(active, active->variables[variable]))
                admit(set, marks, variable);
        }
    }
    collect_marked(set, marks, active->variable_count);
}

size_t list_movable(const struct violators *violators, const struct active_set *active,
                    uint32_t *restrict movable)
{
    double floors[PLANE_BINS];
    for (size_t bin = 0; bin < violators->bins; bin++)
        floors[bin] = violators->groups == 0 ? -violators->violation : -violators->best[bin ^ 1];
    size_t count = 0;
    for (uint32_t v = 0; v < active->variable_count; v++) {
        struct variable variable = active->variables[v];
        const struct direction *direction = &active->directions[variable.direction];
        double gradient = gradient_of(active, variable);
        bool stays_low = (variable.alpha <= 0) & (-gradient < floors[direction->bin_up]);
        bool stays_high = (variable.alpha >= active->bounds[variable.point]) &
                          (gradient < floors[direction->bin_down]);
        movable[count] = v;
        count += !(stays_low | stays_high);
    }
    return count;
}

/* With no free variable, the KKT conditions leave an interval, and we take its middle. */
double equality_multiplier(const struct active_set *active, const struct violators *violators,
                           size_t group)
{
    double sum = 0;
    size_t free_count = 0;
    for (size_t v = 0; v < active->variable_count; v++) {
        const struct direction *direction = &active->directions[active->variables[v].direction];
        if (direction->group == group && is_free(active, active->variables[v])) {
            sum += direction->x * gradient_of(active, active->variables[v]);
            free_count++;
        }
    }
    if (free_count > 0)
        return sum / (double)free_count;
    double most = -violators->best[2 * group];
    double least = violators->best[2 * group + 1];
    if (isfinite(most) && isfinite(least))
        return (most + least) / 2;
    return isfinite(most) ? most : isfinite(least) ? least : 0;
}
