/* What the fuzzers share. Each is a program for libFuzzer: see `make fuzz`. */
#ifndef TESTS_FUZZ_FUZZ_H
#define TESTS_FUZZ_FUZZ_H

#include <stdbool.h>
#include <stdint.h>

#include "csvm.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

/* On one thread, with a log and warnings that are read and dropped. */
csvm_context *fuzz_context(void);

/* The path of a file in memory that holds these bytes until the next call. */
const char *fuzz_file(const void *bytes, size_t size);

/* A few rows of the tests' own, with labels 1 to 4. */
const csvm_data *fuzz_rows(void);

/* Asks for all that the model can give. Only a clean refusal or finite results will do. */
void must_predict(const csvm_model *model, const csvm_data *data);
/* The same for a file, which is read as the model expects. */
void must_predict_file(const csvm_model *model, const char *path);

/* Saving the model, loading that and saving again must give the same text. */
void must_reload(const csvm_model *model);

/* A short training, if the data is small. NULL if it is refused. */
csvm_model *train_briefly(const csvm_data *data, csvm_options *options);

#endif
