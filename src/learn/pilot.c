#include "learn/pilot.h"

#include <math.h>

#include "learn/horizons.h"

/* Slopes cost in proportion to targets times features, so only the first targets may get them. */
enum { SLOPE_BUDGET = 1024, FEWEST_LEADING = 4, MOST_PILOT_HORIZONS = 4 };

double fitting_weight(const struct training *training, size_t row)
{
    return data_weight(training->data, row) * training->class_weights[training->class_of_row[row]];
}

size_t pilot_features(const struct training *training)
{
    const csvm_data *data = training->data;
    struct view rows =
        view_select(data_view(data), training->present.rows, training->present.count);
    return is_table(data->columns) ? columns_width(data->columns)
                                   : (size_t)view_largest_index(&rows);
}

static size_t pilot_horizons(const csvm_data *data)
{
    return smaller(larger(data->later_count, 1), MOST_PILOT_HORIZONS);
}

/* Harmonics 1 and 3, weighted so that their squared error is nearly the circular CRPS. Of many
 * horizons, a few spread over them all stand for the rest. */
static void ring_targets(const struct training *training, size_t row, double *to)
{
    size_t horizons = pilot_horizons(training->data);
    for (size_t h = 0; h < horizons; h++) {
        size_t horizon = h > 0 ? h * (training->data->later_count - 1) / (horizons - 1) : 0;
        double direction =
            ring_direction(&training->ring, nearest_label(training->data, row, horizon));
        to[2 * h] = cos(direction);
        to[2 * h + 1] = sin(direction);
        to[2 * (horizons + h)] = cos(3 * direction) / 3;
        to[2 * (horizons + h) + 1] = sin(3 * direction) / 3;
    }
}

/* Each class gets a code of signs, by a hash, so that any few columns tell most classes apart. */
static void class_targets(const struct training *training, size_t row, size_t columns, double *to)
{
    uint32_t class = training->class_of_row[row];
    uint64_t hash = (class + UINT64_C(1)) * 0x9E3779B97F4A7C15;
    hash = (hash ^ hash >> 31) * 0xBF58476D1CE4E5B9;
    for (size_t k = 0; k < columns; k++)
        to[k] = training->class_count <= columns + 1 ? class == k : (double)(hash >> (40 + k) & 1);
}

static void standardise(struct row_list rows, double *values)
{
    double mean = 0;
    double squares = 0;
    for (size_t i = 0; i < rows.count; i++)
        mean += values[rows.rows[i]] / (double)rows.count;
    for (size_t i = 0; i < rows.count; i++)
        squares += pow(values[rows.rows[i]] - mean, 2) / (double)rows.count;
    for (size_t i = 0; i < rows.count; i++)
        values[rows.rows[i]] = squares > 0 ? (values[rows.rows[i]] - mean) / sqrt(squares) : 0;
}

static size_t count_columns(const struct training *training, bool is_number)
{
    if (training->ring.size > 0)
        return 4 * pilot_horizons(training->data);
    return is_number || training->class_count <= 2 ? 1
                                                   : smaller(training->class_count, STRIP_COLUMNS);
}

bool pilot_targets(const struct learner *learner, struct row_list rows, struct pool *pool,
                   struct width_targets *targets)
{
    const struct training *training = learner->training;
    const csvm_data *data = training->data;
    bool is_number = type_has(learner->options->type, CSVM_IS_REGRESSION);
    size_t columns = count_columns(training, is_number);
    double *values = pool_take(learner->context, pool, data->count * columns, sizeof *values);
    double *weights = pool_take(learner->context, pool, data->count, sizeof *weights);
    if (!values || !weights)
        return false;
    for (const uint32_t *row = rows.rows; row < rows.rows + rows.count; row++) {
        weights[*row] = fitting_weight(training, *row);
        if (training->ring.size > 0)
            ring_targets(training, *row, values + *row * columns);
        else if (is_number)
            values[*row] = data->labels[*row];
        else
            class_targets(training, *row, columns, values + *row * columns);
    }
    if (is_number)
        standardise(rows, values);
    size_t affordable = larger(SLOPE_BUDGET / larger(pilot_features(training), 1), FEWEST_LEADING);
    *targets = (struct width_targets){
        {values, columns, weights},
        smaller(training->ring.size > 0 ? columns / 2 : columns, affordable)};
    return true;
}
