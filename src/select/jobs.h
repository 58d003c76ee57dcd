/* The two whole jobs behind both public APIs. `random` draws the folds. */
#ifndef SELECT_JOBS_H
#define SELECT_JOBS_H

#include "learn/horizons.h"
#include "select/split.h"
#include "select/summary.h"

/* What the learner of a whole call points to. A forecast takes a job for each horizon, unless its
 * type fits them all at once. */
struct job {
    struct learner learner;
    csvm_data data;
    struct training training;
    struct trouble trouble;
    struct text log;
    struct pool storage;
};

size_t job_count(const csvm_data *data, csvm_type type);

/* Close the job even if this fails. */
bool job_open(struct job *job, csvm_context *context, const csvm_data *data,
              const csvm_options *options, size_t horizon, enum horizon_scope scope);
/* The same for one of job_count() jobs, taken in turn. The first announces the classes, and puts
 * its ring in the options for the others. */
bool job_open_next(struct job *job, csvm_context *context, const csvm_data *data,
                   csvm_options *options, size_t number);
/* Passes on its log and its warnings. */
bool job_close(struct job *job);

/* Trains on every present row, and calibrates unless `random` is NULL. NULL on failure. */
csvm_model *job_train(const struct learner *learner, struct random *random);

/* The model borrows the data's entries, unless it has scaled them. */
csvm_model *train_model(csvm_context *context, const csvm_data *data, const csvm_options *options,
                        struct random *random);

/* NULL on failure. */
csvm_summary *cross_validate(csvm_context *context, const csvm_data *data,
                             const csvm_options *options, size_t fold_count, struct random *random);

#endif
