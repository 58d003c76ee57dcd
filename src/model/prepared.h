/* A member's centres as the vector loops need them. */
#ifndef MODEL_PREPARED_H
#define MODEL_PREPARED_H

#include "kernel/near_sums.h"
#include "model/member.h"

struct prepared_support {
    struct layout layout;
    struct points points;
    uint32_t *every_point;   /* 0, 1, 2 ... */
    double *weights;         /* of a linear model, in place of those two; or NULL */
    struct near_sums near;   /* in double, if the kernel is narrow */
    double coefficient_norm; /* the largest of any output */
    struct pool storage;
};

/* Does the work only once, and any thread may call it. NULL on failure. */
const struct prepared_support *member_prepare(csvm_context *context, const struct member *member,
                                              enum precision precision);
void member_free_prepared(struct member *member);

#endif
