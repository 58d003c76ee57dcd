/* A model's predictions for one batch at a time, and their running scores. A forecast has one of
 * these for each horizon, and any other model has just one. */
#ifndef CLI_OUTLOOK_H
#define CLI_OUTLOOK_H

#include "cli/program.h"

enum { MOST_WRITTEN_ARCS = 8, MOST_ARCS = 16 };

struct wanted {
    bool values, angles, probabilities; /* in the output */
    bool scores, points;                /* for the summary and the report */
    double coverages[MOST_ARCS];        /* of the arcs that are written, and then the report's */
    size_t written_arcs, arcs;
};

struct outlook {
    const csvm_model *model;
    const struct wanted *wanted;
    size_t horizon;
    const char *ahead; /* NULL unless it is a forecast's */
    /* For the last batch. */
    csvm_predictions predicted;
    double *arcs[MOST_ARCS];
    double *truth; /* NaN for a table's row that is not scored */
    /* For all the batches. */
    csvm_scores *scores, *arc_scores[MOST_ARCS];
    csvm_baselines *baselines; /* a forecast's */
    size_t uncompared;         /* rows that have a later label but no present one */
};

bool is_regression(const csvm_model *model);
bool has_plane(const csvm_model *model);
bool has_arcs(const csvm_model *model);
bool reads_tables(const csvm_model *model);

/* `model` is the whole of a forecast. */
void outlook_open(struct outlook *outlook, struct program *program, const csvm_model *model,
                  size_t horizon, const struct wanted *wanted, size_t most_rows);
/* Once the batch has been predicted: finds its arcs, and scores it. */
void outlook_add(struct outlook *outlook, struct program *program, const csvm_data *batch,
                 size_t horizons);
void outlook_summarise(const struct outlook *outlook, FILE *stream);
void outlook_close(struct outlook *outlook);

/* What the output gives for each row, in the labels' unit. */
const double *outlook_answers(const struct outlook *outlook);

#endif
