#include "learn/advice.h"

#include <math.h>

#include "data/columns.h"
#include "data/feature_map.h"
#include "kernel/formula.h"

/* A feature's own part of the kernel's argument, past which it drowns the others. */
static const double LARGEST_PLAIN_SQUARE = 1e6;
static const double LARGEST_GAMMA_SQUARE = 1e4;

static struct entry largest_entry(const csvm_data *data)
{
    struct entry largest = {0, 0};
    for (const struct row *row = data->rows; row < data->rows + data->count; row++)
        for (size_t i = 0; i < row->count; i++)
            if (fabs(row->entries[i].value) > largest.value)
                largest = (struct entry){row->entries[i].index, fabs(row->entries[i].value)};
    return largest;
}

static struct feature range_of(const csvm_data *data, int index)
{
    struct feature range = {index, .least = INFINITY, .greatest = -INFINITY};
    for (const struct row *row = data->rows; row < data->rows + data->count; row++) {
        for (size_t i = 0; i < row->count; i++) {
            if (row->entries[i].index == index) {
                range.count++;
                range.least = fmin(range.least, row->entries[i].value);
                range.greatest = fmax(range.greatest, row->entries[i].value);
            }
        }
    }
    return feature_over_rows(range, data->count);
}

static bool is_too_large(struct kernel_formula formula, double size)
{
    return kernel_has_gamma(formula.kind) ? formula.gamma * size * size > LARGEST_GAMMA_SQUARE
                                          : size * size > LARGEST_PLAIN_SQUARE;
}

static void warn_if_unscaled(const csvm_context *context, const csvm_data *data,
                             struct kernel_formula formula)
{
    if (formula.kind == CSVM_PRECOMPUTED || !context->warnings.write)
        return;
    struct entry largest = largest_entry(data);
    if (!is_too_large(formula, largest.value))
        return;
    struct feature range = range_of(data, largest.index);
    /* The RBF kernel sees only differences. */
    if (formula.kind != CSVM_RBF || is_too_large(formula, range.greatest - range.least))
        context_warn(context,
                     "feature %d runs from %g to %g; unscaled data trains slowly and predicts "
                     "badly, so %s",
                     range.index, range.least, range.greatest,
                     is_table(data->columns) ? "leave out --no-scale" : "use svm-scale first");
}

csvm_options settle_options(const csvm_context *context, const csvm_options *options,
                            const csvm_data *data)
{
    csvm_options settled = *options;
    int largest_index =
        is_table(data->columns) ? (int)columns_width(data->columns) : data_largest_index(data);
    if (settled.formula.gamma == 0 && largest_index > 0)
        settled.formula.gamma = 1.0 / largest_index;
    if (!options->scale)
        warn_if_unscaled(context, data, settled.formula);
    return settled;
}
