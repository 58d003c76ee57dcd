#include "learn/training.h"

#include <limits.h>
#include <string.h>

#include "base/number.h"
#include "kernel/precomputed.h"
#include "learn/class_log.h"
#include "learn/ring_choice.h"
#include "model/types.h"

static const double BYTES_PER_MIB = 1 << 20;

/* The class count if there is none. */
static size_t find_class(const struct training *training, double label)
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

static bool add_class(struct training *training, size_t row)
{
    csvm_context *context = training->context;
    const csvm_data *data = training->data;
    double label = data->labels[row];
    if (!isfinite(label))
        return fail_at_row(context, data, row, "the label is not finite");
    if (label != floor(label))
        return fail_at_row(
            context, data, row,
            "label %.15g is not an integer; regression needs -s 3, and angles --period", label);
    if (!is_whole(label, INT_MIN, INT_MAX))
        return fail_at_row(context, data, row, "label %.15g is beyond the range of an int", label);
    if (training->class_count == MOST_CLASSES)
        return fail_at_row(context, data, row, "more than %d classes", MOST_CLASSES);
    training->class_labels[training->class_count++] = label + 0.0; /* -0 is 0 */
    return true;
}

static bool take_one_class(struct training *training)
{
    const csvm_data *data = training->data;
    training->class_labels[training->class_count++] = 0;
    for (size_t row = 0; row < data->count; row++) {
        training->class_of_row[row] = 0;
        if (type_has(training->options->type, CSVM_IS_REGRESSION) && !isfinite(data->labels[row]))
            return fail_at_row(training->context, data, row, "the label is not finite");
    }
    return true;
}

static bool find_classes(struct training *training)
{
    const csvm_data *data = training->data;
    if (!type_has(training->options->type, CSVM_HAS_CLASSES))
        return take_one_class(training);
    training->class_count = (size_t)training->ring.size;
    memcpy(training->class_labels, training->ring.labels, training->class_count * sizeof(double));
    for (size_t row = 0; row < data->count; row++) {
        size_t found = find_class(training, data->labels[row]);
        if (found == training->class_count && !add_class(training, row))
            return false;
        training->class_of_row[row] = (uint32_t)found;
    }
    return true;
}

static void weigh_classes(struct training *training)
{
    const csvm_options *options = training->options;
    for (size_t c = 0; c < training->class_count; c++)
        training->class_weights[c] = 1;
    for (size_t i = 0; type_has(options->type, CSVM_HAS_CLASSES) && i < options->weight_count;
         i++) {
        struct class_weight given = options->weights[i];
        size_t found = find_class(training, given.label);
        if (found < training->class_count)
            training->class_weights[found] *= given.weight;
        else
            context_warn(training->context, "class label %.15g specified in weight is not found",
                         given.label);
    }
}

double training_bound(const struct training *training, uint32_t point, double cost)
{
    uint32_t row = training->row_of_point[point];
    double weight = training->data->weights ? training->data->weights[row] : 1;
    if (!type_has(training->options->type, CSVM_USES_COST))
        return weight;
    weight *= training->class_weights[training->class_of_row[row]];
    return weight == 0 ? 0 : cost * weight; /* even if C is infinite */
}

static void order_points(struct training *training)
{
    size_t count = training->data->count;
    uint32_t next[MOST_CLASSES + 1];
    memset(next, 0, (training->class_count + 1) * sizeof *next);
    for (size_t row = 0; row < count; row++)
        next[training->class_of_row[row] + 1]++;
    for (size_t c = 1; c < training->class_count; c++)
        next[c] += next[c - 1];
    for (uint32_t row = 0; row < count; row++) {
        uint32_t point = next[training->class_of_row[row]]++;
        training->point_of_row[row] = point;
        training->row_of_point[point] = row;
    }
}

static bool settle_ring(struct training *training)
{
    if (!type_has(training->options->type, CSVM_IS_CIRCULAR) && !ring_is_given(training->options))
        return true;
    if (!type_has(training->options->type, CSVM_HAS_CLASSES))
        return fail(training->context, CSVM_BAD_OPTION,
                    "--ring, --period and --sectors need a type with classes, not -s 2, 3 or 4");
    return ring_choose(training->context, training->options, training->data, &training->ring);
}

/* The tightest pair is the smallest class with the largest. */
static bool check_nu(const struct training *training)
{
    if (training->options->type != CSVM_NU_SVC)
        return true;
    const csvm_data *data = training->data;
    double sizes[MOST_CLASSES] = {0};
    double least = INFINITY;
    double greatest = 0;
    for (size_t row = 0; row < data->count; row++)
        sizes[training->class_of_row[row]] += data->weights ? data->weights[row] : 1;
    for (size_t c = 0; c < training->class_count; c++) {
        least = sizes[c] > 0 ? fmin(least, sizes[c]) : least;
        greatest = fmax(greatest, sizes[c]);
    }
    return training->options->nu * (least + greatest) / 2 <= least ||
           fail_about(training->context, CSVM_BAD_OPTION, CSVM_NU_INFEASIBLE, "n", NU_INFEASIBLE);
}

static void warn_if_one_class(const struct training *training)
{
    size_t row = 0;
    while (row < training->data->count && training->class_of_row[row] == training->class_of_row[0])
        row++;
    if (row == training->data->count && type_has(training->options->type, CSVM_HAS_CLASSES))
        context_warn(training->context,
                     "training data in only one class, which the model will predict");
}

static bool reserve(struct training *training)
{
    csvm_context *context = training->context;
    struct pool *pool = &training->storage;
    size_t count = training->data->count;
    training->class_labels = pool_take(context, pool, MOST_CLASSES, sizeof(double));
    training->class_weights = pool_take(context, pool, MOST_CLASSES, sizeof(double));
    training->class_of_row = pool_take(context, pool, count, sizeof(uint32_t));
    training->point_of_row = pool_take(context, pool, count, sizeof(uint32_t));
    training->row_of_point = pool_take(context, pool, count, sizeof(uint32_t));
    return context_ok(context);
}

bool training_check(csvm_context *context, struct training *training, const csvm_data *data,
                    const csvm_options *options)
{
    *training = (struct training){.context = context, .data = data, .options = options};
    const struct kernel_traits *kernel = traits_of_kernel(&options->formula);
    if (kernel && kernel->is_precomputed && is_table(data->columns))
        return fail(context, CSVM_BAD_OPTION, "a precomputed kernel cannot come from a table");
    struct option_fault fault = options_fault(options);
    if (fault.words)
        return fail_about(context, CSVM_BAD_OPTION, CSVM_OUT_OF_RANGE, fault.option, "%s",
                          fault.words);
    if (data->count == 0)
        return fail(context, CSVM_BAD_INPUT, "%s: no rows", data_name(data));
    if (data->labels_per_row != 1)
        return fail(context, CSVM_BAD_INPUT, "%s: a row must have one label", data_name(data));
    if (has_word_labels(data->columns) && !type_has(options->type, CSVM_HAS_CLASSES))
        return fail_at_row(context, data, 0, "the labels are words, and types 2 to 4 need numbers");
    return (!kernel->is_precomputed || check_kernel_matrix(context, data)) && reserve(training) &&
           settle_ring(training) && find_classes(training) && check_nu(training);
}

static bool open_matrix(struct training *training, double share)
{
    csvm_context *context = training->context;
    const csvm_options *options = training->options;
    size_t count = training->data->count;
    const struct simd *simd = simd_chosen(context);
    if (!simd)
        return false;
    struct view rows = view_select(data_view(training->data), training->row_of_point, count);
    rows.transform = training->transform;
    bool by_pairs = outputs_of(options->type) == PAIRS && training->class_count > 2;
    training->own_matrix = matrix_open(context, simd, options->formula, rows,
                                       count / (by_pairs ? training->class_count : 1),
                                       share * options->cache_size * BYTES_PER_MIB);
    if (training->own_matrix)
        training->matrix = *training->own_matrix;
    return training->own_matrix != NULL;
}

bool training_open(csvm_context *context, struct training *training, const csvm_data *data,
                   const csvm_options *options)
{
    if (!training_check(context, training, data, options))
        return false;
    log_classes(training);
    warn_if_one_class(training);
    weigh_classes(training);
    order_points(training);
    return training_transforms(training) || open_matrix(training, 1);
}

void training_branch(struct training *branch, const struct training *trunk, csvm_context *context,
                     const csvm_options *options)
{
    /* Up to the counts, which other threads may be adding to. */
    memcpy(branch, trunk, offsetof(struct training, unconverged));
    branch->context = context;
    branch->options = options;
    branch->matrix.formula = options->formula;
    branch->own_matrix = NULL;
    branch->unconverged = branch->marginless = 0;
    branch->is_branch = true;
    branch->storage = (struct pool){0};
}

void training_merge(struct training *trunk, struct training *branch)
{
    trunk->unconverged += branch->unconverged;
    trunk->marginless += branch->marginless;
    training_close(branch);
}

bool training_scale(struct training *branch, const uint32_t *rows, size_t count, double share)
{
    branch->transform = transform_fit(branch->context, &branch->storage, branch->data, rows, count,
                                      branch->options->scale);
    return branch->transform && open_matrix(branch, share);
}

static void warn_of_trouble(const struct training *training)
{
    if (training->unconverged > 0 && context_ok(training->context))
        warn_about(training->context, CSVM_NOT_CONVERGED, NULL,
                   "reaching max number of iterations, or the limit of precision: %zu "
                   "sub-problem(s) did not converge; scale the features, or raise -e",
                   (size_t)training->unconverged);
    if (training->marginless > 0 && context_ok(training->context))
        warn_about(training->context, CSVM_NO_MARGIN, NULL,
                   "%zu sub-problem(s) did not converge to any margin, so "
                   "their results are unreliable; raise -n",
                   (size_t)training->marginless);
}

void training_close(struct training *training)
{
    if (!training->is_branch)
        warn_of_trouble(training);
    matrix_close(training->own_matrix);
    pool_free(&training->storage);
}

size_t training_class_order(const struct training *training, const uint32_t *rows, size_t count,
                            uint32_t *order)
{
    bool seen[MOST_CLASSES] = {false};
    size_t classes = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t found = training->class_of_row[rows[i]];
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
