#include "kernel/points.h"

#include <math.h>
#include <string.h>

#include "base/parallel.h"
#include "kernel/precomputed.h"

enum { POINTS_PER_ITEM = 256 };

static void *dense_values(const struct points *points, size_t point)
{
    return (char *)points->table.values +
           point * points->table.features * real_size(points->precision);
}

static void build_dense_point(struct points *points, size_t point)
{
    const struct layout *layout = points->layout;
    enum precision precision = points->precision;
    struct row row = points->rows[point];
    void *values = dense_values(points, point);
    double unseen = 0;
    for (size_t slot = 0; slot < layout->map.count; slot++)
        set_real(precision, values, slot, 0 - layout->centres[slot]);
    for (size_t i = 0; i < row.count; i++) {
        const struct feature_cell *cell = feature_map_cell(&layout->map, row.entries[i].index);
        double value = row.entries[i].value;
        if (cell->key)
            set_real(precision, values, cell->slot, value - layout->centres[cell->slot]);
        else
            unseen += value * value;
    }
    double norm = 0;
    for (size_t slot = 0; slot < layout->map.count; slot++)
        norm += real_at(precision, values, slot) * real_at(precision, values, slot);
    points->table.norms[point] = norm + unseen;
}

static void build_dense_item(void *job, size_t item)
{
    struct points *points = job;
    size_t end = smaller((item + 1) * POINTS_PER_ITEM, points->count);
    for (size_t point = item * POINTS_PER_ITEM; point < end; point++)
        build_dense_point(points, point);
}

static bool build_dense(csvm_context *context, struct points *points)
{
    size_t values = points->count * points->table.features;
    size_t size = real_size(points->precision);
    points->table.values =
        pool_take(context, &points->storage, values + WIDEST_VECTOR / size, size);
    if (!points->table.values)
        return false;
    memset(dense_values(points, points->count), 0, WIDEST_VECTOR);
    return parallel_for(context, pieces_of(points->count, POINTS_PER_ITEM), 2 * (double)values,
                        build_dense_item, points);
}

/* Appends a value to the sparse point that is being built. */
static void add_sparse_value(struct points *points, size_t point, uint32_t slot, double value)
{
    struct point_table *table = &points->table;
    size_t at = table->starts[point + 1];
    set_real(points->precision, table->values, at, value - points->layout->centres[slot]);
    double stored = real_at(points->precision, table->values, at);
    table->slots[at] = slot;
    table->starts[point + 1] += stored != 0;
    table->norms[point] += stored * stored;
}

/* Merges the row's features with the centred ones, which are not 0 where the row lacks them. */
static void build_sparse_point(struct points *points, size_t point)
{
    const struct layout *layout = points->layout;
    struct row row = points->rows[point];
    size_t next = 0;
    points->table.starts[point + 1] = points->table.starts[point];
    points->table.norms[point] = 0;
    for (size_t i = 0; i < row.count; i++) {
        const struct feature_cell *cell = feature_map_cell(&layout->map, row.entries[i].index);
        double value = row.entries[i].value;
        if (!cell->key) {
            points->table.norms[point] += value * value;
            continue;
        }
        for (; next < layout->centred_count && layout->centred[next] <= cell->slot; next++)
            if (layout->centred[next] < cell->slot)
                add_sparse_value(points, point, layout->centred[next], 0);
        add_sparse_value(points, point, cell->slot, value);
    }
    for (; next < layout->centred_count; next++)
        add_sparse_value(points, point, layout->centred[next], 0);
}

static bool build_sparse(csvm_context *context, struct points *points)
{
    struct point_table *table = &points->table;
    size_t room = rows_entry_count(points->rows, points->count) +
                  points->count * points->layout->centred_count;
    table->starts = pool_take(context, &points->storage, points->count + 1, sizeof *table->starts);
    table->slots = pool_take(context, &points->storage, room, sizeof *table->slots);
    table->values = pool_take(context, &points->storage, room, real_size(points->precision));
    if (!context_ok(context))
        return false;
    table->starts[0] = 0;
    for (size_t point = 0; point < points->count; point++) {
        build_sparse_point(points, point);
        points->longest = larger(points->longest, table->starts[point + 1] - table->starts[point]);
    }
    return true;
}

/* Precomputed values are read from the rows themselves. K(x, x) stands for their size, where a row
 * has it. */
static void copy_diagonal(struct points *points)
{
    for (size_t point = 0; point < points->count; point++) {
        struct row row = points->rows[point];
        bool known = has_serial(row) && serial_of(row) < row.count;
        points->table.norms[point] = known ? fabs(row.entries[serial_of(row)].value) : 0;
    }
}

bool points_build(csvm_context *context, struct points *points, const struct layout *layout,
                  enum precision precision, const struct row *rows, size_t count)
{
    *points =
        (struct points){.layout = layout, .precision = precision, .rows = rows, .count = count};
    points->table.features = layout->map.count;
    points->table.norms = pool_take(context, &points->storage, count, sizeof(double));
    if (!points->table.norms)
        return false;
    if (layout->kind == CSVM_PRECOMPUTED)
        copy_diagonal(points);
    else if (!(layout->sparse ? build_sparse(context, points) : build_dense(context, points)))
        return false;
    for (size_t point = 0; point < count; point++)
        points->largest_norm = fmax(points->largest_norm, points->table.norms[point]);
    return true;
}

void points_free(struct points *points)
{
    pool_free(&points->storage);
}
