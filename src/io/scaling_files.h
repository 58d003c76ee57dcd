/* svm-scale's range files, and its output. */
#ifndef IO_SCALING_FILES_H
#define IO_SCALING_FILES_H

#include "data/scaling.h"
#include "io/output.h"

bool ranges_load(csvm_context *context, csvm_scaling *scaling, const char *path);
bool ranges_write(csvm_context *context, const csvm_scaling *scaling, csvm_output *output);

/* Warns after the last row if there are more pairs than there were. */
bool scaled_rows_write(csvm_context *context, csvm_scaling *scaling, const csvm_data *batch,
                       csvm_output *output);

#endif
