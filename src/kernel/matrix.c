#include "kernel/matrix_state.h"

#include <math.h>
#include <stdlib.h>

#include "base/parallel.h"
#include "kernel/formula.h"

enum { MOST_SEGMENTS = 96, SEGMENTS_PER_RUN = 8, LONGEST_SEGMENT = 1024, FEWEST_PAGE_LINES = 2 };

/* In multiply-adds, as layout.cost is. Cheaper values are computed faster than they are stored. */
static const double CHEAPEST_CACHED = 200;

/* A few points of this many times the typical squared norm do not rule out single precision. */
enum { MOST_OUTLIERS = 64 };
static const double OUTLYING = 100, LARGEST_FLOAT_NORM = 1e30;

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

static void measure_norms(struct store *store, const struct points *points)
{
    const double *norms = points->table.norms;
    double sample[SAMPLED_ROWS] = {0};
    size_t count = 0;
    for (size_t p = 0; p < store->count; p += pieces_of(store->count, SAMPLED_ROWS))
        if (norms[p] > 0)
            sample[count++] = norms[p];
    sort_sample(sample, count);
    store->typical_norm = count > 0 ? sample[(count - 1) / 2] : points->largest_norm;

    store->ordinary_norm = points->largest_norm;
    if (!kernel_expands_distance(store->layout.kernel) ||
        !(points->largest_norm < LARGEST_FLOAT_NORM) ||
        points->largest_norm <= OUTLYING * store->typical_norm)
        return;
    size_t outliers = 0;
    double largest = 0;
    for (size_t p = 0; p < store->count; p++) {
        if (norms[p] > OUTLYING * store->typical_norm)
            outliers++;
        else
            largest = fmax(largest, norms[p]);
    }
    if (outliers <= MOST_OUTLIERS)
        store->ordinary_norm = largest;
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
    store->cache_bytes = cache_bytes;
    pthread_mutex_init(&store->preparing, NULL);
    bool ok = layout_fit(context, &store->layout, formula.kind, &rows);
    open_cache(store, run_length, cache_bytes);
    enum precision first = store->layout.kernel->is_linear ? DOUBLE : SINGLE;
    if (!ok || !matrix_prepare(&owner->matrix, first)) {
        matrix_close(&owner->matrix);
        return NULL;
    }
    const struct points *points = &store->typed[first].points;
    measure_norms(store, points);
    if (store->layout.kernel->is_linear)
        store->features = (struct feature_space){
            points->borrowed ? points->borrowed : simd->linear[DOUBLE], &points->table};
    return &owner->matrix;
}

void matrix_close(struct matrix *matrix)
{
    if (!matrix)
        return;
    struct store *store = matrix->store;
    for (size_t precision = 0; precision < PRECISIONS; precision++) {
        struct typed_matrix *typed = &store->typed[precision];
        for (size_t thread = 0; typed->workers && thread < store->threads; thread++)
            workspace_close(&typed->workers[thread].workspace);
        free(typed->workers);
        free(typed->directories);
        points_free(&typed->points);
    }
    cache_close(&store->cache);
    layout_free(&store->layout);
    pthread_mutex_destroy(&store->preparing);
    free(matrix);
}

/* The linear loops can read a caller's floats as they are. Other kernels convert them again and
 * again, with the same results, if a table would be larger than the cache may be. */
static bool build_points(struct store *store, enum precision precision)
{
    struct points *points = &store->typed[precision].points;
    double bytes = (double)(store->count * store->layout.map.count * real_size(precision));
    if (points_can_borrow(&store->layout, &store->rows) &&
        (store->layout.kernel->is_linear || bytes > store->cache_bytes))
        return points_borrow(store->context, points, &store->layout, precision, store->simd,
                             &store->rows);
    return points_build(store->context, points, &store->layout, precision, &store->rows);
}

static void prepare_typed(struct store *store, enum precision precision)
{
    csvm_context *context = store->context;
    struct typed_matrix *typed = &store->typed[precision];
    typed->segment_points = store->page_lines * tile_points(precision);
    if (store->cache.capacity > 0)
        typed->directories =
            allocate(context, segment_count(store, precision) * store->count, sizeof(uint32_t));
    if (build_points(store, precision))
        typed->workers = allocate(context, store->threads, sizeof *typed->workers);
}

bool matrix_prepare(struct matrix *matrix, enum precision precision)
{
    struct store *store = matrix->store;
    pthread_mutex_lock(&store->preparing);
    if (!store->typed[precision].workers && context_ok(store->context))
        prepare_typed(store, precision);
    pthread_mutex_unlock(&store->preparing);
    return context_ok(store->context);
}

bool matrix_overflows(const struct matrix *matrix)
{
    double norm = matrix->store->typed[DOUBLE].points.largest_norm;
    return !isfinite(kernel_size(&matrix->formula, norm));
}

double matrix_error(const struct matrix *matrix, enum precision precision)
{
    const struct store *store = matrix->store;
    if (matrix->locality)
        return kernel_difference_error(&matrix->formula, precision,
                                       store->typed[SINGLE].points.largest_norm);
    double norm = store->ordinary_norm;
    if (precision == DOUBLE) /* a norm that overflowed a float says nothing */
        norm = isfinite(store->typical_norm) ? store->typical_norm
                                             : store->typed[DOUBLE].points.largest_norm;
    return kernel_error(&matrix->formula, precision, norm, store->layout.cost);
}

double matrix_error_at(const struct matrix *matrix, uint32_t point)
{
    const struct store *store = matrix->store;
    return kernel_error(&matrix->formula, DOUBLE, store->typed[DOUBLE].points.table.norms[point],
                        store->layout.cost);
}

double matrix_typical_size(const struct matrix *matrix)
{
    return kernel_size(&matrix->formula, matrix->store->typical_norm);
}

double matrix_nanoseconds(const struct matrix *matrix, double values)
{
    return layout_nanoseconds(&matrix->store->layout, values);
}

const struct simd *matrix_simd(const struct matrix *matrix)
{
    return matrix->store->simd;
}

const struct feature_space *matrix_features(const struct matrix *matrix)
{
    return matrix->store->features.table ? &matrix->store->features : NULL;
}

struct matrix_counts matrix_counts(const struct matrix *matrix)
{
    const struct store *store = matrix->store;
    struct matrix_counts counts = {0};
    for (size_t thread = 0; thread < store->threads; thread++) {
        size_t before = counts.computed;
        for (const struct typed_matrix *typed = store->typed; typed < store->typed + PRECISIONS;
             typed++) {
            counts.computed += typed->workers ? typed->workers[thread].workspace.computed : 0;
            counts.cached += typed->workers ? typed->workers[thread].cached : 0;
        }
        counts.threads += counts.computed > before;
    }
    return counts;
}

struct worker *matrix_worker(struct matrix *matrix, struct typed_matrix *typed)
{
    csvm_context *context = matrix->store->context;
    struct worker *worker = &typed->workers[parallel_thread(context)];
    if (!worker->workspace.loops) {
        struct pool *pool = &worker->workspace.storage;
        workspace_open(context, &worker->workspace, matrix->store->simd, &typed->points);
        worker->workspace.outlying_norm = matrix->store->ordinary_norm;
        worker->sums = pool_take(context, pool, 2 * typed->segment_points, sizeof(double));
        worker->spare = pool_take(context, pool, MOST_LEASES, TILE_BYTES);
    }
    worker->workspace.formula = matrix->formula;
    return context_ok(context) ? worker : NULL;
}
