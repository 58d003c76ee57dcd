/* Trains without each fold in turn, and predicts that fold. Any number of sets of folds run side by
 * side, on the training's one kernel matrix. */
#ifndef SELECT_HELD_OUT_H
#define SELECT_HELD_OUT_H

#include "base/text.h"
#include "model/predict.h"
#include "select/folds.h"

struct held_out {
    struct folds folds;
    /* In the order of folds.rows, or NULL if not wanted. */
    double *labels, *angles;
    /* For folds of two classes: each row's decision value, with `positive_label` above 0. */
    double *pair_values;
    double positive_label;
    /* For types 5 to 9: each row's outputs, laid out as those of `whole` are. They start at 0. */
    double *values;
    const csvm_model *whole;
};

/* `share` is of the call's progress. With a `calibration` generator, each model is calibrated and
 * predicts by probability. */
bool hold_out(struct training *training, const struct held_out *sets, size_t set_count,
              struct random *calibration, double share, struct text *log);

/* By probability, if the model has them. `angles` may be NULL. */
bool predict_rows(const struct training *training, const csvm_model *model, struct row_list list,
                  double *labels, double *angles);

#endif
