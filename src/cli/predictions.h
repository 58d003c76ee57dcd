/* svm-predict's output file: a row for each row of the input and each horizon. */
#ifndef CLI_PREDICTIONS_H
#define CLI_PREDICTIONS_H

#include "cli/outlook.h"

struct predictions_file {
    struct program *program;
    const csvm_model *model;
    struct wanted wanted;
    const csvm_encoding *encoding; /* which lists the kept columns; or NULL */
    const char *separator;
    size_t most_rows;
    size_t *kept, kept_count; /* their numbers, in the order in which they are written */
    size_t key_count;         /* the first of them: a forecast's time and series */
    struct outlook *outlooks;
    csvm_predictions *predicted; /* each outlook's, side by side */
    size_t horizons;             /* 1 if it is no forecast */
};

/* Asks the encoding to keep a forecast's time and series, which its output repeats. */
void keep_key_columns(struct program *program, const csvm_model *model, csvm_encoding *encoding);

/* Opens the program's output, and writes the header if there is one. */
void predictions_open(struct predictions_file *file, struct program *program,
                      const csvm_model *model, const csvm_encoding *encoding, struct wanted wanted,
                      const char *path);

/* Predicts, scores and writes at most `most_rows` rows, and flushes them. */
void predictions_add(struct predictions_file *file, const csvm_data *batch);

void predictions_close(struct predictions_file *file);

#endif
