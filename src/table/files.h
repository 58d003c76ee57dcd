/* Tables in files, through the encoder: whole to train on, and in batches to predict. */
#ifndef TABLE_FILES_H
#define TABLE_FILES_H

#include "csvm_frame.h"
#include "io/source.h"

/* As csvm_file_encode. NULL on failure. */
csvm_data *read_training_table(csvm_context *context, const char *path, csvm_splitter *split,
                               const csvm_encoding *encoding, csvm_options *options);

struct test_table;

/* Reads the header, and keeps all that it is given. NULL on failure. */
struct test_table *test_table_open(csvm_context *context, struct source *source,
                                   csvm_splitter *split, const csvm_encoding *encoding,
                                   const csvm_model *model);
/* NULL at the end, when it also warns of what it has counted, or on failure. */
csvm_data *test_table_next(csvm_context *context, struct test_table *test, size_t most_rows);
void test_table_close(struct test_table *test);

#endif
