/* The search for the rounds of widths, and for each kernel's gamma and C, by least squares on
 * samples of a few splits. Each split learns its own widths, so none has seen its test rows. */
#ifndef TUNE_KERNEL_SEARCH_H
#define TUNE_KERNEL_SEARCH_H

#include "select/folds.h"
#include "squares/widths.h"

enum { MOST_SEARCH_SPLITS = 5 };

struct kernel_search {
    csvm_context *context;
    const csvm_options *options; /* whatever they were given stays so */
    struct view rows;            /* all of the data's */
    struct width_targets targets;
    size_t features; /* that get a width */
    const struct folds *folds;
    bool is_for_squares; /* otherwise a given C is not that of least squares */
    double part_cost;    /* the share of the loss that each part of a blend must save */
    double deadline;     /* on the clock of seconds_now() */
    double share;        /* of the call's progress */
};

struct kernel_choice {
    size_t rounds;
    size_t part_count, tried_count;
    csvm_blend_part parts[CSVM_LARGEST_BLEND]; /* the best blend, the best part first */
    csvm_blend_part tried[CSVM_LARGEST_BLEND]; /* each kernel at its best, the best first */
    double loss;         /* of the pilot's first two targets: their mean squared errors, summed */
    double *importances; /* the caller's, by feature, or NULL */
};

bool search_kernels(const struct kernel_search *search, struct kernel_choice *choice);

/* At most `most` of the rows, drawn at random. NULL rows on failure. */
struct row_list sample_rows(csvm_context *context, struct pool *pool, struct row_list rows,
                            size_t most, struct random *random);

/* To three significant digits, so that it can be typed. */
double tidy_number(double value);

#endif
