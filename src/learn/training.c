#include "learn/training.h"

#include <limits.h>
#include <string.h>

#include "base/number.h"
#include "kernel/formula.h"
#include "kernel/precomputed.h"
#include "learn/ring_choice.h"
#include "model/types.h"

size_t training_class_of(const struct training *training, double label)
{
    if (training->ring.size > 0) {
        int place = ring_place(&training->ring, label);
        return place < 0 ? training->class_count : (size_t)place;
    }
    size_t found = 0;
    while (found < training->class_count && training->class_labels[found] != label)
        found++;
    return found;
}

/* Adds a class for a new label. False if the label cannot be one. */
static bool give_class(struct training *training, size_t row)
{
    double label = training->data->labels[row];
    size_t found = training_class_of(training, label);
    training->class_of_row[row] = (uint32_t)found;
    if (found < training->class_count)
        return true;
    if (training->ring.size > 0 || !is_whole(label, INT_MIN, INT_MAX) || found == MOST_CLASSES)
        return false;
    training->class_labels[training->class_count++] = label + 0.0; /* -0 is 0 */
    return true;
}

static bool refuse_label(csvm_context *context, const csvm_data *data, size_t row)
{
    double label = data->labels[row];
    if (!isfinite(label))
        return fail_at_row(context, data, row, "the label is not finite");
    if (label != floor(label))
        return fail_at_row(
            context, data, row,
            "label %.15g is not an integer; regression needs {s 3}, and angles {period}", label);
    if (!is_whole(label, INT_MIN, INT_MAX))
        return fail_at_row(context, data, row, "label %.15g is beyond the range of an int", label);
    return fail_at_row(context, data, row, "more than %d classes", MOST_CLASSES);
}

static bool find_classes(csvm_context *context, struct training *training, csvm_type type)
{
    const csvm_data *data = training->data;
    bool has_classes = type_has(type, CSVM_HAS_CLASSES);
    bool is_regression = type_has(type, CSVM_IS_REGRESSION);
    size_t count = 0;
    uint32_t *rows = data_weighted_rows(context, &training->storage, data, &count);
    training->class_count = has_classes ? (size_t)training->ring.size : 1;
    memcpy(training->class_labels, training->ring.labels, training->class_count * sizeof(double));
    for (size_t i = 0; i < count; i++)
        if (has_classes ? !give_class(training, rows[i])
                        : is_regression && !isfinite(data->labels[rows[i]]))
            return refuse_label(context, data, rows[i]);
    for (uint32_t row = 0; rows && has_classes && row < data->count; row++)
        if (data_weight(data, row) == 0 && give_class(training, row))
            rows[count++] = row;
    training->labelled = (struct row_list){rows, count};
    return rows != NULL;
}

static void weigh_classes(struct training *training, const csvm_options *options)
{
    for (size_t c = 0; c < training->class_count; c++)
        training->class_weights[c] = 1;
    for (size_t i = 0; type_has(options->type, CSVM_HAS_CLASSES) && i < options->weight_count;
         i++) {
        size_t found = training_class_of(training, options->weights[i].label);
        if (found < training->class_count)
            training->class_weights[found] *= options->weights[i].weight;
    }
}

static bool list_rows(csvm_context *context, struct training *training)
{
    const csvm_data *data = training->data;
    uint32_t *rows = pool_take(context, &training->storage, data->count, sizeof *rows);
    if (!rows)
        return false;
    size_t present = 0;
    for (uint32_t row = 0, end = (uint32_t)data->count; row < data->count; row++)
        rows[training_has_row(training, row) ? present++ : --end] = row;
    training->present = (struct row_list){rows, present};
    training->absent = (struct row_list){rows + present, data->count - present};
    return present > 0 || fail_about(context, CSVM_BAD_INPUT, CSVM_TOO_FEW_ROWS, NULL,
                                     "%s: every row has a weight of 0", data_name(data));
}

static void order_points(struct training *training)
{
    struct row_list present = training->present;
    uint32_t next[MOST_CLASSES + 1];
    memset(next, 0, (training->class_count + 1) * sizeof *next);
    for (size_t i = 0; i < present.count; i++)
        next[training->class_of_row[present.rows[i]] + 1]++;
    for (size_t c = 1; c < training->class_count; c++)
        next[c] += next[c - 1];
    for (size_t i = 0; i < present.count; i++) {
        uint32_t point = next[training->class_of_row[present.rows[i]]]++;
        training->point_of_row[present.rows[i]] = point;
        training->row_of_point[point] = present.rows[i];
    }
}

static bool settle_ring(csvm_context *context, struct training *training,
                        const csvm_options *options)
{
    if (!type_has(options->type, CSVM_IS_CIRCULAR) && !ring_is_given(options))
        return true;
    if (!type_has(options->type, CSVM_HAS_CLASSES))
        return fail(context, CSVM_BAD_OPTION,
                    "{ring}, {period} and {sectors} need a type with classes, not {s %d}",
                    (int)options->type);
    return ring_choose(context, options, training->data, &training->ring);
}

/* The tightest pair is the smallest class with the largest. */
static bool check_nu(csvm_context *context, const struct training *training,
                     const csvm_options *options)
{
    if (!type_has(options->type, CSVM_USES_NU | CSVM_HAS_CLASSES))
        return true;
    double sizes[MOST_CLASSES] = {0};
    double least = INFINITY;
    double greatest = 0;
    for (size_t i = 0; i < training->present.count; i++) {
        size_t row = training->present.rows[i];
        sizes[training->class_of_row[row]] += data_weight(training->data, row);
    }
    for (size_t c = 0; c < training->class_count; c++) {
        least = sizes[c] > 0 ? fmin(least, sizes[c]) : least;
        greatest = fmax(greatest, sizes[c]);
    }
    return options->nu * (least + greatest) / 2 <= least ||
           fail_about(context, CSVM_BAD_OPTION, CSVM_NU_INFEASIBLE, "n", NU_INFEASIBLE);
}

static bool reserve(csvm_context *context, struct training *training)
{
    struct pool *pool = &training->storage;
    size_t count = training->data->count;
    training->class_labels = pool_take(context, pool, MOST_CLASSES, sizeof(double));
    training->class_weights = pool_take(context, pool, MOST_CLASSES, sizeof(double));
    training->class_of_row = pool_take_zeroed(context, pool, count, sizeof(uint32_t));
    training->point_of_row = pool_take(context, pool, count, sizeof(uint32_t));
    training->row_of_point = pool_take(context, pool, count, sizeof(uint32_t));
    return context_ok(context);
}

static bool check_request(csvm_context *context, const csvm_data *data, const csvm_options *options)
{
    const struct kernel_traits *kernel = traits_of_kernel(&options->formula);
    bool is_precomputed = kernel && kernel->is_precomputed;
    if (is_precomputed && is_table(data->columns))
        return fail(context, CSVM_BAD_OPTION, "a precomputed kernel cannot come from a table");
    if (columns_horizons(data->columns) > 0 && !type_uses_labels(options->type))
        return fail(context, CSVM_BAD_OPTION,
                    "{s %d} uses no labels, so it has nothing to learn {ahead}",
                    (int)options->type);
    struct option_fault fault = options_fault(options);
    if (fault.words)
        return fail_about(context, CSVM_BAD_OPTION, CSVM_OUT_OF_RANGE, fault.option, "%s",
                          fault.words);
    if (data->count == 0)
        return fail_about(context, CSVM_BAD_INPUT, CSVM_TOO_FEW_ROWS, NULL, "%s: no rows",
                          data_name(data));
    if (data->labels_per_row != 1)
        return fail(context, CSVM_BAD_INPUT, "%s: a row must have one label", data_name(data));
    if (has_word_labels(data->columns) && !type_has(options->type, CSVM_HAS_CLASSES))
        return fail_at_row(context, data, 0,
                           "the labels are words, and regression and one-class need numbers");
    return !is_precomputed || check_kernel_matrix(context, data);
}

bool training_open(csvm_context *context, struct training *training, const csvm_data *data,
                   const csvm_options *options)
{
    *training = (struct training){.data = data};
    if (!check_request(context, data, options) || !reserve(context, training) ||
        !settle_ring(context, training, options) || !find_classes(context, training, options->type))
        return false;
    weigh_classes(training, options);
    if (!list_rows(context, training))
        return false;
    order_points(training);
    return check_nu(context, training, options);
}

void training_close(struct training *training)
{
    pool_free(&training->storage);
}

size_t training_class_order(const struct training *training, struct row_list list, uint32_t *order)
{
    bool seen[MOST_CLASSES] = {false};
    size_t classes = 0;
    for (size_t i = 0; i < list.count; i++) {
        uint32_t found = training->class_of_row[list.rows[i]];
        if (!seen[found])
            order[classes++] = found;
        seen[found] = true;
    }
    const double *labels = training->class_labels;
    if (classes == 2 && labels[order[0]] == -1 && labels[order[1]] == 1) {
        uint32_t negative = order[0];
        order[0] = order[1];
        order[1] = negative;
    }
    return classes;
}
