/* A whole table, read to train on. */
#ifndef TABLE_TRAINING_TABLE_H
#define TABLE_TRAINING_TABLE_H

#include "data/data.h"

/* As csvm_data_read_table. NULL on failure. */
csvm_data *read_training_table(csvm_context *context, const char *path, const csvm_table *request,
                               csvm_options *options);

#endif
