/* Rows converted to a layout and a precision. */
#ifndef KERNEL_POINTS_H
#define KERNEL_POINTS_H

#include "kernel/layout.h"

struct points {
    const struct layout *layout;
    enum precision precision;
    const struct row *rows; /* borrowed */
    size_t count;
    struct point_table table;
    size_t longest; /* the most values in one sparse point */
    double largest_norm;
    struct pool storage;
};

/* A feature that the layout lacks counts towards a point's norm only. */
bool points_build(csvm_context *context, struct points *points, const struct layout *layout,
                  enum precision precision, const struct row *rows, size_t count);
void points_free(struct points *points);

#endif
