/* Regions of the feature space, each with members of its own. A tree of planes cuts them: the plane
 * that parts regions [first, end) in two halves has the number of the last region of the first. */
#ifndef MODEL_PARTITION_H
#define MODEL_PARTITION_H

#include "data/view.h"

enum { MOST_CUT_FEATURES = 64 };

struct partition {
    size_t regions;
    size_t feature_count;
    int features[MOST_CUT_FEATURES]; /* rising */
    double *planes;                  /* each has a weight for every feature, and then a threshold */
};

static inline size_t partition_middle(size_t first, size_t end)
{
    return (first + end) / 2;
}

static inline double *partition_plane(const struct partition *partition, size_t first, size_t end)
{
    return partition->planes + (partition_middle(first, end) - 1) * (partition->feature_count + 1);
}

/* The row's value of each of the partition's features. */
void partition_values(const struct partition *partition, struct row row, double *values);

/* Above 0 on the side of the later regions. */
double plane_side(const double *plane, const double *values, size_t count);

size_t partition_region(const struct partition *partition, struct row row);

#endif
