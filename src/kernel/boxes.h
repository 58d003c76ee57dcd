/* For a narrow kernel, which falls with distance so fast that most of its values are negligible.
 *
 * Targets in k-d order are packed into tiles, and runs of tiles into regions, each with a bounding
 * box. A source meets only the tiles whose box is within its reach. A region keeps just the
 * features that vary in it, and distances are summed from differences, so they lose no digits. */
#ifndef KERNEL_BOXES_H
#define KERNEL_BOXES_H

#include "kernel/kd_order.h"

/* About the least value that counts in training. */
static const double USUAL_LEAST_VALUE = 1e-9;

/* A cost of boxes that repays their making. */
static const double PAYING_COST = 0.6;

/* A zeroed one is empty. */
struct boxes {
    const struct tile_loops *loops;
    const struct points *points;
    const uint32_t *targets; /* borrowed */
    size_t count;
    size_t region_points, region_count;
    struct region *regions;
};

/* Some points, and how far each of them reaches, in the kernel's measure of distance. */
struct sources {
    size_t count;
    bool has_unseen; /* whether any has a feature that the layout lacks */
    char *tiles;     /* each with a line per feature, one for those unseen, and one of reaches */
};

/* Whether the kernel and these many of the points suit boxes at all. */
bool can_be_boxed(const struct kernel_formula *formula, const struct points *points, size_t count);
/* Whether skipping may also pay, to judge by a small sample. It costs next to nothing. `which` is
 * NULL for all the points. */
bool may_be_narrow(const struct kernel_formula *formula, const struct points *points,
                   const uint32_t *which, size_t count);
/* About what sums through the boxes cost, as a fraction of computing every value the usual way, if
 * each value feeds this many outputs. Infinite on failure. */
double boxes_cost(csvm_context *context, const struct boxes *boxes,
                  const struct kernel_formula *formula, double least_value, size_t outputs);

/* Free them even if this fails. */
bool boxes_build(csvm_context *context, struct boxes *boxes, const struct simd *simd,
                 const struct points *points, const uint32_t *targets, size_t count);
void boxes_free(struct boxes *boxes);

/* With room for `count`. The points that are added must have the boxes' layout and precision. */
bool sources_open(csvm_context *context, struct pool *pool, const struct boxes *boxes, size_t count,
                  struct sources *sources);
void sources_add(struct sources *sources, const struct points *points, uint32_t point,
                 double reach);

/* The values between a tile and the sources that reach it. */
struct meeting {
    size_t first_target, targets;
    const uint32_t *sources; /* their positions, rising */
    size_t count;
    void *const *rows; /* a line each */
};

typedef void meeting_visitor(void *user, const struct meeting *meeting);

/* Calls `visit` for each meeting in a region. A source meets its tiles in order, and its values do
 * not depend on the other sources. Returns how many values there were. */
size_t boxes_visit(csvm_context *context, const struct boxes *boxes, size_t region,
                   const struct kernel_formula *formula, const struct sources *sources,
                   meeting_visitor *visitor, void *user);

#endif
