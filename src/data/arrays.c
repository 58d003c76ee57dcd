#include "data/arrays.h"

#include <limits.h>
#include <stdlib.h>

#include "base/number.h"

static size_t row_start(const struct arrays *arrays, size_t row)
{
    return arrays->starts ? arrays->starts[row] : row * arrays->width;
}

static bool check_shape(csvm_context *context, const struct arrays *arrays)
{
    if (arrays->width >= INT_MAX)
        return fail(context, CSVM_BAD_INPUT, "more than %d columns", INT_MAX - 1);
    for (size_t row = 0; arrays->starts && row < arrays->rows; row++) {
        if (arrays->starts[row + 1] < arrays->starts[row])
            return fail(context, CSVM_BAD_INPUT, "row %zu: it ends before it starts", row + 1);
        for (size_t i = arrays->starts[row]; i < arrays->starts[row + 1]; i++)
            if (arrays->columns[i] < 0 || arrays->columns[i] == INT_MAX)
                return fail(context, CSVM_BAD_INPUT, "row %zu: column %d is out of range", row + 1,
                            arrays->columns[i]);
    }
    return true;
}

static struct row copy_row(const struct arrays *arrays, size_t row, struct entry *entries)
{
    size_t start = row_start(arrays, row);
    size_t end = row_start(arrays, row + 1);
    size_t count = 0;
    for (size_t i = start; i < end; i++) {
        int column = arrays->starts ? arrays->columns[i] : (int)(i - start);
        double value = arrays->floats ? arrays->floats[i] : arrays->values[i];
        entries[count] = (struct entry){column + 1, value};
        count += arrays->starts || value != 0;
    }
    return (struct row){entries, count};
}

static bool copy_rows(csvm_context *context, const struct arrays *arrays, csvm_data *data)
{
    size_t values = row_start(arrays, arrays->rows) - row_start(arrays, 0);
    data->is_single = arrays->floats != NULL;
    struct entry *next = pool_take(context, &data->storage, values, sizeof *next);
    for (size_t i = 0; next && i < arrays->rows; i++) {
        struct row row = copy_row(arrays, i, next);
        if (!data_append(context, data, row, arrays->labels ? arrays->labels[i] : NAN))
            return false;
        next += row.count;
    }
    return next != NULL;
}

csvm_data *data_from_arrays(csvm_context *context, const struct arrays *arrays)
{
    csvm_data *data = data_new(context, NULL, 1);
    if (data && data_reserve(context, data, arrays->rows) && check_shape(context, arrays) &&
        copy_rows(context, arrays, data))
        return data;
    data_free(data);
    return NULL;
}

bool data_set_weights(csvm_context *context, csvm_data *data, const double *weights)
{
    for (size_t i = 0; i < data->count; i++)
        if (!(weights[i] >= 0 && isfinite(weights[i])))
            return fail_at_row(context, data, i, "weight %g is not a finite number, 0 or more",
                               weights[i]);
    double *copy = pool_copy(context, &data->storage, weights, data->count, sizeof *weights);
    if (copy)
        data->weights = copy;
    return copy != NULL;
}

bool data_name_labels(csvm_context *context, csvm_data *data, struct words words, double period)
{
    if (words.count == 0 || (period != 0 && !is_period(period)) || is_table(data->columns))
        return fail(context, CSVM_BAD_OPTION,
                    "naming labels needs some words, a period of 0 or more, and no table");
    struct columns columns = {.label = {.name = "label", .period = period, .words = words}};
    for (size_t i = 0; i < data->count; i++)
        if (!column_word(&columns.label, data->labels[i]))
            return fail_at_row(context, data, i, "label %.15g has no word", data->labels[i]);
    data->columns = columns_copy(context, &data->storage, &columns);
    return data->columns != NULL;
}

struct keyed_row {
    const void *key;
    int (*compare)(const void *, const void *);
    uint32_t row;
};

static int by_key_then_row(const void *a, const void *b)
{
    const struct keyed_row *first = a;
    const struct keyed_row *second = b;
    int order = first->compare(first->key, second->key);
    return order != 0 ? order : (first->row > second->row) - (first->row < second->row);
}

bool data_set_groups(csvm_context *context, csvm_data *data, const void *keys, size_t size,
                     int (*compare)(const void *, const void *))
{
    uint32_t *groups = pool_take(context, &data->storage, data->count, sizeof *groups);
    struct keyed_row *sorted = groups ? allocate(context, data->count, sizeof *sorted) : NULL;
    if (!sorted)
        return false;
    for (uint32_t row = 0; row < data->count; row++)
        sorted[row] = (struct keyed_row){(const char *)keys + row * size, compare, row};
    qsort(sorted, data->count, sizeof *sorted, by_key_then_row);
    /* First each row points at the first row of its group, and then those are numbered. */
    for (size_t i = 0, first = 0; i < data->count; i++) {
        first = compare(sorted[i].key, sorted[first].key) == 0 ? first : i;
        groups[sorted[i].row] = sorted[first].row;
    }
    free(sorted);
    data->group_count = 0;
    for (size_t row = 0; row < data->count; row++)
        groups[row] = groups[row] == row ? (uint32_t)data->group_count++ : groups[groups[row]];
    data->groups = groups;
    return true;
}

bool data_set_numbered_groups(csvm_context *context, csvm_data *data, const double *groups)
{
    for (size_t i = 0; i < data->count; i++)
        if (isnan(groups[i]))
            return fail_at_row(context, data, i, "the group is not a number");
    return data_set_groups(context, data, groups, sizeof *groups, compare_doubles);
}
