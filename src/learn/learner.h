/* From a list of rows to models, for any type: the one door to the trainers. */
#ifndef LEARN_LEARNER_H
#define LEARN_LEARNER_H

#include "base/text.h"
#include "kernel/matrix.h"
#include "learn/training.h"
#include "model/model.h"

/* The training's rows as the kernel sees them. Any number of fits may share it. */
struct kernel_space {
    struct transform *transform; /* or NULL */
    double *widths;              /* by feature, or NULL */
    size_t width_count;
    struct matrix *matrix; /* over the training's points; NULL if the trainer uses none */
    struct pool storage;
};

/* Counts of the sub-problems that did not converge, by the cause. */
struct trouble {
    atomic_size_t at_step_limit, at_precision_limit, marginless;
};

/* It owns nothing. To vary it, copy it and change a field. */
struct learner {
    csvm_context *context;
    const csvm_options *options;
    const struct training *training;
    const struct kernel_space *space;
    struct trouble *trouble;
    double share;     /* of the call's progress */
    struct text *log; /* or NULL */
    /* One against one then lists even the classes that are absent, as LIBSVM does. */
    bool keeps_absent_classes;
};

/* Values of C that rise, so that each solution is a warm start for the next. */
struct c_path {
    const double *costs;
    size_t count;
};

/* Takes over the model of one step of the path. It borrows the data's rows and the transform. */
typedef bool model_receiver(void *user, size_t step, csvm_model *model);

/* Trains on some present rows, and gives `receive` a model for each C in turn, on this thread. */
typedef bool trainer_function(const struct learner *learner, struct row_list rows,
                              struct c_path path, model_receiver *receive, void *user);
trainer_function learn;

/* For a trainer: a model with the ring, the transform, and these classes of the training, or all of
 * them for NULL. Its members have no centres yet. */
csvm_model *learner_new_model(const struct learner *learner, const uint32_t *classes, size_t count);

bool type_uses_matrix(csvm_type type);
/* Whether one fit serves every horizon of a forecast. */
bool type_joins_horizons(csvm_type type);

/* Whether rows are scaled, or have gaps to fill. */
bool rows_are_transformed(const struct learner *learner);
/* Whether they are that or get widths, so that each split needs a space of its own. */
bool space_depends_on_rows(const struct learner *learner);
/* Fits any transform and widths to `rows`. Close the space even if this fails. */
bool space_open(struct kernel_space *space, const struct learner *learner, struct row_list rows,
                double cache_share);
void space_close(struct kernel_space *space);
/* Some rows as the kernel sees them. */
struct view space_rows(const struct kernel_space *space, const struct training *training,
                       struct row_list rows);

void warn_of_trouble(csvm_context *context, const struct trouble *trouble);

#endif
