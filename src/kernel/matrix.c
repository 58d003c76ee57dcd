#include "kernel/matrix_state.h"

#include <math.h>
#include <stdlib.h>

#include "base/parallel.h"
#include "kernel/formula.h"

enum { MOST_SEGMENTS = 96, SEGMENTS_PER_RUN = 8, LONGEST_SEGMENT = 1024, FEWEST_PAGE_LINES = 2 };

/* In multiply-adds, as layout.cost is. Cheaper values are computed faster than they are stored. */
static const double CHEAPEST_CACHED = 200;

/* Long pages are read faster. Short ones waste less at the ends of a run, and keep more threads
 * busy. */
static void open_cache(struct store *store, size_t run_length, double budget)
{
    size_t points = smaller(run_length / SEGMENTS_PER_RUN, store->count / (4 * store->threads));
    points = larger(smaller(points, LONGEST_SEGMENT), store->count / MOST_SEGMENTS);
    store->page_lines = larger(FEWEST_PAGE_LINES, pieces_of(points, tile_points(SINGLE)));
    size_t pages = store->count * (segment_count(store, SINGLE) + segment_count(store, DOUBLE));
    if (store->layout.cost < CHEAPEST_CACHED || store->layout.kernel->is_linear)
        pages = 0;
    double directories = (double)(pages * sizeof(uint32_t));
    cache_open(&store->cache, budget - directories, store->page_lines * TILE_BYTES, pages);
}

struct matrix *matrix_open(csvm_context *context, const struct simd *simd,
                           struct kernel_formula formula, struct view rows, size_t run_length,
                           double cache_bytes)
{
    struct owner {
        struct matrix matrix;
        struct store store;
    } *owner = allocate(context, 1, sizeof *owner);
    if (!owner)
        return NULL;
    struct store *store = &owner->store;
    owner->matrix = (struct matrix){store, formula};
    *store = (struct store){
        .context = context_root(context), .simd = simd, .rows = rows, .count = rows.count};
    store->threads = parallel_threads(context);
    pthread_mutex_init(&store->preparing, NULL);
    bool ok = layout_fit(context, &store->layout, formula.kind, &rows);
    open_cache(store, run_length, cache_bytes);
    enum precision first = store->layout.kernel->is_linear ? DOUBLE : SINGLE;
    if (!ok || !matrix_prepare(&owner->matrix, first)) {
        matrix_close(&owner->matrix);
        return NULL;
    }
    return &owner->matrix;
}

void matrix_close(struct matrix *matrix)
{
    if (!matrix)
        return;
    struct store *store = matrix->store;
    for (size_t precision = 0; precision < PRECISIONS; precision++) {
        struct edition *edition = &store->editions[precision];
        for (size_t thread = 0; edition->workers && thread < store->threads; thread++)
            workspace_close(&edition->workers[thread].workspace);
        free(edition->workers);
        free(edition->directories);
        points_free(&edition->points);
    }
    cache_close(&store->cache);
    layout_free(&store->layout);
    pthread_mutex_destroy(&store->preparing);
    free(matrix);
}

static void prepare_edition(struct store *store, enum precision precision)
{
    csvm_context *context = store->context;
    struct edition *edition = &store->editions[precision];
    edition->segment_points = store->page_lines * tile_points(precision);
    if (store->cache.capacity > 0)
        edition->directories =
            allocate(context, segment_count(store, precision) * store->count, sizeof(uint32_t));
    if (points_build(context, &edition->points, &store->layout, precision, &store->rows))
        edition->workers = allocate(context, store->threads, sizeof *edition->workers);
}

bool matrix_prepare(struct matrix *matrix, enum precision precision)
{
    struct store *store = matrix->store;
    pthread_mutex_lock(&store->preparing);
    if (!store->editions[precision].workers && context_ok(store->context))
        prepare_edition(store, precision);
    pthread_mutex_unlock(&store->preparing);
    return context_ok(store->context);
}

bool matrix_overflows(const struct matrix *matrix)
{
    double norm = matrix->store->editions[DOUBLE].points.largest_norm;
    return !isfinite(kernel_size(&matrix->formula, norm));
}

double matrix_error(const struct matrix *matrix, enum precision precision)
{
    const struct store *store = matrix->store;
    return kernel_error(&matrix->formula, precision, store->editions[precision].points.largest_norm,
                        store->layout.cost);
}

static double norm_at(const struct matrix *matrix, uint32_t point)
{
    enum precision first = matrix->formula.kind == CSVM_LINEAR ? DOUBLE : SINGLE;
    return matrix->store->editions[first].points.table.norms[point];
}

double matrix_error_at(const struct matrix *matrix, uint32_t point)
{
    const struct store *store = matrix->store;
    return kernel_error(&matrix->formula, DOUBLE, store->editions[DOUBLE].points.table.norms[point],
                        store->layout.cost);
}

double matrix_size_at(const struct matrix *matrix, uint32_t point)
{
    return kernel_size(&matrix->formula, norm_at(matrix, point));
}

double matrix_nanoseconds(const struct matrix *matrix, double values)
{
    return layout_nanoseconds(&matrix->store->layout, values);
}

const struct simd *matrix_simd(const struct matrix *matrix)
{
    return matrix->store->simd;
}

const struct point_table *matrix_linear_points(const struct matrix *matrix)
{
    return matrix->store->layout.kernel->is_linear ? &matrix->store->editions[DOUBLE].points.table
                                                   : NULL;
}

struct worker *matrix_worker(struct matrix *matrix, struct edition *edition)
{
    csvm_context *context = matrix->store->context;
    struct worker *worker = &edition->workers[parallel_thread(context)];
    if (!worker->workspace.loops) {
        struct pool *pool = &worker->workspace.storage;
        workspace_open(context, &worker->workspace, matrix->store->simd, &edition->points);
        worker->sums = pool_take(context, pool, 2 * edition->segment_points, sizeof(double));
        worker->spare = pool_take(context, pool, MOST_LEASES, TILE_BYTES);
    }
    worker->workspace.formula = matrix->formula;
    return context_ok(context) ? worker : NULL;
}
