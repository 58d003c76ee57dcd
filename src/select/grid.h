/* A grid search. Its unit of work is a chain: one type, gamma, epsilon and fold, over every C in
 * rising order. A chain starts cold and is never split, so no result depends on what runs where. */
#ifndef SELECT_GRID_H
#define SELECT_GRID_H

#include "learn/learner.h"
#include "select/folds.h"

/* What a chain leaves for each step of the C path. They are doubles so that a caller can send them
 * anywhere. */
enum { RESULT_SUM, RESULT_WEIGHT, RESULT_STATE, RESULT_SIZE };

struct csvm_grid {
    size_t threads;
    csvm_options options;
    csvm_data data; /* a forecast's is at its middle horizon */
    struct training training;
    struct learner learner; /* of the grid's own context, options and training */
    /* One kernel space for all the folds; or one for each, if they are few enough to keep. */
    struct kernel_space *spaces;
    size_t space_count;
    struct folds folds;
    struct random random;        /* as the folds left it */
    struct random *calibrations; /* by fold, if models are calibrated; else NULL */
    csvm_score metric;
    size_t counts[CSVM_AXES];
    double *values[CSVM_AXES];
    bool is_fixed[CSVM_AXES]; /* the axis was given no values */
    struct c_path path;       /* the distinct values of C */
    size_t *step_of;          /* by position on the axis of C */
    double *results;          /* [chain][step][RESULT_SIZE] */
    atomic_bool *is_done;     /* by chain */
    atomic_size_t done_count;
    struct pool storage;
};

csvm_grid *grid_new(csvm_context *context, const csvm_data *data, const csvm_options *options,
                    size_t folds, const csvm_axis_values *axes);
void grid_free(csvm_grid *grid);

bool grid_set_metric(csvm_context *context, csvm_grid *grid, csvm_score metric);

uint64_t grid_fingerprint(const csvm_grid *grid);

size_t grid_chain_count(const csvm_grid *grid);
size_t grid_first_chain(const csvm_grid *grid, const size_t *point);
/* Sets the point of a chain's first C, and returns its fold. */
size_t grid_place_chain(const csvm_grid *grid, size_t chain, size_t *point);
double *grid_results(const csvm_grid *grid, size_t chain);
void grid_mark_done(csvm_grid *grid, size_t chain);

bool grid_run(csvm_context *context, csvm_grid *grid, const size_t *chains, size_t count);

csvm_point_state grid_score(const csvm_grid *grid, const size_t *point, double *score);

/* The grid's options, with the values of a point. */
void grid_options(const csvm_grid *grid, const size_t *point, csvm_options *options);

#endif
