/* The members of a model file: their kernels, centres and coefficients. */
#ifndef IO_MEMBER_READER_H
#define IO_MEMBER_READER_H

#include "io/model_header.h"
#include "model/model.h"

/* Reads all that follows the model's header, up to any later horizon. */
bool read_members(csvm_context *context, const struct header *header, struct source *source,
                  csvm_model *model);

#endif
