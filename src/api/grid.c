/* csvm.h: the grid search. */
#include "api/export.h"

#include <string.h>

#include "learn/advice.h"
#include "select/best_point.h"

int csvm_grid_usual_exponents(int axis, double range[3])
{
    return usual_exponents(axis, range);
}

int csvm_point_beats(csvm_score metric, const csvm_point *point, const csvm_point *best)
{
    return point_beats(metric, point, best);
}

csvm_status csvm_data_set_splits(csvm_context *context, csvm_data *data, const csvm_split *splits,
                                 size_t count)
{
    context_begin(context);
    data_set_splits(context, data, splits, count);
    return context->status;
}

csvm_status csvm_grid_new(csvm_context *context, const csvm_data *data, const csvm_options *options,
                          size_t folds, const csvm_axis_values axes[CSVM_AXES], csvm_grid **grid)
{
    context_begin(context);
    csvm_options settled = settle_options(context, options, data);
    *grid = grid_new(context, data, &settled, folds, axes);
    return context->status;
}

void csvm_grid_free(csvm_grid *grid)
{
    grid_free(grid);
}

const csvm_ring *csvm_grid_ring(const csvm_grid *grid)
{
    return grid->training.ring.size > 0 ? &grid->training.ring : NULL;
}

uint64_t csvm_grid_fingerprint(const csvm_grid *grid)
{
    return grid_fingerprint(grid);
}

csvm_score csvm_grid_metric(const csvm_grid *grid)
{
    return grid->metric;
}

csvm_status csvm_grid_set_metric(csvm_context *context, csvm_grid *grid, csvm_score metric)
{
    context_begin(context);
    grid_set_metric(context, grid, metric);
    return context->status;
}

size_t csvm_grid_chains(const csvm_grid *grid)
{
    return grid_chain_count(grid);
}

size_t csvm_grid_folds(const csvm_grid *grid)
{
    return grid->folds.count;
}

size_t csvm_grid_first_chain(const csvm_grid *grid, const size_t point[CSVM_AXES])
{
    return grid_first_chain(grid, point);
}

csvm_status csvm_grid_run(csvm_context *context, csvm_grid *grid, const size_t *chains,
                          size_t count)
{
    context_begin(context);
    grid_run(context, grid, chains, count);
    return context->status;
}

size_t csvm_grid_chains_done(const csvm_grid *grid)
{
    return grid->done_count;
}

csvm_point_state csvm_grid_score(const csvm_grid *grid, const size_t point[CSVM_AXES],
                                 double *score)
{
    return grid_score(grid, point, score);
}

csvm_point_state csvm_grid_best(const csvm_grid *grid, size_t point[CSVM_AXES])
{
    return grid_best(grid, point);
}

size_t csvm_grid_result_size(const csvm_grid *grid)
{
    return grid->path.count * RESULT_SIZE;
}

void csvm_grid_export(const csvm_grid *grid, size_t chain, double *result)
{
    memcpy(result, grid_results(grid, chain), csvm_grid_result_size(grid) * sizeof *result);
}

void csvm_grid_import(csvm_grid *grid, size_t chain, const double *result)
{
    memcpy(grid_results(grid, chain), result, csvm_grid_result_size(grid) * sizeof *result);
    grid_mark_done(grid, chain);
}
