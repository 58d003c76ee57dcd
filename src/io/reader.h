/* The one reader of rows, for every program. It parses each buffer of lines in parallel. */
#ifndef IO_READER_H
#define IO_READER_H

#include "data/data.h"
#include "io/source.h"

/* Adds rows to `data` until it has `most_rows` or the source ends. */
bool read_rows(csvm_context *context, struct source *source, size_t most_rows, csvm_data *data);

/* The same, but stops sooner once it has a good batch, or has some rows and would have to wait. */
bool read_batch(csvm_context *context, struct source *source, size_t most_rows, csvm_data *data);

/* A whole data file, which must have rows. */
csvm_data *read_data_file(csvm_context *context, const char *path);

#endif
