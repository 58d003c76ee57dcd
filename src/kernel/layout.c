#include "kernel/layout.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

/* The sparse loop loads a vector for each multiply-add, where the dense one reuses it six times. */
static const double SPARSE_COST = 3;
static const double FORMULA_COST = 20;
static const double LOOK_UP_COST = 100;

/* From this many rows on, a float array keeps its columns of zeros, so that it can be borrowed. */
enum { MANY_ROWS = 1 << 16 };
/* In ranges of a sample: a mean further than this from its median has been dragged by wild cells.
 */
static const double FURTHEST_MEAN = 4;

void read_dense_row(const struct view *rows, size_t i, double *restrict values)
{
    size_t start = view_stored_row(rows, i) * rows->width;
    for (size_t j = 0; rows->floats && j < rows->width; j++)
        values[j] = rows->floats[start + j];
    for (size_t j = 0; !rows->floats && j < rows->width; j++)
        values[j] = rows->doubles[start + j];
    for (size_t j = 0; rows->widths && j < smaller(rows->width, rows->width_count); j++)
        values[j] *= rows->widths[j];
}

void sort_sample(double *values, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        double value = values[i];
        size_t at = i;
        for (; at > 0 && values[at - 1] > value; at--)
            values[at] = values[at - 1];
        values[at] = value;
    }
}

static void tally_rows(csvm_context *context, struct feature_map *map, const struct view *rows)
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
}

/* The range counts zeros, which is harmless: it is used only for a feature that has none. */
static void tally_row(size_t width, const double *restrict values, double *restrict counts,
                      double *restrict sums, double *restrict least, double *restrict greatest)
{
    for (size_t j = 0; j < width; j++) {
        counts[j] += fabs(values[j]) >= DBL_MIN ? 1.0 : 0.0;
        sums[j] += values[j];
        least[j] = values[j] < least[j] ? values[j] : least[j];
        greatest[j] = values[j] > greatest[j] ? values[j] : greatest[j];
    }
}

/* The same for a dense array, without a look-up for each value. */
static void tally_columns(csvm_context *context, struct feature_map *map, const struct view *rows)
{
    size_t width = rows->width;
    double *values = allocate(context, 5 * width + 1, sizeof *values);
    if (!values)
        return;
    double *counts = values + width;
    double *sums = counts + width;
    double *least = sums + width;
    double *greatest = least + width;
    read_dense_row(rows, 0, least);
    read_dense_row(rows, 0, greatest);
    for (size_t i = 0; i < rows->count; i++) {
        read_dense_row(rows, i, values);
        tally_row(width, values, counts, sums, least, greatest);
    }
    size_t used = 0;
    for (size_t j = 0; j < width; j++)
        used += counts[j] > 0;
    bool keeps_all = rows->floats && rows->count >= MANY_ROWS && 2 * used >= width;
    for (size_t j = 0; j < width && context_ok(context); j++) {
        struct feature *feature =
            keeps_all || counts[j] > 0 ? feature_map_add(context, map, (int)j + 1) : NULL;
        if (feature)
            *feature =
                (struct feature){(int)j + 1, (size_t)counts[j], sums[j], least[j], greatest[j]};
    }
    free(values);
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

/* Whether at least two of a sample lie on either side of a centre. */
static bool has_both_sides(const double *sample, double centre)
{
    size_t below = 0;
    for (size_t i = 0; i < SAMPLED_ROWS; i++)
        below += sample[i] < centre;
    return below >= 2 && below <= SAMPLED_ROWS - 2;
}

/* One wild cell would put every point far from the mean, so there the median takes its place. */
static bool mend_centres(csvm_context *context, struct layout *layout, const struct view *rows)
{
    if (layout->centred_count == 0 || rows->count < SAMPLED_ROWS)
        return true;
    double(*samples)[SAMPLED_ROWS] = allocate(context, layout->centred_count, sizeof *samples);
    struct cursor cursor = {context};
    for (size_t i = 0; samples && i < SAMPLED_ROWS; i++) {
        struct row row = view_row(rows, i * rows->count / SAMPLED_ROWS, &cursor);
        for (size_t c = 0, at = 0; c < layout->centred_count; c++) {
            int index = layout->map.features[layout->centred[c]].index;
            while (at < row.count && row.entries[at].index < index)
                at++;
            if (at < row.count && row.entries[at].index == index)
                samples[c][i] = row.entries[at].value;
        }
    }
    for (size_t c = 0; samples && c < layout->centred_count; c++) {
        double *centre = &layout->centres[layout->centred[c]];
        double *sample = samples[c];
        if (!has_both_sides(sample, *centre)) {
            sort_sample(sample, SAMPLED_ROWS);
            double median = sample[SAMPLED_ROWS / 2];
            if (fabs(*centre - median) > FURTHEST_MEAN * (sample[SAMPLED_ROWS - 2] - sample[1]))
                *centre = median;
        }
    }
    cursor_close(&cursor);
    free(samples);
    return context_ok(context);
}

bool layout_fit(csvm_context *context, struct layout *layout, csvm_kernel kind,
                const struct view *rows)
{
    *layout = (struct layout){.kernel = kernel_traits((int)kind), .cost = LOOK_UP_COST};
    if (layout->kernel->is_precomputed)
        return true;
    if (!feature_map_open(context, &layout->map))
        return false;
    (is_dense_array(rows) && rows->count > 0 ? tally_columns : tally_rows)(context, &layout->map,
                                                                           rows);
    return context_ok(context) && arrange(context, layout, rows->count) &&
           mend_centres(context, layout, rows);
}

bool layout_has_columns(const struct layout *layout, const struct view *rows)
{
    size_t count = layout->map.count;
    return is_dense_array(rows) && !layout->sparse && count == rows->width && count > 0 &&
           layout->map.features[0].index == 1 &&
           (size_t)layout->map.features[count - 1].index == count;
}

void layout_free(struct layout *layout)
{
    feature_map_free(&layout->map);
    pool_free(&layout->storage);
}
