/* With g(s, t) = K(s, t) / d(s, t), the derivative of output k at x(t) along feature j is
 *
 *     gamma (sum over s of g(s, t) a(s, k) x(s, j)  -  x(t, j) sum over s of g(s, t) a(s, k)),
 *
 * so one product of g with the columns a(k) and a(k) x(j) gives them all. */
#include "squares/slopes.h"

#include <string.h>

#include "base/parallel.h"
#include "kernel/workspace.h"

enum { LINE = MOST_TILE_POINTS };

struct job {
    struct ridge *ridge;
    const struct points *points;
    size_t rows, columns, features;
    float rounding;  /* squared */
    float *values;   /* [source][feature] */
    size_t panels;   /* of the products' columns: for each output, its features and then a 1 */
    float *products; /* [panel][source][LINE] */
    double *slopes;  /* [tile][feature] */
};

static void read_values(struct job *job)
{
    const struct view *rows = &job->ridge->rows.view;
    struct cursor cursor = {job->ridge->context};
    for (size_t s = 0; s < rows->count; s++) {
        struct row row = view_row(rows, s, &cursor);
        for (const struct entry *entry = row.entries; entry < row.entries + row.count; entry++)
            if ((size_t)entry->index - 1 < job->features)
                job->values[s * job->features + (size_t)entry->index - 1] = (float)entry->value;
    }
    cursor_close(&cursor);
}

/* The two sums of a derivative cancel less for features that lie around 0. */
static void centre_values(struct job *job)
{
    size_t sources = job->points->count;
    double *means = job->slopes;
    for (size_t s = 0; s < sources; s++)
        for (size_t j = 0; j < job->features; j++)
            means[j] += job->values[s * job->features + j];
    for (size_t s = 0; s < sources; s++)
        for (size_t j = 0; j < job->features; j++)
            job->values[s * job->features + j] -= (float)(means[j] / (double)sources);
    memset(means, 0, job->features * sizeof *means);
}

static void fill_products(struct job *job)
{
    const struct ridge *ridge = job->ridge;
    size_t sources = job->points->count;
    for (size_t s = 0; s < sources; s++) {
        for (size_t k = 0, at = 0; k < job->columns; k++) {
            float coefficient = (float)ridge->coefficients[s * ridge->targets.columns + k];
            for (size_t j = 0; j <= job->features; j++, at++)
                job->products[(at / LINE * sources + s) * LINE + at % LINE] =
                    coefficient * (j < job->features ? job->values[s * job->features + j] : 1);
        }
    }
}

static void fill_quotients(const struct job *job, struct workspace *workspace, float *quotients)
{
    const struct points *points = job->points;
    for (size_t first = 0; first < points->count; first += CHUNK_SOURCES) {
        const uint32_t *which = job->ridge->every_row + first;
        size_t count = smaller(CHUNK_SOURCES, points->count - first);
        void *lines[CHUNK_SOURCES];
        for (size_t s = 0; s < count; s++)
            lines[s] = quotients + (first + s) * LINE;
        workspace_dots(workspace, points, which, count, workspace->chunk);
        for (size_t at = 0; at < count * LINE; at++)
            ((float *)workspace->chunk[0])[at] += job->rounding;
        workspace_apply(workspace, points, which, count, workspace->chunk, lines);
        job->ridge->simd->panel[SINGLE]->divide_by_distances(quotients + first * LINE,
                                                             workspace->chunk[0], count);
    }
}

static double sum_at(const float *sums, size_t t, size_t column)
{
    return sums[(column / LINE * LINE + t) * LINE + column % LINE];
}

static void add_squares(const struct job *job, const float *sums, size_t tile)
{
    double *slopes = job->slopes + tile * job->features;
    for (size_t t = 0; t < smaller(LINE, job->rows - tile * LINE); t++) {
        const float *x = job->values + (tile * LINE + t) * job->features;
        for (size_t first = 0; first < job->columns * (job->features + 1);
             first += job->features + 1) {
            double total = sum_at(sums, t, first + job->features);
            for (size_t j = 0; j < job->features; j++) {
                double derivative = sum_at(sums, t, first + j) - x[j] * total;
                slopes[j] += derivative * derivative;
            }
        }
    }
}

static void differentiate_tile(void *argument, size_t tile)
{
    const struct job *job = argument;
    const struct ridge *ridge = job->ridge;
    size_t sources = job->points->count;
    struct workspace workspace;
    workspace_open(ridge->context, &workspace, ridge->simd, job->points);
    float *quotients = pool_take(ridge->context, &workspace.storage, sources, TILE_BYTES);
    float *sums =
        pool_take_zeroed(ridge->context, &workspace.storage, job->panels * LINE, TILE_BYTES);
    if (context_ok(ridge->context)) {
        workspace.formula = ridge->formula;
        workspace_load_run(&workspace, tile * LINE, smaller(LINE, job->rows - tile * LINE));
        fill_quotients(job, &workspace, quotients);
        for (size_t panel = 0; panel < job->panels; panel++)
            ridge->simd->panel[SINGLE]->subtract_product(quotients,
                                                         job->products + panel * sources * LINE,
                                                         sources, sums + panel * LINE * LINE);
        add_squares(job, sums, tile);
    }
    workspace_close(&workspace);
}

bool ridge_slopes(struct ridge *ridge, double rounding, size_t rows, size_t columns,
                  size_t features, double *slopes)
{
    csvm_context *context = ridge->context;
    size_t sources = ridge->rows.view.count;
    size_t tiles = pieces_of(rows, LINE);
    struct pool pool = {0};
    struct job job = {ridge,
                      ridge_points(ridge, &ridge->rows, SINGLE),
                      rows,
                      columns,
                      features,
                      (float)(rounding * rounding),
                      .panels = pieces_of(columns * (features + 1), LINE)};
    job.values = pool_take_zeroed(context, &pool, sources * features, sizeof(float));
    job.products = pool_take_zeroed(context, &pool, job.panels * sources, TILE_BYTES);
    job.slopes = pool_take_zeroed(context, &pool, tiles * features, sizeof(double));
    if (context_ok(context)) {
        read_values(&job);
        centre_values(&job);
        fill_products(&job);
        parallel_for(context, tiles, (double)(rows * sources * job.panels), differentiate_tile,
                     &job);
    }
    double unit = ridge->formula.gamma * ridge->formula.gamma / (double)rows;
    memset(slopes, 0, features * sizeof *slopes);
    for (size_t at = 0; context_ok(context) && at < tiles * features; at++)
        slopes[at % features] += unit * job.slopes[at];
    pool_free(&pool);
    return context_ok(context);
}
