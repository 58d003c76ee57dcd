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

uint32_t *data_weighted_rows(csvm_context *context, struct pool *pool, const csvm_data *data,
                             size_t *count)
{
    uint32_t *rows = pool_take(context, pool, data->count, sizeof *rows);
    *count = 0;
    for (uint32_t row = 0; rows && row < data->count; row++)
        if (data_weight(data, row) > 0)
            rows[(*count)++] = row;
    return rows;
}

/* `marks` holds, for each row, the mark of the last list that had it. */
static const size_t *copy_rows(csvm_context *context, csvm_data *data, const size_t *rows,
                               size_t count, size_t *marks, size_t mark)
{
    for (size_t i = 0; i < count && context_ok(context); i++) {
        if (rows[i] >= data->count)
            context_record(context, CSVM_BAD_INPUT, "a split lists row %zu, of only %zu", rows[i],
                           data->count);
        else if (marks[rows[i]] == mark)
            context_record(context, CSVM_BAD_INPUT, "a split lists row %zu twice", rows[i]);
        else
            marks[rows[i]] = mark;
    }
    return count > 0 ? pool_copy(context, &data->storage, rows, count, sizeof *rows) : NULL;
}

bool data_set_splits(csvm_context *context, csvm_data *data, const csvm_split *splits, size_t count)
{
    csvm_split *copies = pool_take(context, &data->storage, count, sizeof *copies);
    size_t *marks = allocate(context, data->count, sizeof *marks);
    for (size_t i = 0; i < count && context_ok(context); i++) {
        csvm_split split = splits[i];
        split.train = copy_rows(context, data, split.train, split.train_count, marks, 2 * i + 1);
        split.test = copy_rows(context, data, split.test, split.test_count, marks, 2 * i + 2);
        copies[i] = split;
    }
    free(marks);
    if (!context_ok(context))
        return false;
    data->splits = copies;
    data->split_count = count;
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
