/* One pass over a level: how far it is from optimal, and which variables to work on next.
 *
 * A variable offers up to two moves, up and down, and a move's score is the rate at which it lowers
 * the objective. Moves are sorted by heading, the way in which they push f: two headings for each
 * group, or eight around the plane. The working set takes the best of every heading alike, since
 * the best moves overall tend to push one way, and so leave each other no room. */
#ifndef SOLVER_SURVEY_H
#define SOLVER_SURVEY_H

#include "solver/level.h"

enum { PLANE_HEADINGS = 8 };

struct move {
    double score;
    uint32_t variable;
};

struct survey {
    size_t groups, headings;
    double gap;                  /* what the tolerance is compared with */
    double slope_sum;            /* of the sizes of all slopes, open or not */
    double best[PLANE_HEADINGS]; /* -infinity where there is no move */
    size_t share;                /* moves kept per heading */
    size_t counts[PLANE_HEADINGS];
    struct move moves[2 * LARGEST_BLOCK]; /* 2 * share for each heading */
};

struct working_set {
    size_t count;
    uint32_t variables[LARGEST_BLOCK];
};

void assign_headings(const struct problem *problem, struct multipliers *multipliers);

/* Finds the gap, and about `wanted` of the best moves. */
void survey_level(struct survey *survey, const struct problem *problem, const struct level *level,
                  size_t wanted);

/* Replaces `set` by the surveyed moves, topped up to `size` from its old members, free ones first.
 * The result rises. `marks` is a zero for each variable, and is left so. */
void survey_select(const struct survey *survey, const struct level *level, size_t size,
                   uint8_t *marks, struct working_set *set);

/* Lists the variables that may still move: all but those held at a bound by more than the present
 * violations could undo. Returns how many. */
size_t survey_active(const struct survey *survey, const struct level *level, uint32_t *active);

/* The multiplier of a group's equality. */
double level_rho(const struct level *level, const struct survey *survey, size_t group);

#endif
