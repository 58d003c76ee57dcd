/* The inside of a solver, and the upkeep of beta and f. */
#ifndef SOLVER_STATE_H
#define SOLVER_STATE_H

#include "base/random.h"
#include "solver/block.h"

enum outcome {
    UNFINISHED,
    SOLVED,
    OUT_OF_STEPS,
    WANTS_ORDER, /* so many variables are free that working sets should be of neighbours */
    STALLED,     /* what is left of the violation is rounding error */
    TOO_COARSE,  /* the precision in use cannot hold the numbers, or is too noisy */
    FAILED
};

struct solver {
    csvm_context *context;
    struct matrix *matrix, own_matrix;
    const uint32_t *order; /* of the points, if the matrix is localised; else NULL */
    const struct problem *problem;
    struct stopping stopping;
    bool has_wanted_order;
    enum precision precision;
    struct active_set all;
    double beta_squared; /* summed over all points */
    /* With a localised matrix: the part of that sum which reaches any one point, the sum when that
     * was measured, and about how much has been left out of f. */
    double local_fraction, measured_at, left_out;
    size_t steps, most_steps;
    struct work work;
    double first_violation, done;  /* for progress */
    double sweep_rate, block_rate; /* gain for each unit of time, when each was last tried */
    struct random random;
    struct changes changes;
    uint32_t *listed; /* scratch, with room for every variable */
    uint8_t *marks;   /* likewise */
    struct block block;
    struct working_set *set;
    struct violators *violators;
};

/* Sets a variable, and adds the change of beta to solver->changes. Variables must come in order. */
void move_variable(struct solver *solver, struct active_set *active, size_t variable, double alpha);

/* Brings f, and so the gradient, up to date with solver->changes. */
bool update_f(struct solver *solver, struct active_set *active);
/* The same for the points of `active` that `child` lacks. */
bool update_f_outside(struct solver *solver, struct active_set *active,
                      const struct active_set *child);

/* Makes beta and f those of the caller's multipliers. */
bool follow_multipliers(struct solver *solver, struct active_set *all);

/* Forgets beta and f, so that they are worked out afresh. */
void clear_beta(struct solver *solver);

/* About how far rounding in the kernel values has moved f. */
double noise_in_f(const struct solver *solver);

/* Keeps that estimate fresh, when `active` has all the points. Overwrites solver->changes. */
void measure_locality(struct solver *solver, const struct active_set *active);

bool report_progress(struct solver *solver, double violation);

/* Works until the set's violation is below `goal`. Leaves solver->violators those of the set. */
enum outcome decompose(struct solver *solver, struct active_set *active, double goal);

#endif
