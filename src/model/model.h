/* A trained model: an encoder, some members, and a decoder of the mean of their outputs. */
#ifndef MODEL_MODEL_H
#define MODEL_MODEL_H

#include "data/columns.h"
#include "data/transform.h"
#include "model/decoder.h"
#include "model/member.h"
#include "model/ring.h"

struct csvm_model {
    const struct columns *columns; /* as the training data had them, or NULL */
    struct transform *transform;   /* for rows to be predicted, or NULL */

    struct member *members;
    size_t member_count;

    struct model_decoder decoder;
    double *labels; /* of the classes; NULL if the type has none */
    csvm_ring ring;

    size_t *steps, sub_problems; /* of the solver; NULL if it was loaded */
    struct pool storage;
};

/* With zeros for its labels, and one member. */
csvm_model *model_new(csvm_context *context, csvm_type type, size_t classes);
/* With zeros for rho and any class_support, and no centres. The other members move. */
struct member *model_add_member(csvm_context *context, csvm_model *model);
/* Gives each member a copy of its centres, so that the model no longer refers to the data. */
bool model_own_centres(csvm_context *context, csvm_model *model);
void model_free(csvm_model *model);

/* The class with this very label, or the count of classes if there is none. */
size_t model_class_of(const csvm_model *model, double label);

#endif
