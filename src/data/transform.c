#include "data/transform.h"

#include <math.h>
#include <string.h>

#include "data/feature_map.h"

struct transform *transform_new(csvm_context *context, struct pool *pool, size_t count)
{
    struct transform *transform = pool_take(context, pool, 1, sizeof *transform);
    if (!transform)
        return NULL;
    *transform = (struct transform){count, pool_take(context, pool, count, sizeof(int)),
                                    pool_take(context, pool, count, sizeof(double)),
                                    pool_take_zeroed(context, pool, count, sizeof(double))};
    return transform->indices && transform->centres && transform->spreads ? transform : NULL;
}

struct transform *transform_copy(csvm_context *context, struct pool *pool,
                                 const struct transform *transform)
{
    struct transform *copy = transform_new(context, pool, transform->count);
    if (copy) {
        memcpy(copy->indices, transform->indices, copy->count * sizeof(int));
        memcpy(copy->centres, transform->centres, copy->count * sizeof(double));
        memcpy(copy->spreads, transform->spreads, copy->count * sizeof(double));
    }
    return copy;
}

/* Rows of a data set, and a census of their nonzero values. */
struct sample {
    const csvm_data *data;
    const uint32_t *rows;
    size_t count, nonzeros;
    struct feature_map map;
};

static bool take_census(csvm_context *context, struct sample *sample)
{
    for (size_t i = 0; i < sample->count; i++) {
        struct row row = sample->data->rows[sample->rows[i]];
        for (const struct entry *entry = row.entries; entry < row.entries + row.count; entry++) {
            if (entry->value != 0 &&
                !feature_map_observe(context, &sample->map, entry->index, entry->value))
                return false;
            sample->nonzeros += entry->value != 0;
        }
    }
    feature_map_sort(&sample->map);
    return true;
}

/* A second pass, around the means, since plain sums of squares would cancel. */
static void add_squared_deviations(const struct sample *sample, struct transform *transform)
{
    for (size_t i = 0; i < sample->count; i++) {
        struct row row = sample->data->rows[sample->rows[i]];
        for (const struct entry *entry = row.entries; entry < row.entries + row.count; entry++) {
            if (entry->value == 0)
                continue;
            size_t slot = feature_map_cell(&sample->map, entry->index)->slot;
            double deviation = entry->value - transform->centres[slot];
            transform->spreads[slot] += deviation * deviation;
        }
    }
}

static bool standardise(csvm_context *context, const struct sample *sample,
                        struct transform *transform)
{
    double rows = (double)sample->count;
    for (size_t slot = 0; slot < transform->count; slot++) {
        transform->indices[slot] = sample->map.features[slot].index;
        transform->centres[slot] = sample->map.features[slot].sum / rows;
    }
    add_squared_deviations(sample, transform);
    bool is_sparse = 2 * (double)sample->nonzeros < rows * (double)transform->count;
    for (size_t slot = 0; slot < transform->count; slot++) {
        struct feature feature = feature_over_rows(sample->map.features[slot], sample->count);
        double mean = transform->centres[slot];
        double spread =
            sqrt((transform->spreads[slot] + (rows - (double)feature.count) * mean * mean) / rows);
        bool is_constant = feature.least == feature.greatest;
        if (!is_constant && !(spread > 0 && isfinite(spread)))
            return fail(context, CSVM_BAD_INPUT,
                        "%s: feature %d is too large or too small to scale",
                        data_name(sample->data), feature.index);
        transform->spreads[slot] = is_constant ? 1 : spread;
        transform->centres[slot] = is_sparse ? 0 : is_constant ? feature.least : mean;
    }
    return true;
}

struct transform *transform_fit(csvm_context *context, struct pool *pool, const csvm_data *data,
                                const uint32_t *rows, size_t count)
{
    struct sample sample = {.data = data, .rows = rows, .count = count};
    struct transform *transform = NULL;
    if (feature_map_open(context, &sample.map) && take_census(context, &sample))
        transform = transform_new(context, pool, sample.map.count);
    if (transform && !standardise(context, &sample, transform))
        transform = NULL;
    feature_map_free(&sample.map);
    return transform;
}

/* The first slot, from `slot` on, whose index is not below this one. */
static size_t seek(const struct transform *transform, size_t slot, int index)
{
    if (slot == transform->count || transform->indices[slot] >= index)
        return slot;
    for (size_t end = transform->count; slot < end;) {
        size_t middle = (slot + end) / 2;
        if (transform->indices[middle] < index)
            slot = middle + 1;
        else
            end = middle;
    }
    return slot;
}

static struct entry *add_entry(struct entry *to, const struct transform *transform, size_t slot,
                               double value)
{
    *to = (struct entry){transform->indices[slot],
                         (value - transform->centres[slot]) / transform->spreads[slot]};
    return to + (to->value != 0);
}

/* With centres, a feature that the row lacks is no longer 0. */
static struct entry *transform_row(const struct transform *transform, bool has_centres,
                                   struct row row, struct entry *to)
{
    size_t slot = 0;
    for (const struct entry *entry = row.entries; entry < row.entries + row.count; entry++) {
        size_t found = seek(transform, slot, entry->index);
        for (; has_centres && slot < found; slot++)
            to = add_entry(to, transform, slot, 0);
        slot = found;
        if (slot < transform->count && transform->indices[slot] == entry->index)
            to = add_entry(to, transform, slot++, entry->value);
        else
            *to++ = *entry;
    }
    for (; has_centres && slot < transform->count; slot++)
        to = add_entry(to, transform, slot, 0);
    return to;
}

bool transform_rows(csvm_context *context, struct pool *pool, const struct transform *transform,
                    struct row *rows, size_t count)
{
    bool has_centres = false;
    for (size_t slot = 0; slot < transform->count && !has_centres; slot++)
        has_centres = transform->centres[slot] != 0;
    size_t room = rows_entry_count(rows, count) + (has_centres ? count * transform->count : 0);
    struct entry *next = pool_take(context, pool, room, sizeof *next);
    for (size_t i = 0; next && i < count; i++) {
        struct entry *end = transform_row(transform, has_centres, rows[i], next);
        rows[i] = (struct row){next, (size_t)(end - next)};
        next = end;
    }
    return next != NULL;
}
