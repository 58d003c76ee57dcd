#include "kernel/workspace.h"

#include <math.h>
#include <string.h>

#include "kernel/formula.h"
#include "kernel/precomputed.h"

/* With more features than this, a sparse tile has lines only for those of its own points. */
enum { MOST_FIXED_LINES = 512 };

static const double EXPONENT_ERROR = 1e-12; /* a generous bound, as a share of the squared norms */
static const double UNDERFLOW_EXPONENT = 750;

bool workspace_open(csvm_context *context, struct workspace *workspace, const struct simd *simd,
                    const struct points *targets)
{
    *workspace = (struct workspace){.loops = simd->tile[targets->precision],
                                    .targets = targets,
                                    .cursors = {{context}, {context}}};
    struct pool *pool = &workspace->storage;
    size_t features = targets->table.features;
    size_t lines = features + WIDEST_VECTOR / real_size(targets->precision);
    if (targets->layout->sparse && features > MOST_FIXED_LINES) {
        workspace->tile.line_of = pool_take_zeroed(context, pool, features, sizeof(uint32_t));
        lines = 1 + smaller(features, targets->longest * tile_points(targets->precision));
    }
    workspace->tile.lines = pool_take(context, pool, lines, TILE_BYTES);
    workspace->tile.norms = pool_take(context, pool, 1, TILE_BYTES);
    workspace->tile.offsets = pool_take(context, pool, 1, TILE_BYTES);
    char *chunk = pool_take(context, pool, CHUNK_SOURCES, TILE_BYTES);
    for (size_t s = 0; chunk && s < CHUNK_SOURCES; s++)
        workspace->chunk[s] = chunk + s * TILE_BYTES;
    return context_ok(context);
}

void workspace_close(struct workspace *workspace)
{
    cursor_close(&workspace->cursors[0]);
    cursor_close(&workspace->cursors[1]);
    pool_free(&workspace->storage);
}

void workspace_load(struct workspace *workspace, const uint32_t *which, size_t count)
{
    const struct points *targets = workspace->targets;
    if (workspace->is_packed)
        workspace->loops->unpack(&workspace->tile, workspace->loaded);
    workspace->is_packed = false;
    memcpy(workspace->loaded_points, which, count * sizeof *which);
    workspace->loaded = (struct point_list){&targets->table, workspace->loaded_points, count};
    memset(workspace->tile.norms, 0, TILE_BYTES);
    for (size_t t = 0; t < count; t++)
        set_real(targets->precision, workspace->tile.norms, t, targets->table.norms[which[t]]);
}

void workspace_load_run(struct workspace *workspace, size_t first, size_t count)
{
    uint32_t which[MOST_TILE_POINTS];
    for (size_t t = 0; t < count; t++)
        which[t] = (uint32_t)(first + t);
    workspace_load(workspace, which, count);
}

/* Row-wise where we can, but a test row's values are in that row alone. */
static void look_up(const struct workspace *workspace, const struct points *sources,
                    const uint32_t *which, size_t count, void *const *rows)
{
    const struct view *targets = &workspace->targets->rows;
    struct point_list loaded = workspace->loaded;
    bool is_training = sources == workspace->targets;
    size_t serials[MOST_TILE_POINTS];
    for (size_t t = 0; is_training && t < loaded.count; t++)
        serials[t] = serial_of(targets, loaded.which[t]);
    for (size_t s = 0; s < count; s++) {
        size_t serial = serial_of(&sources->rows, which[s]);
        memset(rows[s], 0, TILE_BYTES);
        for (size_t t = 0; t < loaded.count; t++)
            set_real(sources->precision, rows[s], t,
                     is_training ? view_value(targets, which[s], serials[t])
                                 : view_value(targets, loaded.which[t], serial));
    }
}

/* For unscaled data. Two points far from the centre but near each other lose their distance in
 * |x|^2 + |y|^2 - 2 x.y, so those pairs are worked out again from their rows. */
static void apply_rbf_with_care(struct workspace *workspace, const struct points *sources,
                                uint32_t source, const double *given, double *row)
{
    const struct kernel_formula *formula = &workspace->formula;
    double dots[TILE_BYTES / sizeof(double)];
    memcpy(dots, given, TILE_BYTES);
    workspace->loops->apply(formula, &workspace->tile,
                            (struct point_list){&sources->table, &source, 1}, &(void *){dots},
                            &(void *){row});
    for (size_t t = 0; t < workspace->loaded.count; t++) {
        uint32_t target = workspace->loaded.which[t];
        double norms = sources->table.norms[source] + workspace->targets->table.norms[target];
        double least_distance = norms * (1 - EXPONENT_ERROR) - 2 * dots[t];
        bool far = isfinite(least_distance) && formula->gamma * least_distance > UNDERFLOW_EXPONENT;
        if (!far && distance_may_cancel(formula, norms))
            row[t] =
                kernel_value(formula, view_row(&sources->rows, source, &workspace->cursors[0]),
                             view_row(&workspace->targets->rows, target, &workspace->cursors[1]));
    }
}

void workspace_dots(struct workspace *workspace, const struct points *sources,
                    const uint32_t *which, size_t count, void *const *rows)
{
    if (!workspace->is_packed && count > 0) {
        workspace->loops->pack(&workspace->tile, workspace->loaded);
        workspace->is_packed = true;
    }
    workspace->loops->dots(&workspace->tile, (struct point_list){&sources->table, which, count},
                           rows);
}

void workspace_apply(struct workspace *workspace, const struct points *sources,
                     const uint32_t *which, size_t count, void *const *dots, void *const *rows)
{
    double norms = sources->largest_norm + workspace->targets->largest_norm;
    if (sources->precision == DOUBLE && distance_may_cancel(&workspace->formula, norms))
        for (size_t s = 0; s < count; s++)
            apply_rbf_with_care(workspace, sources, which[s], dots[s], rows[s]);
    else
        workspace->loops->apply(&workspace->formula, &workspace->tile,
                                (struct point_list){&sources->table, which, count}, dots, rows);
}

void workspace_values(struct workspace *workspace, const struct points *sources,
                      const uint32_t *which, size_t count, void *const *rows)
{
    if (sources->layout->kernel->is_precomputed) {
        look_up(workspace, sources, which, count, rows);
        return;
    }
    for (size_t start = 0; start < count; start += CHUNK_SOURCES) {
        size_t some = smaller(CHUNK_SOURCES, count - start);
        workspace_dots(workspace, sources, which + start, some, rows + start);
        workspace_apply(workspace, sources, which + start, some, rows + start, rows + start);
    }
}

void workspace_combine(const struct workspace *workspace, void *const *rows,
                       const struct terms *terms, size_t start, size_t count, double *const *sums)
{
    for (size_t k = 0; k < terms->outputs; k += 2) {
        size_t outputs = smaller(2, terms->outputs - k);
        const double *weights[2] = {terms->weights[k] + terms->first + start,
                                    terms->weights[k + outputs - 1] + terms->first + start};
        workspace->loops->combine(rows, count, outputs, weights, sums + k);
    }
}

void workspace_add(struct workspace *workspace, const struct points *sources,
                   const struct terms *terms, double *const *sums)
{
    for (size_t start = 0; start < terms->count; start += CHUNK_SOURCES) {
        size_t count = smaller(CHUNK_SOURCES, terms->count - start);
        workspace_values(workspace, sources, terms->which + start, count, workspace->chunk);
        workspace_combine(workspace, workspace->chunk, terms, start, count, sums);
    }
}
