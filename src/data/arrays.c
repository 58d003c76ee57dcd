#include "data/arrays.h"

#include <limits.h>
#include <stdlib.h>

#include "base/number.h"

static bool check_shape(csvm_context *context, const struct view *view)
{
    if (view->count > MOST_ROWS)
        return fail(context, CSVM_BAD_INPUT, "the data: more than %d rows", MOST_ROWS);
    if (view->width >= INT_MAX)
        return fail(context, CSVM_BAD_INPUT, "more than %d columns", INT_MAX - 1);
    for (size_t row = 0; view->starts && row < view->count; row++) {
        if (view->starts[row + 1] < view->starts[row])
            return fail(context, CSVM_BAD_INPUT, "row %zu: it ends before it starts", row + 1);
        for (size_t i = view->starts[row]; i < view->starts[row + 1]; i++)
            if (view->columns[i] < 0 || view->columns[i] == INT_MAX)
                return fail(context, CSVM_BAD_INPUT, "row %zu: column %d is out of range", row + 1,
                            view->columns[i]);
    }
    return true;
}

/* A quick pass, with no branches, that spares a sound dense array the check of each row. */
static bool is_finite_array(const struct view *view)
{
    size_t size = view->count * view->width;
    int faults = 0;
    for (size_t at = 0; view->floats && at < size; at++)
        faults |= !(fabsf(view->floats[at]) < INFINITY);
    for (size_t at = 0; view->doubles && at < size; at++)
        faults |= !(fabs(view->doubles[at]) < INFINITY);
    return !faults;
}

static bool check_row(csvm_context *context, const csvm_data *data, size_t at, struct row row)
{
    for (size_t i = 0; i < row.count; i++) {
        struct entry entry = row.entries[i];
        if (entry.index <= (i > 0 ? row.entries[i - 1].index : -1))
            return fail_at_row(context, data, at, "index %d is out of order", entry.index);
        if (!isfinite(entry.value))
            return fail_at_row(context, data, at, "feature %d is not finite", entry.index);
    }
    return true;
}

static bool check_rows(csvm_context *context, const csvm_data *data)
{
    if (view_is_plain_dense(&data->array) && is_finite_array(&data->array))
        return true;
    struct cursor cursor = {context};
    for (size_t at = 0; at < data->count && context_ok(context); at++)
        check_row(context, data, at, view_row(&data->array, at, &cursor));
    cursor_close(&cursor);
    return context_ok(context);
}

csvm_data *data_borrow(csvm_context *context, struct view rows, const double *labels)
{
    csvm_data *data = check_shape(context, &rows) ? data_new(context, NULL, 1) : NULL;
    if (!data)
        return NULL;
    data->count = rows.count;
    data->array = rows;
    data->labels = resize(context, NULL, rows.count, sizeof *labels);
    for (size_t row = 0; data->labels && row < rows.count; row++)
        data->labels[row] = labels ? labels[row] : NAN;
    if (data->labels && check_rows(context, data))
        return data;
    data_free(data);
    return NULL;
}

csvm_data *data_copy(csvm_context *context, struct view rows, const double *labels)
{
    csvm_data *data = data_borrow(context, rows, labels);
    if (data && view_own(context, &data->storage, &data->array))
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
