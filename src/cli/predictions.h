/* svm-predict's output file: what is asked of the model for each batch, and how it is written. */
#ifndef CLI_PREDICTIONS_H
#define CLI_PREDICTIONS_H

#include "cli/program.h"

struct wanted {
    bool values, angles, probabilities;
    double coverage; /* of arcs, or 0 for none */
    bool points;     /* for the report only */
};

struct predictions_file {
    struct program *program;
    const csvm_model *model;
    struct wanted wanted;
    const char *separator;
    size_t most_rows;
    size_t extras;              /* values or probabilities per row */
    csvm_predictions predicted; /* for the last batch */
};

bool is_regression(const csvm_model *model);
bool has_plane(const csvm_model *model);
bool reads_tables(const csvm_model *model);

/* Opens the program's output, and writes the header if there is one. */
void predictions_open(struct predictions_file *file, struct program *program,
                      const csvm_model *model, struct wanted wanted, const char *path);

/* Predicts, scores and writes at most `most_rows` rows, and flushes them. */
void predictions_add(struct predictions_file *file, const csvm_data *batch, csvm_scores *scores);

void predictions_commit(struct predictions_file *file);

#endif
