/* Each row's outputs from a model that did not train on it, for calibration. */
#ifndef SELECT_HELD_OUT_H
#define SELECT_HELD_OUT_H

#include "select/split.h"

struct held_out {
    const csvm_model *whole; /* whose layout and horizons they have */
    struct folds folds;
    size_t fold_count; /* only the first few are used */
    struct row_list list;
    double
        *values; /* [horizon][row of the list][output]; 0 where a fold had nothing to learn from */
    double *weights; /* with a mean of 1 */
    struct pool storage;
};

/* Makes room, once the first three fields are set. */
bool held_out_reserve(const struct learner *learner, struct held_out *set);
/* A plan for the set's folds, by their numbers. */
struct split_plan held_out_plan(struct held_out *set);
/* Both of those, and then the fits. */
bool hold_out(const struct learner *learner, struct held_out *set);

/* The rows of such a set that have a label at one horizon. */
struct labelled_rows {
    size_t count;
    uint32_t *rows;
    double *truth, *values, *weights;
};

bool held_out_at(const struct learner *learner, const struct held_out *set, size_t horizon,
                 struct pool *pool, struct labelled_rows *labelled);

#endif
