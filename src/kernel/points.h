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
    /* If not NULL, table.values is the caller's array of floats, and these loops read it. */
    const struct linear_loops *borrowed;
    struct pool storage;
};

/* A feature that the layout lacks counts only towards a point's norm and its distances. */
bool points_build(csvm_context *context, struct points *points, const struct layout *layout,
                  enum precision precision, const struct view *rows);
/* Whether the rows are an array of floats that can stand in for a table. */
bool points_can_borrow(const struct layout *layout, const struct view *rows);
/* Then this gives the same points, without the memory: tiles convert them as needed. */
bool points_borrow(csvm_context *context, struct points *points, const struct layout *layout,
                   enum precision precision, const struct simd *simd, const struct view *rows);
void points_free(struct points *points);

/* All of a point's values, by slot, or one of them. */
void points_read(const struct points *points, size_t point, double *values);
double points_value(const struct points *points, size_t point, size_t slot);

#endif
