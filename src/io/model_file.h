/* Model files, in LIBSVM's syntax. docs/formats.md describes them. */
#ifndef IO_MODEL_FILE_H
#define IO_MODEL_FILE_H

#include "io/output.h"
#include "io/source.h"
#include "model/model.h"

/* The latest. A model is written in the earliest format that holds it, which may be LIBSVM's own.
 */
enum { FORMAT_VERSION = 2 };

bool model_write(csvm_context *context, const csvm_model *model, csvm_output *output);
bool model_check_path(csvm_context *context, const char *path);
bool model_save(csvm_context *context, const csvm_model *model, const char *path);

/* Checks all that prediction relies on. */
csvm_model *model_read(csvm_context *context, struct source *source);
csvm_model *model_load(csvm_context *context, const char *path);

#endif
