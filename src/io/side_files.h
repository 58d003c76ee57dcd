/* Files with one line for each row of a data set. Blank lines and comments are skipped. */
#ifndef IO_SIDE_FILES_H
#define IO_SIDE_FILES_H

#include "data/data.h"

bool read_weights(csvm_context *context, csvm_data *data, const char *path);
bool read_groups(csvm_context *context, csvm_data *data, const char *path);

#endif
