#include "kernel/points.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/parallel.h"
#include "kernel/precomputed.h"

enum { POINTS_PER_ITEM = 256, NORM_SUMS = 4 };

static void *dense_values(const struct points *points, size_t point)
{
    return (char *)points->table.values +
           point * points->table.features * real_size(points->precision);
}

static void add_unseen(struct point_table *table, size_t point, double value)
{
    table->norms[point] += value * value;
    if (table->unseen)
        table->unseen[point] += table->measure == MANHATTAN_DISTANCE ? fabs(value) : value * value;
}

/* Turns a row into its values less the centres, by slot. */
static void centre_row(struct points *points, size_t point, struct row row, double *values)
{
    const struct layout *layout = points->layout;
    for (size_t slot = 0; slot < layout->map.count; slot++)
        values[slot] = 0 - layout->centres[slot];
    for (size_t i = 0; i < row.count; i++) {
        const struct feature_cell *cell = feature_map_cell(&layout->map, row.entries[i].index);
        if (cell->key)
            values[cell->slot] += row.entries[i].value;
        else
            add_unseen(&points->table, point, row.entries[i].value);
    }
}

/* The same for an array that has just the layout's columns. */
static void centre_columns(const struct points *points, size_t point, double *restrict values)
{
    read_dense_row(&points->rows, point, values);
    for (size_t slot = 0; slot < points->table.features; slot++)
        values[slot] -= points->layout->centres[slot];
}

/* The norm is that of the values as they are stored. Four sums hide the latency of additions. */
static void store_dense_point(struct points *points, size_t point, double *values)
{
    size_t features = points->table.features;
    enum precision precision = points->precision;
    void *stored = points->borrowed ? NULL : dense_values(points, point);
    for (size_t slot = 0; precision == SINGLE && slot < features; slot++)
        values[slot] = (float)values[slot];
    for (size_t slot = 0; stored && slot < features; slot++)
        set_real(precision, stored, slot, values[slot]);
    double sums[NORM_SUMS] = {0};
    for (size_t slot = 0; slot < features; slot += NORM_SUMS)
        for (size_t i = 0; i < NORM_SUMS; i++)
            sums[i] += values[slot + i] * values[slot + i];
    points->table.norms[point] += (sums[0] + sums[1]) + (sums[2] + sums[3]);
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
    double *values = allocate(cursor.context, points->table.features + NORM_SUMS, sizeof *values);
    bool has_columns = layout_has_columns(points->layout, &points->rows);
    size_t end = smaller((item + 1) * POINTS_PER_ITEM, points->count);
    for (size_t point = item * POINTS_PER_ITEM; values && point < end; point++) {
        points->table.norms[point] = 0;
        if (has_columns)
            centre_columns(points, point, values);
        else
            centre_row(points, point, view_row(&points->rows, point, &cursor), values);
        store_dense_point(points, point, values);
    }
    free(values);
    cursor_close(&cursor);
}

static bool build_dense(csvm_context *context, struct points *points)
{
    size_t values = points->count * points->table.features;
    size_t size = real_size(points->precision);
    if (!points->borrowed) {
        points->table.values =
            pool_take(context, &points->storage, values + WIDEST_VECTOR / size, size);
        if (!points->table.values)
            return false;
        memset(dense_values(points, points->count), 0, WIDEST_VECTOR);
    }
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
    for (size_t point = 0; table->starts && point < points->count && context_ok(context); point++) {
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

static bool fill(csvm_context *context, struct points *points)
{
    const struct layout *layout = points->layout;
    size_t count = points->count = points->rows.count;
    points->table.features = layout->map.count;
    points->table.norms = pool_take(context, &points->storage, count, sizeof(double));
    points->table.measure = layout->kernel->measure;
    if (layout->kernel->is_stationary)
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

bool points_build(csvm_context *context, struct points *points, const struct layout *layout,
                  enum precision precision, const struct view *rows)
{
    *points = (struct points){.layout = layout, .precision = precision, .rows = *rows};
    return fill(context, points);
}

bool points_can_borrow(const struct layout *layout, const struct view *rows)
{
    return rows->floats && !rows->widths && layout_has_columns(layout, rows);
}

bool points_borrow(csvm_context *context, struct points *points, const struct layout *layout,
                   enum precision precision, const struct simd *simd, const struct view *rows)
{
    size_t end = 0;
    for (size_t point = 0; point < rows->count; point++)
        end = larger(end, view_stored_row(rows, point) + 1);
    const float *values = rows->floats + (rows->which ? 0 : rows->first * rows->width);
    *points = (struct points){.layout = layout,
                              .precision = precision,
                              .rows = *rows,
                              .table = {.values = (void *)values,
                                        .row_of = rows->which ? rows->which + rows->first : NULL,
                                        .end = rows->floats + end * rows->width},
                              .borrowed = simd->linear[SINGLE]};
    return fill(context, points);
}

void points_read(const struct points *points, size_t point, double *restrict values)
{
    const struct point_table *table = &points->table;
    size_t features = table->features;
    if (points->borrowed) {
        points->borrowed->copy((struct point_list){table, &(uint32_t){(uint32_t)point}, 1},
                               points->layout->centres, DOUBLE, values);
        for (size_t slot = 0; points->precision == SINGLE && slot < features; slot++)
            values[slot] = (float)values[slot];
    } else if (table->starts) {
        memset(values, 0, features * sizeof *values);
        for (size_t at = table->starts[point]; at < table->starts[point + 1]; at++)
            values[table->slots[at]] = real_at(points->precision, table->values, at);
    } else {
        for (size_t slot = 0; slot < features; slot++)
            values[slot] = real_at(points->precision, table->values, point * features + slot);
    }
}

double points_value(const struct points *points, size_t point, size_t slot)
{
    const struct point_table *table = &points->table;
    if (points->borrowed) {
        double value = view_value(&points->rows, point, slot) - points->layout->centres[slot];
        return points->precision == SINGLE ? (float)value : value;
    }
    if (!table->starts)
        return real_at(points->precision, table->values, point * table->features + slot);
    for (size_t at = table->starts[point]; at < table->starts[point + 1]; at++)
        if (table->slots[at] == slot)
            return real_at(points->precision, table->values, at);
    return 0;
}

void points_free(struct points *points)
{
    pool_free(&points->storage);
}
