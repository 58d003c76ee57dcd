#include "kernel/matrix_state.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "base/parallel.h"

enum { MOST_SEGMENTS = 96, SEGMENTS_PER_RUN = 8, LONGEST_SEGMENT = 1024, FEWEST_PAGE_LINES = 2 };

/* In multiply-adds, as layout.cost is. Cheaper values are computed faster than they are stored. */
static const double CHEAPEST_CACHED = 200;

/* Long pages are read faster. Short ones waste less at the ends of a run, and keep more threads
 * busy. */
static void open_cache(struct matrix *matrix, size_t run_length, double budget)
{
    size_t points = smaller(run_length / SEGMENTS_PER_RUN, matrix->count / (4 * matrix->threads));
    points = larger(smaller(points, LONGEST_SEGMENT), matrix->count / MOST_SEGMENTS);
    matrix->page_lines = larger(FEWEST_PAGE_LINES, pieces_of(points, tile_points(SINGLE)));
    size_t pages = matrix->count * (segment_count(matrix, SINGLE) + segment_count(matrix, DOUBLE));
    if (matrix->layout.cost < CHEAPEST_CACHED)
        pages = 0;
    double directories = (double)(pages * sizeof(uint32_t));
    cache_open(&matrix->cache, budget - directories, matrix->page_lines * TILE_BYTES, pages);
}

struct matrix *matrix_open(csvm_context *context, const struct simd *simd,
                           struct kernel_formula formula, const struct row *rows, size_t count,
                           size_t run_length, double cache_bytes)
{
    struct matrix *matrix = allocate(context, 1, sizeof *matrix);
    if (!matrix)
        return NULL;
    *matrix = (struct matrix){.context = context, .simd = simd, .rows = rows, .count = count};
    matrix->threads = parallel_threads(context);
    pthread_mutex_init(&matrix->preparing, NULL);
    bool ok = layout_fit(context, &matrix->layout, formula, rows, count);
    open_cache(matrix, run_length, cache_bytes);
    if (!ok || !matrix_prepare(matrix, SINGLE)) {
        matrix_close(matrix);
        return NULL;
    }
    /* Values too large for a float show up here as an infinite norm. */
    matrix->largest_norm = matrix->editions[SINGLE].points.largest_norm;
    return matrix;
}

void matrix_close(struct matrix *matrix)
{
    if (!matrix)
        return;
    for (size_t precision = 0; precision < PRECISIONS; precision++) {
        struct edition *edition = &matrix->editions[precision];
        for (size_t thread = 0; edition->workers && thread < matrix->threads; thread++)
            workspace_close(&edition->workers[thread].workspace);
        free(edition->workers);
        free(edition->directories);
        points_free(&edition->points);
    }
    cache_close(&matrix->cache);
    layout_free(&matrix->layout);
    pthread_mutex_destroy(&matrix->preparing);
    free(matrix);
}

static void prepare_edition(struct matrix *matrix, enum precision precision)
{
    csvm_context *context = matrix->context;
    struct edition *edition = &matrix->editions[precision];
    edition->segment_points = matrix->page_lines * tile_points(precision);
    if (matrix->cache.capacity > 0)
        edition->directories =
            allocate(context, segment_count(matrix, precision) * matrix->count, sizeof(uint32_t));
    if (points_build(context, &edition->points, &matrix->layout, precision, matrix->rows,
                     matrix->count))
        edition->workers = allocate(context, matrix->threads, sizeof *edition->workers);
}

bool matrix_prepare(struct matrix *matrix, enum precision precision)
{
    pthread_mutex_lock(&matrix->preparing);
    if (!matrix->editions[precision].workers && context_ok(matrix->context))
        prepare_edition(matrix, precision);
    pthread_mutex_unlock(&matrix->preparing);
    return context_ok(matrix->context);
}

/* A dot product is off by about `noise` roundings, which the formula's slope then multiplies. */
double matrix_error(const struct matrix *matrix, enum precision precision)
{
    struct kernel_formula formula = matrix->layout.formula;
    double rounding = (precision == SINGLE ? FLT_EPSILON : DBL_EPSILON) / 4;
    double norm = matrix->largest_norm;
    double noise = norm * sqrt(matrix->layout.cost) / 8;
    double base = formula.gamma * norm + fabs(formula.coef0);
    double largest = formula.kind == CSVM_POLYNOMIAL ? pow(base, formula.degree) : 1;
    bool fits_float = fmax(fmax(norm, largest), formula.gamma) < 1e12 && norm > 1e-12;
    if (precision == SINGLE && !fits_float)
        return INFINITY;
    switch (formula.kind) {
    case CSVM_PRECOMPUTED:
        return rounding * norm;
    case CSVM_LINEAR:
        return rounding * (norm + noise);
    case CSVM_POLYNOMIAL:
        return rounding * largest * (1 + formula.degree * sqrt(matrix->layout.cost) / 8);
    default:
        return rounding * (1 + formula.gamma * noise);
    }
}

double matrix_nanoseconds(const struct matrix *matrix, double values)
{
    return layout_nanoseconds(&matrix->layout, values);
}

const struct simd *matrix_simd(const struct matrix *matrix)
{
    return matrix->simd;
}

struct worker *matrix_worker(struct matrix *matrix, struct edition *edition)
{
    csvm_context *context = matrix->context;
    struct worker *worker = &edition->workers[parallel_thread(context)];
    if (!worker->workspace.loops) {
        struct pool *pool = &worker->workspace.storage;
        workspace_open(context, &worker->workspace, matrix->simd, &edition->points);
        worker->sums = pool_take(context, pool, 2 * edition->segment_points, sizeof(double));
        worker->spare = pool_take(context, pool, MOST_LEASES, TILE_BYTES);
    }
    return context_ok(context) ? worker : NULL;
}
