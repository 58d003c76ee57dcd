/* One model in the making, on some of a training's rows. A trainer turns it into problems for the
 * solver, and fills in the coefficients, rho and the reports. */
#ifndef LEARN_FIT_H
#define LEARN_FIT_H

#include "base/text.h"
#include "learn/training.h"
#include "model/model.h"
#include "solver/solver.h"

/* The rows of one class: a run of the fit's points. */
struct class_run {
    uint32_t id; /* in the training */
    size_t first, count;
};

/* The parameter of a sister formulation that gives the same solution. */
struct implied {
    const char *name; /* NULL for none */
    double value;
};

/* What the log says of one sub-problem. */
struct report {
    size_t steps, support, bounded;
    double objective;
    double rho; /* NaN to leave it out */
    struct implied implied;
};

struct fit {
    struct training *training;
    double share; /* of the call's progress */
    size_t count;
    uint32_t *points; /* rising */
    size_t class_count;
    struct class_run *classes; /* in the model's order */
    double *coefficients;      /* [column][position in `points`], at first 0 */
    double *rho;
    size_t report_count;
    struct report *reports; /* room for one per output */
};

/* The trainers. */
bool train_binary_problems(struct fit *fit);
bool train_circular(struct fit *fit);
bool train_classless(struct fit *fit);

/* Trains on the listed rows, and adds to `log`. The model borrows the data's entries. Any thread
 * may call it. */
csvm_model *fit_model(struct training *training, const uint32_t *rows, size_t count, double share,
                      struct text *log);

static inline struct stopping fit_stopping(const struct fit *fit, double share)
{
    const csvm_options *options = fit->training->options;
    return (struct stopping){options->tolerance, options->shrinking, fit->share * share};
}

#endif
