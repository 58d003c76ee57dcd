/* A trained model: an encoder, some members, and a decoder of the mean of their outputs. */
#ifndef MODEL_MODEL_H
#define MODEL_MODEL_H

#include "data/columns.h"
#include "data/transform.h"
#include "model/decoder.h"
#include "model/member.h"
#include "model/partition.h"
#include "model/ring.h"

struct csvm_model {
    const struct columns *columns; /* as the training data had them, or NULL */
    struct transform *transform;   /* for rows to be predicted, or NULL */

    struct partition partition;
    struct member *members; /* [region][part]: a row gets the mean of its region's */
    size_t member_count;
    struct view
        shared_centres; /* the model's own, if its members' centres are selections of them */

    bool owns_centres; /* rather than borrowing the training data's rows */

    struct model_decoder decoder;
    double *labels; /* of the classes; NULL if the type has none */
    csvm_ring ring;

    /* For a calibrated table's model with a ring: each class's share of the training labels, or
     * NULL, and the share of gaps that few training rows go beyond. */
    double *class_shares, usual_gaps;
    double *importances; /* by column, or NULL */
    size_t importance_count;

    /* A forecast has a model for each horizon, and the first is this one. With least squares they
     * all use this one's members, whose outputs are, for each horizon, the moments of the label and
     * then those of its turn from the present one. */
    csvm_model **horizons; /* NULL if there is only one */
    size_t horizon_count;
    bool fits_turns;
    size_t first_output; /* above 0 in a model that borrows its members */

    size_t *steps, sub_problems; /* of the solver; NULL if it was loaded */
    struct pool storage;
};

/* With zeros for its labels, and one member. */
csvm_model *model_new(csvm_context *context, csvm_type type, size_t classes);
/* With zeros for rho and any class_support, and no centres. It has the first one's widths. The
 * other members move. */
struct member *model_add_member(csvm_context *context, csvm_model *model);
/* Gives each member a copy of its centres, so that the model no longer refers to the data. */
bool model_own_centres(csvm_context *context, csvm_model *model);
/* Makes a new model's members fit the turns of this many horizons. */
bool model_fit_turns(csvm_context *context, csvm_model *model, size_t horizons);
/* Takes over `later`, even on failure, as the next horizon. It may be NULL after a failure. */
bool model_add_horizon(csvm_context *context, csvm_model *model, csvm_model *later);
/* For a model that fits turns: adds its later horizons, or brings them up to date with it. */
bool model_share_members(csvm_context *context, csvm_model *model);

static inline csvm_model *model_at_horizon(const csvm_model *model, size_t horizon)
{
    return horizon == 0 ? (csvm_model *)model : model->horizons[horizon];
}

static inline size_t model_parts(const csvm_model *model)
{
    return model->member_count / model->partition.regions;
}

void model_free(csvm_model *model);

/* The class with this very label, or the count of classes if there is none. */
size_t model_class_of(const csvm_model *model, double label);

#endif
