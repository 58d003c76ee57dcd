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

static void add_unseen(struct point_table *table, size_t point, double value)
{
    table->norms[point] += value * value;
    if (table->unseen)
        table->unseen[point] += table->measure == SQUARED_DISTANCE ? value * value : fabs(value);
}

static void build_dense_point(struct points *points, size_t point, struct row row)
{
    const struct layout *layout = points->layout;
    enum precision precision = points->precision;

    void *values = dense_values(points, point);
    points->table.norms[point] = 0;
    for (size_t slot = 0; slot < layout->map.count; slot++)
        set_real(precision, values, slot, 0 - layout->centres[slot]);
    for (size_t i = 0; i < row.count; i++) {
        const struct feature_cell *cell = feature_map_cell(&layout->map, row.entries[i].index);
        double value = row.entries[i].value;
        if (cell->key)
            set_real(precision, values, cell->slot, value - layout->centres[cell->slot]);
        else
            add_unseen(&points->table, point, value);
    }
    double norm = 0;
    for (size_t slot = 0; slot < layout->map.count; slot++)
        norm += real_at(precision, values, slot) * real_at(precision, values, slot);
    points->table.norms[point] += norm;
}

struct building {
    csvm_context *context;
    struct points *points;
};

static void build_dense_item(void *job, size_t item)
{
    const struct building *building = job;
    struct points *points = building->points;
    struct cursor cursor = {building->context};
    size_t end = smaller((item + 1) * POINTS_PER_ITEM, points->count);
    for (size_t point = item * POINTS_PER_ITEM; point < end; point++)
        build_dense_point(points, point, view_row(&points->rows, point, &cursor));
    cursor_close(&cursor);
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
                        build_dense_item, &(struct building){context, points});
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
static void build_sparse_point(struct points *points, size_t point, struct row row)
{
    const struct layout *layout = points->layout;

    size_t next = 0;
    points->table.starts[point + 1] = points->table.starts[point];
    points->table.norms[point] = 0;
    for (size_t i = 0; i < row.count; i++) {
        const struct feature_cell *cell = feature_map_cell(&layout->map, row.entries[i].index);
        double value = row.entries[i].value;
        if (!cell->key) {
            add_unseen(&points->table, point, value);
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
    struct cursor cursor = {context};
    size_t room = points->count * points->layout->centred_count;
    for (size_t point = 0; point < points->count; point++)
        room += view_row(&points->rows, point, &cursor).count;
    table->starts = pool_take(context, &points->storage, points->count + 1, sizeof *table->starts);
    table->slots = pool_take(context, &points->storage, room, sizeof *table->slots);
    table->values = pool_take(context, &points->storage, room, real_size(points->precision));
    if (table->starts)
        table->starts[0] = 0;
    for (size_t point = 0; point < points->count && context_ok(context); point++) {
        build_sparse_point(points, point, view_row(&points->rows, point, &cursor));
        points->longest = larger(points->longest, table->starts[point + 1] - table->starts[point]);
    }
    cursor_close(&cursor);
    return context_ok(context);
}

/* Precomputed values are read from the rows themselves. K(x, x) stands for their size, where a row
 * has it. */
static void copy_diagonal(struct points *points)
{
    for (size_t point = 0; point < points->count; point++) {

        const struct view *rows = &points->rows;
        bool known = has_serial(rows, point) && serial_of(rows, point) < view_length(rows, point);
        points->table.norms[point] =
            known ? fabs(view_value(rows, point, serial_of(rows, point))) : 0;
    }
}

bool points_build(csvm_context *context, struct points *points, const struct layout *layout,
                  enum precision precision, const struct view *rows)
{
    size_t count = rows->count;
    *points =
        (struct points){.layout = layout, .precision = precision, .rows = *rows, .count = count};
    points->table.features = layout->map.count;
    points->table.norms = pool_take(context, &points->storage, count, sizeof(double));
    points->table.measure = layout->kernel->measure;
    if (points->table.measure != DOT_PRODUCT)
        points->table.unseen = pool_take_zeroed(context, &points->storage, count, sizeof(double));
    if (!context_ok(context))
        return false;
    if (layout->kernel->is_precomputed)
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
