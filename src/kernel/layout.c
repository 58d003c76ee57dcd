#include "kernel/layout.h"

#include <float.h>
#include <math.h>

/* The sparse loop loads a vector for each multiply-add, where the dense one reuses it six times. */
static const double SPARSE_COST = 3;
static const double FORMULA_COST = 20;
static const double LOOK_UP_COST = 100;

static bool take_census(csvm_context *context, struct feature_map *map, const struct view *rows)
{
    struct cursor cursor = {context};
    for (size_t i = 0; i < rows->count && context_ok(context); i++) {
        struct row row = view_row(rows, i, &cursor);
        for (const struct entry *entry = row.entries; entry < row.entries + row.count; entry++)
            if (fabs(entry->value) >= DBL_MIN) /* a zero that is written out changes nothing */
                feature_map_observe(context, map, entry->index, entry->value);
    }
    cursor_close(&cursor);
    feature_map_sort(map);
    return context_ok(context);
}

/* Distances do not change when points are moved, and |x|^2 + |y|^2 - 2 x.y loses least to rounding
 * when they lie around 0. Sparse points stay sparse: only features that most rows have are moved,
 * and by their mean over those rows, which turns a common indicator into a rare one. */
static double centre_of(const struct layout *layout, struct feature feature, size_t rows)
{
    if (!layout->kernel->is_stationary || !isfinite(feature.sum))
        return 0;
    if (feature.count == rows && feature.least == feature.greatest)
        return feature.least; /* which the mean may miss by a rounding */
    if (!layout->sparse)
        return feature.sum / (double)rows;
    return feature.count > rows / 2 ? feature.sum / (double)feature.count : 0;
}

static bool arrange(csvm_context *context, struct layout *layout, size_t rows)
{
    size_t features = layout->map.count;
    size_t nonzeros = 0;
    for (size_t slot = 0; slot < features; slot++)
        nonzeros += layout->map.features[slot].count;
    double sparse_cost = SPARSE_COST * (double)nonzeros / (double)larger(rows, 1);
    layout->sparse = sparse_cost < (double)features;
    layout->cost = fmin(sparse_cost, (double)features) + FORMULA_COST;

    layout->centres = pool_take(context, &layout->storage, features, sizeof(double));
    layout->centred = pool_take(context, &layout->storage, features, sizeof(uint32_t));
    if (!layout->centres || !layout->centred)
        return false;
    for (size_t slot = 0; slot < features; slot++) {
        layout->centres[slot] = centre_of(layout, layout->map.features[slot], rows);
        if (layout->centres[slot] != 0)
            layout->centred[layout->centred_count++] = (uint32_t)slot;
    }
    return true;
}

bool layout_fit(csvm_context *context, struct layout *layout, csvm_kernel kind,
                const struct view *rows)
{
    *layout = (struct layout){.kernel = kernel_traits((int)kind), .cost = LOOK_UP_COST};
    return layout->kernel->is_precomputed ||
           (feature_map_open(context, &layout->map) && take_census(context, &layout->map, rows) &&
            arrange(context, layout, rows->count));
}

void layout_free(struct layout *layout)
{
    feature_map_free(&layout->map);
    pool_free(&layout->storage);
}
