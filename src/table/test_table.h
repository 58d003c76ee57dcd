/* A table with a model's columns, read in batches to predict. */
#ifndef TABLE_TEST_TABLE_H
#define TABLE_TEST_TABLE_H

#include "io/source.h"
#include "model/model.h"

struct test_table;

/* Reads the header. It keeps the source and the model. NULL on failure. */
struct test_table *test_table_open(csvm_context *context, struct source *source,
                                   const csvm_model *model, csvm_splitter *split);
/* NULL at the end, when it also warns of what it has counted, or on failure. */
csvm_data *test_table_next(csvm_context *context, struct test_table *test, size_t most_rows);
void test_table_close(struct test_table *test);

#endif
