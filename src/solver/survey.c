#include "solver/survey.h"

#include <math.h>
#include <string.h>

/* Visits each member of a working set once, favouring neither end of the data. */
enum { PRIME_STRIDE = 4099 };

static uint8_t plane_heading(struct direction direction)
{
    /* The offset keeps the directions of a ring off the borders. */
    double turns = atan2(direction.y, direction.x) / (2 * M_PI) + 1;
    return (uint8_t)((int)(turns * PLANE_HEADINGS + 0.49) % PLANE_HEADINGS);
}

void assign_headings(const struct problem *problem, struct multipliers *multipliers)
{
    for (size_t i = 0; i < multipliers->direction_count; i++) {
        struct direction *direction = &multipliers->directions[i];
        if (problem->dimensions == 2) {
            direction->heading_up = plane_heading(*direction);
            direction->heading_down = direction->heading_up ^ (PLANE_HEADINGS / 2);
        } else {
            direction->heading_up = (uint8_t)(2 * direction->group + (direction->x < 0));
            direction->heading_down = direction->heading_up ^ 1;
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

static struct move *moves_of(struct survey *survey, size_t heading)
{
    return survey->moves + 2 * survey->share * heading;
}

/* Cuts a heading's list to its share. Returns the score that a move must beat to join it. */
static double trim(struct survey *survey, size_t heading)
{
    struct move *moves = moves_of(survey, heading);
    if (survey->counts[heading] <= survey->share)
        return -INFINITY;
    bring_best_forward(moves, survey->counts[heading], survey->share);
    survey->counts[heading] = survey->share;
    return moves[survey->share - 1].score;
}

static void enlist(struct survey *survey, size_t heading, struct move move, double *floors)
{
    moves_of(survey, heading)[survey->counts[heading]++] = move;
    if (survey->counts[heading] == 2 * survey->share)
        floors[heading] = trim(survey, heading);
}

/* Added to a score. A table, since a branch on whether a move is open is seldom predicted. */
static const double CLOSED[2] = {0, -INFINITY};

/* Returns the sum of the slopes' sizes. */
static double gather_moves(struct survey *survey, const struct level *shared)
{
    const struct level level = *shared; /* a copy, which the compiler can keep in registers */
    double floors[PLANE_HEADINGS];
    double sum = 0;
    for (size_t heading = 0; heading < PLANE_HEADINGS; heading++) {
        floors[heading] = -INFINITY;
        survey->counts[heading] = 0;
    }
    for (uint32_t v = 0; v < level.variable_count; v++) {
        struct variable variable = level.variables[v];
        const struct direction *direction = &level.directions[variable.direction];
        double slope = level_slope(&level, variable);
        double up = CLOSED[variable.alpha >= level.bounds[variable.point]] + slope;
        double down = CLOSED[variable.alpha <= 0] - slope;
        sum += fabs(slope);
        if (up > floors[direction->heading_up])
            enlist(survey, direction->heading_up, (struct move){up, v}, floors);
        if (down > floors[direction->heading_down])
            enlist(survey, direction->heading_down, (struct move){down, v}, floors);
    }
    return sum;
}

void survey_level(struct survey *survey, const struct problem *problem, const struct level *level,
                  size_t wanted)
{
    survey->groups = problem->groups;
    survey->headings = problem->dimensions == 2 ? PLANE_HEADINGS : 2 * larger(problem->groups, 1);
    survey->share = wanted / survey->headings;
    survey->slope_sum = gather_moves(survey, level);
    survey->gap = 0;
    for (size_t heading = 0; heading < survey->headings; heading++) {
        trim(survey, heading);
        const struct move *moves = moves_of(survey, heading);
        double best = -INFINITY;
        for (size_t i = 0; i < survey->counts[heading]; i++)
            best = moves[i].score > best ? moves[i].score : best;
        survey->best[heading] = best;
        /* An equality allows only pairs of moves that cancel. */
        if (survey->groups == 0)
            survey->gap = fmax(survey->gap, best);
        else if (heading % 2 == 1)
            survey->gap = fmax(survey->gap, best + survey->best[heading - 1]);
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

void survey_select(const struct survey *survey, const struct level *level, size_t size,
                   uint8_t *marks, struct working_set *set)
{
    if (level->variable_count <= size) {
        for (set->count = 0; set->count < level->variable_count; set->count++)
            set->variables[set->count] = (uint32_t)set->count;
        return;
    }
    uint32_t old[LARGEST_BLOCK];
    size_t old_count = set->count;
    memcpy(old, set->variables, old_count * sizeof *old);
    set->count = 0;
    for (size_t heading = 0; heading < survey->headings; heading++)
        for (size_t i = 0; i < survey->counts[heading]; i++)
            admit(set, marks, survey->moves[2 * survey->share * heading + i].variable);
    for (int free_only = 1; free_only >= 0; free_only--) {
        for (size_t i = 0; i < old_count && set->count < size; i++) {
            uint32_t variable = old[i * PRIME_STRIDE % old_count];
            if (!free_only || level_is_free(level, level->variables[variable]))
                admit(set, marks, variable);
        }
    }
    collect_marked(set, marks, level->variable_count);
}

size_t survey_active(const struct survey *survey, const struct level *level,
                     uint32_t *restrict active)
{
    double floors[PLANE_HEADINGS];
    for (size_t heading = 0; heading < survey->headings; heading++)
        floors[heading] = survey->groups == 0 ? -survey->gap : -survey->best[heading ^ 1];
    size_t count = 0;
    for (uint32_t v = 0; v < level->variable_count; v++) {
        struct variable variable = level->variables[v];
        const struct direction *direction = &level->directions[variable.direction];
        double slope = level_slope(level, variable);
        bool stays_low = (variable.alpha <= 0) & (slope < floors[direction->heading_up]);
        bool stays_high = (variable.alpha >= level->bounds[variable.point]) &
                          (-slope < floors[direction->heading_down]);
        active[count] = v;
        count += !(stays_low | stays_high);
    }
    return count;
}

/* With no free variable, the optimality conditions leave an interval, and we take its middle. */
double level_rho(const struct level *level, const struct survey *survey, size_t group)
{
    double sum = 0;
    size_t free_count = 0;
    for (size_t v = 0; v < level->variable_count; v++) {
        const struct direction *direction = &level->directions[level->variables[v].direction];
        if (direction->group == group && level_is_free(level, level->variables[v])) {
            sum -= direction->x * level_slope(level, level->variables[v]);
            free_count++;
        }
    }
    if (free_count > 0)
        return sum / (double)free_count;
    double most = -survey->best[2 * group];
    double least = survey->best[2 * group + 1];
    if (isfinite(most) && isfinite(least))
        return (most + least) / 2;
    return isfinite(most) ? most : isfinite(least) ? least : 0;
}
