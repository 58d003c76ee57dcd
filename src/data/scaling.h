/* svm-scale's map of each feature's range, and perhaps the labels', onto given limits. */
#ifndef DATA_SCALING_H
#define DATA_SCALING_H

#include "data/data.h"
#include "data/feature_map.h"

struct interval {
    double low, high;
};

/* What an absent feature becomes, where that is not 0. */
struct filler {
    int index;
    double value;
};

struct csvm_scaling {
    struct interval limits, label_limits, label_range, seen_labels;
    bool scales_labels;
    bool features_loaded, labels_loaded; /* from a range file, and so not from the data */
    struct feature_map seen;             /* in the data */
    struct feature_map ranges;           /* of the features that are kept, once settled */
    size_t rows;
    size_t rows_written, pairs_read, pairs_written;
    struct filler *fillers; /* by rising index; NULL until settled */
    size_t filler_count;
};

csvm_scaling *scaling_new(csvm_context *context, struct interval limits);
void scaling_free(csvm_scaling *scaling);

bool scaling_set_label_limits(csvm_context *context, csvm_scaling *scaling, struct interval limits);

/* Finite, and in order. */
bool limits_are_sound(struct interval limits);

bool scaling_observe(csvm_context *context, csvm_scaling *scaling, const csvm_data *batch);
/* Warns of features that a range file drops. */
bool scaling_settle(csvm_context *context, csvm_scaling *scaling);

/* The ends of the range go exactly to the limits. Nothing is clipped. */
static inline double scale_value(double value, struct interval range, struct interval limits)
{
    if (value == range.low)
        return limits.low;
    if (value == range.high)
        return limits.high;
    return limits.low + (limits.high - limits.low) * (value - range.low) / (range.high - range.low);
}

/* 0 for a feature that is dropped. */
static inline double scale_feature(const csvm_scaling *scaling, struct entry entry)
{
    const struct feature_cell *cell = feature_map_cell(&scaling->ranges, entry.index);
    if (!cell->key)
        return 0;
    const struct feature *range = &scaling->ranges.features[cell->slot];
    return scale_value(entry.value, (struct interval){range->least, range->greatest},
                       scaling->limits);
}

#endif
