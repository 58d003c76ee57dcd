#include "kernel/precomputed.h"

#include <limits.h>

#include "base/number.h"

bool has_serial(const struct view *rows, size_t row)
{
    return view_length(rows, row) > 0 && is_whole(view_value(rows, row, 0), 1, INT_MAX);
}

size_t largest_serial(const struct view *rows)
{
    size_t largest = 0;
    for (size_t i = 0; i < rows->count; i++)
        largest = larger(largest, serial_of(rows, i));
    return largest;
}

bool keep_serials(csvm_context *context, struct pool *pool, struct view *rows)
{
    double *serials = pool_take(context, pool, rows->count, sizeof *serials);
    for (size_t i = 0; serials && i < rows->count; i++)
        serials[i] = view_value(rows, i, 0);
    *rows = (struct view){.count = rows->count, .doubles = serials, .width = 1};
    return serials != NULL;
}

static int index_at(const struct view *rows, size_t row, size_t position)
{
    if (rows->rows)
        return rows->rows[row].entries[position].index;
    return rows->starts ? rows->columns[rows->starts[row] + position] : (int)position;
}

/* In arrays only the position counts: some bindings number the serial's column 1. */
static bool check_start(csvm_context *context, const csvm_data *data, size_t row)
{
    struct view rows = data_view(data);
    return (view_length(&rows, row) > 0 && (!data->file || index_at(&rows, row, 0) == 0)) ||
           fail_at_row(context, data, row, "first column must be 0:sample_serial_number");
}

bool check_kernel_row(csvm_context *context, const csvm_data *data, size_t row, size_t serial)
{
    struct view rows = data_view(data);
    if (!check_start(context, data, row))
        return false;
    return (view_length(&rows, row) > serial &&
            (size_t)(index_at(&rows, row, serial) - index_at(&rows, row, 0)) == serial) ||
           fail_at_row(context, data, row,
                       "kernel row too short: it needs all of values 1 to %zu, zeros too", serial);
}

bool check_kernel_matrix(csvm_context *context, const csvm_data *data)
{
    struct view rows = data_view(data);
    size_t largest_index = rows.is_kernel ? rows.width : (size_t)view_largest_index(&rows);
    for (size_t row = 0; row < data->count; row++) {
        if (!check_start(context, data, row))
            return false;
        if (!has_serial(&rows, row) || serial_of(&rows, row) > largest_index)
            return fail_at_row(context, data, row, "sample_serial_number out of range");
    }
    size_t serial = largest_serial(&rows);
    for (size_t row = 0; row < data->count; row++)
        if (!check_kernel_row(context, data, row, serial))
            return false;
    return true;
}
