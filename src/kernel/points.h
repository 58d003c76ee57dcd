/* Rows converted to a layout and a precision. */
#ifndef KERNEL_POINTS_H
#define KERNEL_POINTS_H

#include "kernel/layout.h"

struct points {
    const struct layout *layout;
    enum precision precision;
    struct view rows;
    size_t count;
    struct point_table table;
    size_t longest; /* the most values in one sparse point */
    double largest_norm;
    struct pool storage;
};

/* A feature that the layout lacks counts only towards a point's norm and its distances. */
bool points_build(csvm_context *context, struct points *points, const struct layout *layout,
                  enum precision precision, const struct view *rows);
void points_free(struct points *points);

#endif
