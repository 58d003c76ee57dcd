/* From the values of columns to rows of features. */
#ifndef FRAME_EXPAND_H
#define FRAME_EXPAND_H

#include "frame/times.h"
#include "frame/values.h"

/* Rows as values, column by column. All but the first three may be NULL. */
struct sheet {
    size_t rows;
    size_t *lines;
    const double **values; /* [feature][row] */
    const double *labels;  /* [row], or [row][horizon] once a history has given them */
    const double *present;
    double *gaps;
    const struct moment *moments;
    uint32_t *series;   /* a number for each */
    const char **texts; /* [row][text_count] */
    size_t text_count;
};

/* Gives it lines, and room for the features' columns and for the gaps, which start at 0. */
bool sheet_open(csvm_context *context, struct pool *pool, struct sheet *sheet, size_t rows,
                size_t features);

/* The selected rows, in that order. The data borrows the columns. NULL on failure. */
csvm_data *expand_sheet(csvm_context *context, const char *file, const struct columns *columns,
                        const struct sheet *sheet, struct selection selection);

#endif
