#include "kernel/workspace.h"

#include <math.h>
#include <string.h>

#include "kernel/formula.h"
#include "kernel/precomputed.h"

/* With more features than this, a sparse tile has lines only for those of its own points. */
enum { MOST_FIXED_LINES = 512 };
/* The processor fetches ahead along only so many arrays of weights by itself. */
enum { MOST_STREAMS = 32 };

static const double EXPONENT_ERROR = 1e-12; /* a generous bound, as a share of the squared norms */
static const double UNDERFLOW_EXPONENT = 750;

#define EIGHT_FROM(n) (n), (n) + 1, (n) + 2, (n) + 3, (n) + 4, (n) + 5, (n) + 6, (n) + 7
const uint32_t FIRST_POINTS[MOST_TILE_POINTS] = {EIGHT_FROM(0),  EIGHT_FROM(8),  EIGHT_FROM(16),
                                                 EIGHT_FROM(24), EIGHT_FROM(32), EIGHT_FROM(40),
                                                 EIGHT_FROM(48), EIGHT_FROM(56)};

bool workspace_open(csvm_context *context, struct workspace *workspace, const struct simd *simd,
                    const struct points *targets)
{
    *workspace = (struct workspace){.loops = simd->tile[targets->precision],
                                    .targets = targets,
                                    .outlying_norm = INFINITY,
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
    if (targets->borrowed)
        workspace->converted = (struct point_table){
            .features = features,
            .values = pool_take_zeroed(context, pool, MOST_TILE_POINTS * features + WIDEST_VECTOR,
                                       sizeof(double)),
            .measure = targets->table.measure,
            .unseen = pool_take_zeroed(context, pool, MOST_TILE_POINTS, sizeof(double))};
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

/* Training reads the source's row, where the targets' values lie side by side. */
static void look_up_in_sources(const struct workspace *workspace, const uint32_t *which,
                               size_t count, void *const *rows)
{
    const struct points *points = workspace->targets;
    struct point_list loaded = workspace->loaded;
    size_t serials[MOST_TILE_POINTS];
    for (size_t t = 0; t < loaded.count; t++)
        serials[t] = serial_of(&points->rows, loaded.which[t]);
    for (size_t s = 0; s < count; s++) {
        struct kernel_row row = kernel_row_of(&points->rows, which[s]);
        memset(rows[s], 0, TILE_BYTES);
        for (size_t t = 0; t < loaded.count; t++)
            set_real(points->precision, rows[s], t, kernel_row_at(row, serials[t]));
    }
}

/* A test row's values are in that row alone. */
static void look_up_in_targets(const struct workspace *workspace, const struct points *sources,
                               const uint32_t *which, size_t count, void *const *rows)
{
    size_t serials[CHUNK_SOURCES];
    for (size_t s = 0; s < count; s++) {
        serials[s] = serial_of(&sources->rows, which[s]);
        memset(rows[s], 0, TILE_BYTES);
    }
    for (size_t t = 0; t < workspace->loaded.count; t++) {
        struct kernel_row row =
            kernel_row_of(&workspace->targets->rows, workspace->loaded.which[t]);
        for (size_t s = 0; s < count; s++)
            set_real(sources->precision, rows[s], t, kernel_row_at(row, serials[s]));
    }
}

static bool may_cancel(const struct workspace *workspace, enum precision precision,
                       double source_norm, double target_norm, double dot)
{
    if (precision == SINGLE)
        return target_norm > workspace->outlying_norm;
    double norms = source_norm + target_norm;
    double least_distance = norms * (1 - EXPONENT_ERROR) - 2 * dot;
    bool is_far =
        isfinite(least_distance) && workspace->formula.gamma * least_distance > UNDERFLOW_EXPONENT;
    return !is_far && distance_may_cancel(&workspace->formula, norms);
}

/* For unscaled data. Two points far from the centre but near each other lose their distance in
 * |x|^2 + |y|^2 - 2 x.y, so those pairs are worked out again from their rows. */
static void apply_with_care(struct workspace *workspace, const struct points *sources,
                            uint32_t source, const void *given, void *row)
{
    enum precision precision = sources->precision;
    union {
        float floats[TILE_BYTES / sizeof(float)];
        double doubles[TILE_BYTES / sizeof(double)];
    } dots;
    memcpy(&dots, given, TILE_BYTES);
    workspace->loops->apply(&workspace->formula, &workspace->tile,
                            (struct point_list){&sources->table, &source, 1}, &(void *){&dots},
                            &row);
    for (size_t t = 0; t < workspace->loaded.count; t++) {
        uint32_t target = workspace->loaded.which[t];
        if (may_cancel(workspace, precision, sources->table.norms[source],
                       workspace->targets->table.norms[target], real_at(precision, &dots, t)))
            set_real(
                precision, row, t,
                kernel_value(&workspace->formula,
                             view_row(&sources->rows, source, &workspace->cursors[0]),
                             view_row(&workspace->targets->rows, target, &workspace->cursors[1])));
    }
}

/* The points as the tile loops take them: borrowed ones are first converted, a tile's worth at
 * most. */
static struct point_list list_points(struct workspace *workspace, const struct points *points,
                                     const uint32_t *which, size_t count)
{
    if (!points->borrowed)
        return (struct point_list){&points->table, which, count};
    points->borrowed->copy((struct point_list){&points->table, which, count},
                           points->layout->centres, points->precision, workspace->converted.values);
    return (struct point_list){&workspace->converted, FIRST_POINTS, count};
}

void workspace_dots(struct workspace *workspace, const struct points *sources,
                    const uint32_t *which, size_t count, void *const *rows)
{
    struct point_list loaded = workspace->loaded;
    if (!workspace->is_packed && count > 0) {
        workspace->loops->pack(&workspace->tile, list_points(workspace, workspace->targets,
                                                             loaded.which, loaded.count));
        workspace->is_packed = true;
    }
    workspace->computed += count * loaded.count;
    for (size_t start = 0; start < count; start += CHUNK_SOURCES)
        workspace->loops->dots(
            &workspace->tile,
            list_points(workspace, sources, which + start, smaller(CHUNK_SOURCES, count - start)),
            rows + start);
}

/* A source near the centre needs no care: any target that is far from the centre is far from it. */
static bool needs_care(const struct workspace *workspace, enum precision precision, double norm)
{
    if (precision == SINGLE)
        return norm > workspace->outlying_norm;
    return distance_may_cancel(&workspace->formula,
                               isfinite(workspace->targets->largest_norm) ? 4 * norm : INFINITY);
}

void workspace_apply(struct workspace *workspace, const struct points *sources,
                     const uint32_t *which, size_t count, void *const *dots, void *const *rows)
{
    enum precision precision = sources->precision;
    size_t run = needs_care(workspace, precision, sources->largest_norm) ? 1 : count;
    for (size_t s = 0; s < count; s += run) {
        if (run == 1 && needs_care(workspace, precision, sources->table.norms[which[s]]))
            apply_with_care(workspace, sources, which[s], dots[s], rows[s]);
        else
            workspace->loops->apply(&workspace->formula, &workspace->tile,
                                    (struct point_list){&sources->table, which + s, run}, dots + s,
                                    rows + s);
    }
}

void workspace_values(struct workspace *workspace, const struct points *sources,
                      const uint32_t *which, size_t count, void *const *rows)
{
    for (size_t start = 0; start < count; start += CHUNK_SOURCES) {
        size_t some = smaller(CHUNK_SOURCES, count - start);
        if (!sources->layout->kernel->is_precomputed) {
            workspace_dots(workspace, sources, which + start, some, rows + start);
            workspace_apply(workspace, sources, which + start, some, rows + start, rows + start);
        } else if (sources == workspace->targets) {
            look_up_in_sources(workspace, which + start, some, rows + start);
        } else {
            look_up_in_targets(workspace, sources, which + start, some, rows + start);
        }
    }
}

void workspace_combine(const struct workspace *workspace, void *const *rows,
                       const struct terms *terms, size_t start, size_t count, double *const *sums)
{
    for (size_t k = 0; k < terms->outputs; k += 2) {
        size_t outputs = smaller(2, terms->outputs - k);
        const double *weights[2] = {terms->weights[k] + terms->first + start,
                                    terms->weights[k + outputs - 1] + terms->first + start};
        for (size_t s = count;
             terms->outputs > MOST_STREAMS && s < smaller(2 * count, terms->count - start);
             s += WIDEST_VECTOR / sizeof(double)) {
            __builtin_prefetch(weights[0] + s);
            __builtin_prefetch(weights[1] + s);
        }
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
