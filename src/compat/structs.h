/* Between svm.h's structs and our own. */
#ifndef COMPAT_STRUCTS_H
#define COMPAT_STRUCTS_H

#include "learn/options.h"
#include "model/model.h"
#include "svm.h"

/* Least squares has more outputs than LIBSVM's clients leave room for. */
bool type_fits_structs(int type);

/* Borrows the problem's nodes. NULL on failure. */
csvm_data *data_of_problem(csvm_context *context, const struct svm_problem *problem);

/* Reads only the fields that the type and kernel use. The caller frees options->weights. */
bool options_of_parameter(csvm_context *context, const struct svm_parameter *parameter,
                          csvm_options *options);

/* Views of the model's public fields. The member has only the count of its centres. */
struct model_decoder decoder_of_model(const struct svm_model *model);
struct member member_of_model(const struct svm_model *model);

/* One of our models that borrows all it can from theirs. NULL on failure. */
csvm_model *import_model(csvm_context *context, const struct svm_model *model);

/* Its support vectors are rows of `problem`, or copies if that is NULL. NULL on failure. */
struct svm_model *export_model(csvm_context *context, const csvm_model *model,
                               const struct svm_problem *problem);

/* Frees the arrays, and leaves NULL in their place. */
void free_exported(struct svm_model *model);

#endif
