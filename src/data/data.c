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

size_t rows_entry_count(const struct row *rows, size_t count)
{
    size_t entries = 0;
    for (size_t i = 0; i < count; i++)
        entries += rows[i].count;
    return entries;
}

__attribute__((format(printf, 4, 0))) static void
record_at(csvm_context *context, const char *file, size_t line, const char *format, va_list details)
{
    char prefix[MESSAGE_SIZE];
    if (file) /* scripts look for LIBSVM's phrase */
        portable_format(prefix, sizeof prefix, "%s: Wrong input format at line %zu: ", file, line);
    else
        portable_format(prefix, sizeof prefix, "row %zu: ", line);
    context_vrecord(context, CSVM_BAD_INPUT, CSVM_OTHER_CAUSE, NULL, prefix, format, details);
}

bool fail_at_row(csvm_context *context, const csvm_data *data, size_t row, const char *format, ...)
{
    va_list details;
    va_start(details, format);
    record_at(context, data->file, data_line(data, row), format, details);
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
