/* A linear model as one vector of weights for each output, so that prediction does not depend on
 * the number of support vectors. */
#ifndef MODEL_LINEAR_H
#define MODEL_LINEAR_H

#include "model/prepared.h"

/* False for another kernel, or if the weights would take far more room than the model does. */
bool linear_pays(const struct member *member, const struct layout *layout);

/* [feature's slot][output], from `pool`. NULL on failure. */
double *linear_weights(csvm_context *context, struct pool *pool, const struct member *member,
                       const struct layout *layout);

/* Each output's weights times the row. */
void linear_sums(const struct prepared_support *support, size_t outputs, struct row row,
                 double *sums);

#endif
