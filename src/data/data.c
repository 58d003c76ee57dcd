#include "data/data.h"

#include <stdlib.h>
#include <string.h>

#include "base/number.h"

csvm_data *data_new(csvm_context *context, const char *file, size_t labels_per_row)
{
    csvm_data *data = allocate(context, 1, sizeof *data);
    if (!data)
        return NULL;
    data->labels_per_row = labels_per_row;
    if (file && !(data->file = pool_string(context, &data->storage, file))) {
        free(data);
        return NULL;
    }
    return data;
}

void data_free(csvm_data *data)
{
    if (!data)
        return;
    free(data->rows);
    free(data->labels);
    free(data->lines);
    pool_free(&data->storage);
    free(data);
}

bool data_reserve(csvm_context *context, csvm_data *data, size_t more)
{
    if (more > MOST_ROWS - data->count)
        return fail(context, CSVM_BAD_INPUT, "%s: more than %d rows", data_name(data), MOST_ROWS);
    if (data->count + more <= data->capacity)
        return true;
    size_t capacity = larger(data->count + more, 2 * data->count);
    struct row *rows = resize(context, data->rows, capacity, sizeof *rows);
    if (rows)
        data->rows = rows;
    double *labels = resize(context, data->labels, capacity * data->labels_per_row, sizeof *labels);
    if (labels)
        data->labels = labels;
    size_t *lines = resize(context, data->lines, capacity, sizeof *lines);
    if (lines)
        data->lines = lines;
    if (!rows || !labels || !lines)
        return false;
    data->capacity = capacity;
    return true;
}

bool data_append(csvm_context *context, csvm_data *data, struct row row, double label)
{
    size_t at = data->count++;
    data->rows[at] = row;
    data->labels[at] = label;
    data->lines[at] = at + 1;
    int previous = -1;
    for (size_t i = 0; i < row.count; i++) {
        struct entry entry = row.entries[i];
        if (entry.index <= previous)
            return fail_at_row(context, data, at, "index %d is out of order", entry.index);
        if (!isfinite(entry.value))
            return fail_at_row(context, data, at, "feature %d is not finite", entry.index);
        previous = entry.index;
    }
    return true;
}

int data_largest_index(const csvm_data *data)
{
    int largest = 0;
    for (size_t i = 0; i < data->count; i++) {
        struct row row = data->rows[i];
        if (row.count > 0 && row.entries[row.count - 1].index > largest)
            largest = row.entries[row.count - 1].index;
    }
    return largest;
}

size_t rows_entry_count(const struct row *rows, size_t count)
{
    size_t entries = 0;
    for (size_t i = 0; i < count; i++)
        entries += rows[i].count;
    return entries;
}

bool rows_own(csvm_context *context, struct pool *pool, struct row *rows, size_t count)
{
    struct entry *next = pool_take(context, pool, rows_entry_count(rows, count), sizeof *next);
    if (!next)
        return false;
    for (size_t i = 0; i < count; i++) {
        rows[i].entries = memcpy(next, rows[i].entries, rows[i].count * sizeof *next);
        next += rows[i].count;
    }
    return true;
}

__attribute__((format(printf, 4, 0))) static void
record_at(csvm_context *context, const char *file, size_t line, const char *format, va_list details)
{
    char cause[MESSAGE_SIZE];
    portable_vformat(cause, sizeof cause, format, details);
    if (file) /* scripts look for LIBSVM's phrase */
        context_record(context, CSVM_BAD_INPUT, "%s: Wrong input format at line %zu: %s", file,
                       line, cause);
    else
        context_record(context, CSVM_BAD_INPUT, "row %zu: %s", line, cause);
}

bool fail_at_row(csvm_context *context, const csvm_data *data, size_t row, const char *format, ...)
{
    va_list details;
    va_start(details, format);
    record_at(context, data->file, data->lines[row], format, details);
    va_end(details);
    return false;
}

bool fail_at_line(csvm_context *context, const char *file, size_t line, const char *format, ...)
{
    va_list details;
    va_start(details, format);
    record_at(context, file, line, format, details);
    va_end(details);
    return false;
}
