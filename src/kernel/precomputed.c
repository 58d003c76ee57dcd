#include "kernel/precomputed.h"

#include <limits.h>

#include "base/number.h"

bool has_serial(struct row row)
{
    return row.count > 0 && is_whole(row.entries[0].value, 1, INT_MAX);
}

size_t largest_serial(const struct row *rows, size_t count)
{
    size_t largest = 0;
    for (size_t i = 0; i < count; i++)
        largest = larger(largest, serial_of(rows[i]));
    return largest;
}

/* In arrays only the position counts: some bindings number the serial's column 1. */
static bool check_start(csvm_context *context, const csvm_data *data, size_t row)
{
    struct row found = data->rows[row];
    return (found.count > 0 && (!data->file || found.entries[0].index == 0)) ||
           fail_at_row(context, data, row, "first column must be 0:sample_serial_number");
}

bool check_kernel_row(csvm_context *context, const csvm_data *data, size_t row, size_t serial)
{
    struct row found = data->rows[row];
    if (!check_start(context, data, row))
        return false;
    return (found.count > serial &&
            (size_t)(found.entries[serial].index - found.entries[0].index) == serial) ||
           fail_at_row(context, data, row,
                       "kernel row too short: it needs all of values 1 to %zu, zeros too", serial);
}

bool check_kernel_matrix(csvm_context *context, const csvm_data *data)
{
    size_t largest_index = (size_t)data_largest_index(data);
    for (size_t row = 0; row < data->count; row++) {
        if (!check_start(context, data, row))
            return false;
        if (!has_serial(data->rows[row]) || serial_of(data->rows[row]) > largest_index)
            return fail_at_row(context, data, row, "sample_serial_number out of range");
    }
    size_t serial = largest_serial(data->rows, data->count);
    for (size_t row = 0; row < data->count; row++)
        if (!check_kernel_row(context, data, row, serial))
            return false;
    return true;
}
