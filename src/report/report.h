/* svm-predict --report: one self-contained page about a model's predictions on a test file. */
#ifndef REPORT_REPORT_H
#define REPORT_REPORT_H

#include "cli/program.h"

struct report;

/* For a model with classes. `coverage` is that of the arcs that the batches will have, or 0. */
struct report *report_new(struct program *program, const csvm_model *model, double coverage);

/* `predicted` has labels; angles if the model has a ring; points if its type is circular; and arcs
 * if they were promised. A row whose truth is NaN, or off the ring, is not scored. Memory does not
 * grow with the rows. */
void report_add(struct report *report, size_t rows, const double *truth,
                const csvm_predictions *predicted);

/* Writes the page into `output`. The names are those of the files, for its title. */
void report_write(const struct report *report, const csvm_scores *scores, const char *test_name,
                  const char *model_name, csvm_output *output);

void report_free(struct report *report);

#endif
