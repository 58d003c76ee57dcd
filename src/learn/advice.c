#include "learn/advice.h"

#include <math.h>

#include "base/spelling.h"
#include "data/columns.h"
#include "data/feature_map.h"
#include "kernel/formula.h"

/* A feature's own part of the kernel's argument, past which it drowns the others. */
static const double LARGEST_PLAIN_SQUARE = 1e6;
static const double LARGEST_GAMMA_SQUARE = 1e4;

static struct entry largest_entry(const struct view *rows, struct cursor *cursor)
{
    struct entry largest = {0, 0};
    for (size_t at = 0; at < rows->count; at++) {
        struct row row = view_row(rows, at, cursor);
        for (size_t i = 0; i < row.count; i++)
            if (fabs(row.entries[i].value) > largest.value)
                largest = (struct entry){row.entries[i].index, fabs(row.entries[i].value)};
    }
    return largest;
}

static struct feature range_of(const struct view *rows, struct cursor *cursor, int index)
{
    struct feature range = {index, .least = INFINITY, .greatest = -INFINITY};
    for (size_t at = 0; at < rows->count; at++) {
        struct row row = view_row(rows, at, cursor);
        for (size_t i = 0; i < row.count; i++) {
            if (row.entries[i].index == index) {
                range.count++;
                range.least = fmin(range.least, row.entries[i].value);
                range.greatest = fmax(range.greatest, row.entries[i].value);
            }
        }
    }
    return feature_over_rows(range, rows->count);
}

static bool is_too_large(struct kernel_formula formula, double size)
{
    return traits_of_kernel(&formula)->has_gamma
               ? formula.gamma * size * size > LARGEST_GAMMA_SQUARE
               : size * size > LARGEST_PLAIN_SQUARE;
}

static void warn_if_unscaled(csvm_context *context, const csvm_data *data, struct view rows,
                             struct kernel_formula formula)
{
    if (traits_of_kernel(&formula)->is_precomputed || !context->warnings.write)
        return;
    struct cursor cursor = {context};
    struct entry largest = largest_entry(&rows, &cursor);
    bool is_large = is_too_large(formula, largest.value);
    struct feature range = is_large ? range_of(&rows, &cursor, largest.index) : (struct feature){0};
    cursor_close(&cursor);
    if (is_large && (!traits_of_kernel(&formula)->is_stationary ||
                     is_too_large(formula, range.greatest - range.least)))
        warn_about(
            context, CSVM_UNSCALED, NULL,
            "feature %d runs from %g to %g; unscaled data trains slowly and predicts "
            "badly, so %s %s",
            range.index, range.least, range.greatest,
            is_table(data->columns) ? "leave out" : "use svm-scale first, or give",
            spelled(context, is_table(data->columns) ? "no-scale" : "scale", NULL, NULL).text);
}

csvm_options settle_options(csvm_context *context, const csvm_options *options,
                            const csvm_data *data)
{
    csvm_options settled = *options;
    struct pool pool = {0};
    struct view rows = data_view(data);
    if (data->weights)
        rows.which = data_weighted_rows(context, &pool, data, &rows.count);
    int largest_index =
        is_table(data->columns) ? (int)columns_width(data->columns) : view_largest_index(&rows);
    if (settled.formula.gamma == 0 && largest_index > 0)
        settled.formula.gamma = 1.0 / largest_index;
    if (!options->scale)
        warn_if_unscaled(context, data, rows, settled.formula);
    pool_free(&pool);
    return settled;
}
