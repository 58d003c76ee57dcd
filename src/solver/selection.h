/* Working-set selection: one pass over the active set finds how far it is from the KKT conditions,
 * and which variables violate them most.
 *
 * A variable offers up to two moves, up and down, and a move's score is the rate at which it lowers
 * the objective. Moves are sorted into direction bins by the way in which they push f: two bins for
 * each equality (I_up and I_low of Fan, Chen and Lin 2005), or eight around the plane. The working
 * set takes equally from every bin, since the best moves overall tend to push the same way, and
 * then the first few of them use up the gain of the rest. */
#ifndef SOLVER_SELECTION_H
#define SOLVER_SELECTION_H

#include "solver/active_set.h"

enum { PLANE_BINS = 8 };

struct move {
    double score;
    uint32_t variable;
};

struct violators {
    size_t groups, bins;
    double violation;        /* what the tolerance is compared with */
    double gradient_norm;    /* the sum of all the gradients' sizes, which shows an overflow */
    double best[PLANE_BINS]; /* score; -infinity where a bin has no move */
    size_t quota;            /* of moves kept in each bin */
    size_t counts[PLANE_BINS];
    struct move moves[2 * LARGEST_BLOCK]; /* room for 2 * quota in each bin */
};

struct working_set {
    size_t count;
    uint32_t variables[LARGEST_BLOCK];
};

void assign_bins(const struct problem *problem, struct multipliers *multipliers);

/* Finds the violation, and about `wanted` of the best moves. */
void find_violators(struct violators *violators, const struct problem *problem,
                    const struct active_set *active, size_t wanted);

/* Replaces `set` by the violators, topped up to `size` from its old members, free ones first.
 * The result rises. `marks` is a zero for each variable, and is left so. */
void select_working_set(const struct violators *violators, const struct active_set *active,
                        size_t size, uint8_t *marks, struct working_set *set);

/* For shrinking. Lists all the variables but those whose gradient holds them at a bound by more
 * than the present violations could undo. Returns how many. */
size_t list_movable(const struct violators *violators, const struct active_set *active,
                    uint32_t *movable);

/* The Lagrange multiplier of a group's equality. */
double equality_multiplier(const struct active_set *active, const struct violators *violators,
                           size_t group);

#endif
