/* The inside of a solver, and the upkeep of beta and f. */
#ifndef SOLVER_STATE_H
#define SOLVER_STATE_H

#include "base/random.h"
#include "solver/block.h"
#include "solver/solver.h"

enum outcome { SOLVED, STALLED, TOO_COARSE, FAILED };

/* What a round gained in the objective, and how many steps it tried. */
struct yield {
    double gain, steps;
};

struct solver {
    csvm_context *context;
    struct matrix *matrix;
    const struct problem *problem;
    struct stopping stopping;
    enum precision precision;
    struct level top;
    double beta_squared; /* summed over all points */
    size_t steps, most_steps;
    double first_gap, done;        /* for progress */
    double sweep_rate, block_rate; /* gain for each unit of work, when each was last tried */
    struct random random;
    struct changes changes;
    uint32_t *listed; /* scratch, with room for every variable */
    uint8_t *marks;   /* likewise */
    struct block block;
    struct working_set *set;
    struct survey *survey;
};

/* Sets a variable, and notes the change of beta in solver->changes. Variables must come in order.
 */
void move_variable(struct solver *solver, struct level *level, size_t variable, double alpha);

/* Brings f up to date with solver->changes. */
bool spread_changes(struct solver *solver, struct level *level);
/* The same for the points of `level` that `child` lacks. */
bool spread_changes_outside(struct solver *solver, struct level *level, const struct level *child);

/* Makes beta and f those of the top level's multipliers. */
bool follow_multipliers(struct solver *solver);

/* Forgets beta and f, so that they are worked out afresh. */
void clear_beta(struct solver *solver);

/* About the most that rounding in the kernel values has moved f. */
double noise_in_f(const struct solver *solver);

bool report_progress(struct solver *solver, double gap);

/* Works until the level's gap is below `goal`. Leaves solver->survey that of the level. */
enum outcome solve_level(struct solver *solver, struct level *level, double goal);

#endif
