#include "data/scaling.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_FEATURES_NAMED = 10 };

bool limits_are_sound(struct interval limits)
{
    return limits.low < limits.high && isfinite(limits.high - limits.low);
}

csvm_scaling *scaling_new(csvm_context *context, struct interval limits)
{
    if (!limits_are_sound(limits)) {
        context_record(context, CSVM_BAD_OPTION, "the lower limit must be below the upper");
        return NULL;
    }
    csvm_scaling *scaling = allocate(context, 1, sizeof *scaling);
    if (!scaling || !feature_map_open(context, &scaling->seen) ||
        !feature_map_open(context, &scaling->ranges)) {
        scaling_free(scaling);
        return NULL;
    }
    scaling->limits = limits;
    scaling->seen_labels = (struct interval){INFINITY, -INFINITY};
    return scaling;
}

void scaling_free(csvm_scaling *scaling)
{
    if (!scaling)
        return;
    feature_map_free(&scaling->seen);
    feature_map_free(&scaling->ranges);
    free(scaling->fillers);
    free(scaling);
}

bool scaling_set_label_limits(csvm_context *context, csvm_scaling *scaling, struct interval limits)
{
    if (!limits_are_sound(limits))
        return fail(context, CSVM_BAD_OPTION, "the labels' lower limit must be below the upper");
    scaling->label_limits = limits;
    scaling->scales_labels = true;
    return true;
}

bool scaling_observe(csvm_context *context, csvm_scaling *scaling, const csvm_data *batch)
{
    struct view view = data_view(batch);
    struct cursor cursor = {context};
    for (size_t i = 0; i < batch->count && context_ok(context); i++) {
        struct row row = view_row(&view, i, &cursor);
        double label = batch->labels[i];
        if (scaling->scales_labels && !isfinite(label))
            fail_at_row(context, batch, i, "the label is not finite");
        scaling->seen_labels.low = fmin(scaling->seen_labels.low, label);
        scaling->seen_labels.high = fmax(scaling->seen_labels.high, label);
        for (size_t j = 0; j < row.count; j++)
            feature_map_observe(context, &scaling->seen, row.entries[j].index,
                                row.entries[j].value);
    }
    cursor_close(&cursor);
    scaling->rows += batch->count;
    return context_ok(context);
}

static bool adopt_ranges(csvm_context *context, csvm_scaling *scaling)
{
    for (size_t slot = 0; slot < scaling->seen.count; slot++) {
        struct feature seen = feature_over_rows(scaling->seen.features[slot], scaling->rows);
        if (seen.least == seen.greatest)
            continue;
        struct feature *range = feature_map_add(context, &scaling->ranges, seen.index);
        if (!range)
            return false;
        *range = seen;
    }
    return true;
}

static void warn_of_dropped(csvm_context *context, const csvm_scaling *scaling)
{
    size_t dropped = 0;
    for (size_t slot = 0; slot < scaling->seen.count; slot++) {
        struct feature seen = feature_over_rows(scaling->seen.features[slot], scaling->rows);
        if (seen.least < seen.greatest && !feature_map_cell(&scaling->ranges, seen.index)->key &&
            ++dropped <= MOST_FEATURES_NAMED)
            context_warn(context, "feature index %d is not in the range file, so it is dropped",
                         seen.index);
    }
    if (dropped > MOST_FEATURES_NAMED)
        context_warn(context, "and so are %zu more", dropped - MOST_FEATURES_NAMED);
}

static bool list_fillers(csvm_context *context, csvm_scaling *scaling)
{
    scaling->fillers = allocate(context, scaling->ranges.count, sizeof *scaling->fillers);
    for (size_t slot = 0; scaling->fillers && slot < scaling->ranges.count; slot++) {
        int index = scaling->ranges.features[slot].index;
        double value = scale_feature(scaling, (struct entry){index, 0});
        scaling->fillers[scaling->filler_count] = (struct filler){index, value};
        scaling->filler_count += value != 0;
    }
    return scaling->fillers != NULL;
}

/* The map is linear, so if the ends of what was seen stay finite then so does all between. */
static bool stays_finite(struct interval seen, struct interval range, struct interval limits)
{
    return isfinite((limits.high - limits.low) * (range.high - range.low)) &&
           isfinite(scale_value(seen.low, range, limits)) &&
           isfinite(scale_value(seen.high, range, limits));
}

static bool check_finite(csvm_context *context, const csvm_scaling *scaling)
{
    for (size_t slot = 0; slot < scaling->ranges.count; slot++) {
        struct feature range = scaling->ranges.features[slot];
        const struct feature_cell *cell = feature_map_cell(&scaling->seen, range.index);
        struct feature seen = feature_over_rows(
            cell->key ? scaling->seen.features[cell->slot] : (struct feature){0}, scaling->rows);
        if (!stays_finite((struct interval){seen.least, seen.greatest},
                          (struct interval){range.least, range.greatest}, scaling->limits))
            return fail(context, CSVM_BAD_INPUT, "feature %d overflows when scaled", range.index);
    }
    return !scaling->scales_labels ||
           stays_finite(scaling->seen_labels, scaling->label_range, scaling->label_limits) ||
           fail(context, CSVM_BAD_INPUT,
                "the labels overflow when scaled, or their range is empty");
}

bool scaling_settle(csvm_context *context, csvm_scaling *scaling)
{
    if (scaling->fillers || scaling->rows == 0)
        return fail(context, CSVM_BAD_OPTION, "a scaling is settled once, after it has seen rows");
    feature_map_sort(&scaling->seen);
    if (!scaling->labels_loaded)
        scaling->label_range = scaling->seen_labels;
    if (!scaling->features_loaded && !adopt_ranges(context, scaling))
        return false;
    feature_map_sort(&scaling->ranges);
    if (!check_finite(context, scaling) || !list_fillers(context, scaling))
        return false;
    warn_of_dropped(context, scaling);
    return true;
}
