/* svm-predict --report: one self-contained page about a model's predictions on a test file. */
#ifndef REPORT_REPORT_H
#define REPORT_REPORT_H

#include "cli/predictions.h"

struct report;

/* Adds what a report needs to what is asked of the model. */
void report_want(const csvm_model *model, struct wanted *wanted);

/* For a forecast, or a model with classes. It keeps the file, and reads its scores. */
struct report *report_new(const struct predictions_file *file);

/* For each batch, after the file has had it. Memory does not grow with the rows. */
void report_add(struct report *report, const csvm_data *batch);

/* Writes the page into `output`. The names are those of the files, for its title. */
void report_write(const struct report *report, const char *test_name, const char *model_name,
                  csvm_output *output);

void report_free(struct report *report);

#endif
