/* A trained model, and prediction with it. */
#ifndef MODEL_MODEL_H
#define MODEL_MODEL_H

#include "data/columns.h"
#include "data/transform.h"
#include "kernel/points.h"
#include "model/decision.h"
#include "model/ring.h"

/* The support vectors as the vector loops need them. */
struct prepared_support {
    struct layout layout;
    struct points points;
    uint32_t *every_point;   /* 0, 1, 2 ... */
    double *weights;         /* of a linear model, in place of those two; or NULL */
    double coefficient_norm; /* the largest of any output */
    struct pool storage;
};

struct csvm_model {
    struct decision decision;
    struct kernel_formula formula;
    double *labels; /* of the classes; NULL if the type has none */
    csvm_ring ring;
    struct transform
        *transform; /* for rows to be predicted, or NULL; the support has been through it */
    const struct columns *columns; /* as the training data had them, or NULL */
    struct view support;
    uint32_t *support_rows;      /* where each came in the training data; NULL if loaded */
    size_t *steps, sub_problems; /* of the solver; likewise */
    _Atomic(struct prepared_support *) prepared[PRECISIONS]; /* made by the first prediction */
    struct pool storage;
};

/* With labels, rho and class_support allocated and zeroed, but no support vectors yet. */
csvm_model *model_new(csvm_context *context, csvm_type type, size_t classes);
/* Allocates the support vectors' coefficients, as zeros. */
bool model_reserve_support(csvm_context *context, csvm_model *model, size_t count);
void model_free(csvm_model *model);

/* The class with this very label, or the count of classes if there is none. */
size_t model_class_of(const csvm_model *model, double label);

/* Thread-safe. NULL on failure. */
const struct prepared_support *model_prepare(csvm_context *context, const csvm_model *model,
                                             enum precision precision);

#endif
