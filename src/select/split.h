/* The one routine that fits a split, for training, cross-validation, calibration and search alike.
 */
#ifndef SELECT_SPLIT_H
#define SELECT_SPLIT_H

#include "learn/learner.h"
#include "select/folds.h"

/* The result at one C. */
struct fitted {
    size_t number, step; /* of the split, and on the C path */
    csvm_context *context;
    csvm_model *model; /* to keep it, set this to NULL */
    struct row_list test;
    csvm_predictions held_out; /* of those rows, horizon after horizon */
};

/* Adds probabilities to a model that the learner has trained on `rows`. */
typedef bool calibrator(const struct learner *learner, struct row_list rows, struct random *random,
                        csvm_model *model);

struct split_plan {
    bool (*receive)(void *user, struct fitted *fitted);
    void *user;
    struct c_path path;    /* if it is empty, the options' C */
    calibrator *calibrate; /* or NULL */
    struct random *random; /* for that */
    bool wants_values;     /* in place of labels, angles and any probabilities */
    double cache_share;    /* of a split that opens a kernel space of its own */
};

/* Opens a kernel space on the training rows, unless the learner has one. Then for each C it
 * trains, calibrates, predicts the test rows, and calls the plan's receiver. Any thread may call
 * it. */
bool fit_split(struct learner learner, struct split split, size_t number,
               const struct split_plan *plan);

/* That for each fold with rows to train on, of any number of sets, side by side. Fold f of set s
 * has the number s * most_folds + f. Their logs are joined in that order. */
bool fit_folds(const struct learner *learner, const struct folds *sets, size_t set_count,
               size_t most_folds, struct split_plan plan);

#endif
