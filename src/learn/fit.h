/* The trainer of the types that the solver serves. A fit poses their sub-problems on some rows,
 * solves each along the C path, and assembles a model for each step. */
#ifndef LEARN_FIT_H
#define LEARN_FIT_H

#include "learn/learner.h"
#include "solver/solver.h"

/* The rows of one class: a run of the fit's points. */
struct class_run {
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
    enum ending ending;
    bool is_marginless;
};

/* The result at one value of C. */
struct path_step {
    double *coefficients;   /* [column][position in the fit's points], at first 0 */
    struct report *reports; /* by output */
    double *rho;            /* likewise */
};

struct fit {
    const struct learner *learner;
    csvm_context *context; /* these three are the learner's */
    const csvm_options *options;
    const struct training *training;
    struct matrix matrix; /* the space's, with the options' gamma */
    struct c_path path;
    size_t count;
    uint32_t *points; /* rising */
    size_t class_count;
    uint32_t *class_ids;       /* in the training, in the model's order */
    struct class_run *classes; /* in the same order */
    size_t report_count;
    struct path_step *steps;
    struct pool storage;
};

trainer_function train_by_solver;

/* Each of these poses and solves a fit's sub-problems, and fills in its steps. */
bool train_binary_problems(struct fit *fit);
bool train_circular(struct fit *fit);
bool train_on_all_rows(struct fit *fit);

/* The model of one step. It adds to the learner's log and counts of trouble. */
csvm_model *fit_take_model(const struct fit *fit, size_t step);

/* A rough guess at the time of a problem over all the rows. */
double fit_nanoseconds(const struct fit *fit);

/* The upper bound of a point's multipliers at this C. */
double fit_bound(const struct fit *fit, uint32_t point, double cost);

/* Sets the bounds of a step after the first, and moves the multipliers to a good start for it. */
void fit_warm_start(const struct fit *fit, size_t step, const struct problem *problem,
                    double *bounds, double bound_factor, struct multipliers *multipliers,
                    struct solver *solver);

/* `share` is of the fit's progress, over all its steps. */
static inline struct stopping fit_stopping(const struct fit *fit, double share)
{
    const csvm_options *options = fit->options;
    return (struct stopping){options->tolerance, options->shrinking,
                             fit->learner->share * share / (double)fit->path.count,
                             options->most_steps};
}

#endif
