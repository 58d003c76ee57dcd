/* Models in the making, on some of a training's rows, for one or more values of C. A trainer turns
 * the fit into problems for the solver, and fills in its rungs. */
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
    bool is_unconverged, is_marginless;
};

/* The result at one value of C. */
struct rung {
    double *coefficients;   /* [column][position in the fit's points], at first 0 */
    struct report *reports; /* by output */
    double *rho;            /* likewise */
};

/* Values of C that rise. Each sub-problem climbs them all, starting each from the one below. */
struct ladder {
    const double *costs;
    size_t count;
};

struct fit {
    struct training *training;
    struct ladder ladder;
    double share; /* of the call's progress */
    size_t count;
    uint32_t *points; /* rising */
    size_t class_count;
    struct class_run *classes; /* in the model's order */
    size_t report_count;
    struct rung *rungs;
    struct pool storage;
};

/* The trainers. */
bool train_binary_problems(struct fit *fit);
bool train_circular(struct fit *fit);
bool train_on_all_rows(struct fit *fit);

/* A rough guess at the time of a problem over all the rows. */
double fit_nanoseconds(const struct fit *fit);

/* Trains on the listed rows. Any thread may call it. Close the fit even if this fails. */
bool fit_run(struct fit *fit, struct training *training, const uint32_t *rows, size_t count,
             struct ladder ladder, double share);
void fit_close(struct fit *fit);

/* The model of one rung, which borrows the data's entries. Adds to `log`, unless that is NULL, and
 * to the training's counts of trouble. */
csvm_model *fit_take_model(const struct fit *fit, size_t rung, struct text *log);

/* All three, at the options' C. */
csvm_model *fit_model(struct training *training, const uint32_t *rows, size_t count, double share,
                      struct text *log);

/* Sets the bounds of a rung above the first, and moves the multipliers to a good start for it. */
void fit_climb(const struct fit *fit, size_t rung, const struct problem *problem, double *bounds,
               double bound_factor, struct multipliers *multipliers, struct solver *solver);

/* `share` is of the fit's progress, over all its rungs. */
static inline struct stopping fit_stopping(const struct fit *fit, double share)
{
    const csvm_options *options = fit->training->options;
    return (struct stopping){options->tolerance, options->shrinking,
                             fit->share * share / (double)fit->ladder.count, options->most_steps};
}

#endif
