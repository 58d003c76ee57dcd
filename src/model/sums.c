#include "model/sums.h"

#include <math.h>
#include <string.h>

#include "kernel/formula.h"
#include "kernel/workspace.h"
#include "model/linear.h"

/* To be expected in a decision value: a quarter of the bound that csvm.h states. */
static const double MOST_SINGLE_ERROR = 2.5e-4;

struct summing {
    csvm_context *context;
    const struct member *member;
    const struct view *rows;
    size_t count, outputs;
    sums_receiver *receive;
    void *user;
    double *sums;         /* [output][row of the tile] */
    double **column_sums; /* the sums that each column of a group feeds */
    bool is_done[MOST_SUMMED_ROWS];
};

/* For a row of this squared norm. The errors of different values add in squares. */
static bool is_precise_enough(const struct member *member, const struct prepared_support *support,
                              double norm)
{
    if (support->points.precision == DOUBLE)
        return true;
    double error = kernel_error(&member->formula, SINGLE, fmax(norm, support->points.largest_norm),
                                support->layout.cost);
    return error * support->coefficient_norm < MOST_SINGLE_ERROR;
}

const struct prepared_support *support_for(csvm_context *context, const struct member *member,
                                           const csvm_data *data)
{
    if (data->array.floats && traits_of_kernel(&member->formula)->has_gamma) {
        const struct prepared_support *single = member_prepare(context, member, SINGLE);
        if (!single)
            return NULL;
        if (may_be_narrow(&member->formula, &single->points, NULL, single->points.count)) {
            const struct prepared_support *exact = member_prepare(context, member, DOUBLE);
            if (!exact || exact->near.weights)
                return exact;
        }
        if (is_precise_enough(member, single, 0))
            return single;
    }
    return member_prepare(context, member, DOUBLE);
}

static void sum_tile(struct summing *summing, const struct prepared_support *support,
                     struct workspace *workspace)
{
    const struct member *member = summing->member;
    size_t width = tile_points(support->points.precision);
    struct terms terms = {.outputs = member->columns,
                          .weights = (const double *const *)member->coefficients};
    memset(summing->sums, 0, summing->outputs * width * sizeof(double));
    for (size_t group = 0; group < member->groups; group++) {
        for (size_t column = 0; column < terms.outputs; column++)
            summing->column_sums[column] =
                summing->sums + member_output(member, group, column) * width;
        terms.which = support->every_point + terms.first;
        terms.count = member_group_size(member, group);
        workspace_add(workspace, &support->points, &terms, summing->column_sums);
        terms.first += terms.count;
    }
}

/* Returns how many rows are left, since this precision is too coarse for them. */
static size_t sum_tiles(struct summing *summing, const struct prepared_support *support,
                        struct workspace *workspace)
{
    size_t width = tile_points(support->points.precision);
    size_t left = 0;
    workspace->formula = summing->member->formula;
    for (size_t first = 0; first < summing->count; first += width) {
        size_t end = smaller(first + width, summing->count);
        workspace_load_run(workspace, first, end - first);
        sum_tile(summing, support, workspace);
        for (size_t row = first; row < end; row++) {
            if (summing->is_done[row])
                continue;
            summing->is_done[row] =
                is_precise_enough(summing->member, support, workspace->targets->table.norms[row]);
            if (summing->is_done[row])
                summing->receive(summing->user, row, summing->sums + (row - first), width);
            left += !summing->is_done[row];
        }
    }
    return left;
}

/* Each row's own size settles its precision, so that no result depends on the other rows. */
static void sum_by_kernel(struct summing *summing, const struct prepared_support *support)
{
    csvm_context *context = summing->context;
    const struct simd *simd = simd_chosen(context);
    struct points points = {0};
    struct workspace workspace = {0};
    bool needs_double = simd && support &&
                        points_build(context, &points, &support->layout, support->points.precision,
                                     summing->rows) &&
                        workspace_open(context, &workspace, simd, &points) &&
                        sum_tiles(summing, support, &workspace) > 0;
    workspace_close(&workspace);
    points_free(&points);
    if (needs_double)
        sum_by_kernel(summing, member_prepare(context, summing->member, DOUBLE));
}

static void sum_over_near_centres(struct summing *summing, const struct prepared_support *support)
{
    csvm_context *context = summing->context;
    struct points points = {0};
    if (points_build(context, &points, &support->layout, DOUBLE, summing->rows) &&
        near_sums_of(context, &support->near, &points, summing->sums))
        for (size_t row = 0; row < summing->count; row++)
            summing->receive(summing->user, row, summing->sums + row * summing->outputs, 1);
    points_free(&points);
}

static void sum_by_weights(struct summing *summing, const struct prepared_support *support)
{
    struct cursor cursor = {summing->context};
    for (size_t row = 0; row < summing->count; row++) {
        linear_sums(support, summing->outputs, view_row(summing->rows, row, &cursor),
                    summing->sums);
        summing->receive(summing->user, row, summing->sums, 1);
    }
    cursor_close(&cursor);
}

bool sum_rows(csvm_context *context, const struct member *member,
              const struct prepared_support *support, const struct view *rows,
              sums_receiver *receive, void *user)
{
    size_t outputs = member->outputs;
    struct pool pool = {0};
    struct summing summing = {context, member, rows, rows->count, outputs, receive, user};
    size_t at_once = support->near.weights ? rows->count : tile_points(support->points.precision);
    summing.sums = pool_take(context, &pool, outputs * at_once, sizeof(double));
    summing.column_sums = pool_take(context, &pool, member->columns, sizeof(double *));
    if (context_ok(context))
        (support->weights        ? sum_by_weights
         : support->near.weights ? sum_over_near_centres
                                 : sum_by_kernel)(&summing, support);
    pool_free(&pool);
    return context_ok(context);
}
