/* Puts points in the order of the leaves of a k-d tree, so that a run of them fills a small box. */
#ifndef KERNEL_KD_ORDER_H
#define KERNEL_KD_ORDER_H

#include "kernel/points.h"

/* Points with more features than this are not worth ordering: their boxes all overlap. */
enum { MOST_BOXED_FEATURES = 128 };

/* The least and the greatest value of each feature. */
struct extent {
    double low[MOST_BOXED_FEATURES], high[MOST_BOXED_FEATURES];
};

/* Of the points which[0], which[stride] ... before which[count]. */
void find_extent(const struct points *points, const uint32_t *which, size_t count, size_t stride,
                 struct extent *extent);

/* Sorts `which`, and moves the entries of `positions` along with it. */
bool kd_order(csvm_context *context, const struct points *points, uint32_t *which,
              uint32_t *positions, size_t count);

#endif
