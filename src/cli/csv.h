/* CSV's syntax, on libcsv. */
#ifndef CLI_CSV_H
#define CLI_CSV_H

#include "cli/program.h"

/* Before the label's name, in the header of a table of predictions. */
#define PREDICTION_PREFIX "predicted_"

csvm_splitter split_csv;

/* Writes `prefix` and `text` as one cell of the program's output, which stays text when a
 * spreadsheet opens it. */
void write_text_cell(struct program *program, const char *prefix, const char *text);

/* The same for a cell that is copied from a table, in which a number stays one. */
void write_kept_cell(struct program *program, const char *text);

/* As its word, or as a number if that is NULL. */
void write_label(struct program *program, const char *prefix, const char *word, double label);

#endif
