/* transform_fit: the means and spreads of some rows. */
#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "data/columns.h"
#include "data/feature_map.h"
#include "data/transform.h"

/* Rows of a data set, and a census of their nonzero values. */
struct sample {
    const csvm_data *data;
    struct view rows;
    struct cursor cursor;
    size_t count, nonzeros;
    struct feature_map map;
    size_t *gaps; /* of a table, by index */
};

static bool count_entry(csvm_context *context, struct sample *sample, struct entry entry)
{
    if (entry.value == 0)
        return true;
    sample->nonzeros++;
    if (!isnan(entry.value))
        return feature_map_observe(context, &sample->map, entry.index, entry.value);
    sample->gaps[entry.index]++;
    return true;
}

/* A table has a slot for every feature, even one that these rows lack. */
static bool list_table_features(csvm_context *context, struct sample *sample)
{
    size_t width = columns_width(sample->data->columns);
    sample->gaps = allocate(context, width + 1, sizeof *sample->gaps);
    for (size_t index = 1; index <= width && context_ok(context); index++)
        feature_map_add(context, &sample->map, (int)index);
    return context_ok(context);
}

static bool take_census(csvm_context *context, struct sample *sample)
{
    if (is_table(sample->data->columns) && !list_table_features(context, sample))
        return false;
    for (size_t i = 0; i < sample->count; i++) {
        struct row row = view_row(&sample->rows, i, &sample->cursor);
        for (const struct entry *entry = row.entries; entry < row.entries + row.count; entry++)
            if (!count_entry(context, sample, *entry))
                return false;
    }
    feature_map_sort(&sample->map);
    return true;
}

/* Those that are no gap. */
static size_t rows_with(const struct sample *sample, struct feature feature)
{
    return sample->count - (sample->gaps ? sample->gaps[feature.index] : 0);
}

/* A second pass, around the means, since plain sums of squares would cancel. */
static void add_squared_deviations(struct sample *sample, struct transform *transform)
{
    for (size_t i = 0; i < sample->count; i++) {
        struct row row = view_row(&sample->rows, i, &sample->cursor);
        for (const struct entry *entry = row.entries; entry < row.entries + row.count; entry++) {
            if (entry->value == 0 || isnan(entry->value))
                continue;
            size_t slot = feature_map_cell(&sample->map, entry->index)->slot;
            double deviation = entry->value - transform->means[slot];
            transform->spreads[slot] += deviation * deviation;
        }
    }
}

static bool is_sparse(const struct sample *sample)
{
    size_t features = 0;
    for (size_t slot = 0; slot < sample->map.count; slot++)
        features += sample->map.features[slot].count > 0;
    return 2 * (double)sample->nonzeros < (double)sample->count * (double)features;
}

static void standardise(struct sample *sample, struct transform *transform)
{
    for (size_t slot = 0; slot < transform->count; slot++) {
        struct feature feature = sample->map.features[slot];
        transform->indices[slot] = feature.index;
        transform->means[slot] = feature.sum / (double)larger(rows_with(sample, feature), 1);
    }
    add_squared_deviations(sample, transform);
    bool keeps_zeros = !is_table(sample->data->columns) && is_sparse(sample);
    for (size_t slot = 0; slot < transform->count; slot++) {
        size_t rows = rows_with(sample, sample->map.features[slot]);
        struct feature feature = feature_over_rows(sample->map.features[slot], larger(rows, 1));
        bool is_constant = feature.least == feature.greatest;
        double mean = transform->means[slot] = is_constant ? feature.least : transform->means[slot];
        double squares = transform->spreads[slot] + (double)(rows - feature.count) * mean * mean;
        transform->spreads[slot] = is_constant         ? 1
                                   : isfinite(squares) ? sqrt(squares / (double)sample->count)
                                                       : NAN;
        transform->centres[slot] = keeps_zeros ? 0 : mean;
    }
}

/* The indicator of a word that these rows lack becomes 0, as it is for an unknown word. */
static void spare_columns(const struct sample *sample, bool scales, struct transform *transform)
{
    const struct columns *columns = sample->data->columns;
    for (size_t c = 0, slot = 0; c < columns->count; c++) {
        const struct column *column = &columns->features[c];
        bool is_spared = !scales || column->period > 0 || column_is_text(column);
        for (size_t end = slot + column_width(column); slot < end; slot++) {
            bool is_unknown = column_is_text(column) && sample->map.features[slot].count == 0;
            if (is_spared) {
                transform->centres[slot] = 0;
                transform->spreads[slot] = is_unknown ? DBL_MAX : 1;
            }
        }
    }
}

static bool check_spreads(csvm_context *context, const csvm_data *data,
                          const struct transform *transform)
{
    for (size_t slot = 0; slot < transform->count; slot++)
        if (!(transform->spreads[slot] > 0 && isfinite(transform->means[slot])))
            return fail(context, CSVM_BAD_INPUT,
                        "%s: feature %d is too large or too small to scale", data_name(data),
                        transform->indices[slot]);
    return true;
}

struct transform *transform_fit(csvm_context *context, struct pool *pool, const csvm_data *data,
                                const uint32_t *rows, size_t count, bool scales)
{
    struct sample sample = {.data = data,
                            .rows = view_select(data_view(data), rows, count),
                            .cursor = {context},
                            .count = count};
    struct transform *transform = NULL;
    if (feature_map_open(context, &sample.map) && take_census(context, &sample))
        transform = transform_new(context, pool, sample.map.count);
    if (transform)
        standardise(&sample, transform);
    if (transform && is_table(data->columns))
        spare_columns(&sample, scales, transform);
    if (transform)
        transform_settle(transform);
    cursor_close(&sample.cursor);
    feature_map_free(&sample.map);
    free(sample.gaps);
    return transform && check_spreads(context, data, transform) ? transform : NULL;
}
