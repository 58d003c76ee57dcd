/* matrix_add, by one of four ways: computing the values and using them at once, going through the
 * cache a segment at a time, reading precomputed rows, or summing a linear kernel's sources into
 * one vector first. */
#include <math.h>
#include <string.h>

#include "base/parallel.h"
#include "kernel/matrix_state.h"
#include "kernel/precomputed.h"

enum { TILES_PER_ITEM = 2, LINEAR_TARGETS_PER_ITEM = 1024, STORED_TARGETS_PER_ITEM = 2048 };

/* In multiply-adds, as layout.cost is. */
static const double CACHE_READ_COST = 30;

struct add_job {
    struct matrix *matrix;
    struct typed_matrix *typed;
    const struct terms *terms;
    const uint32_t *targets;
    size_t count;
    double *const *f;
    double *w[2];
};

/* With or without the cache, we sum the terms from 0 and only then add to f, so the results agree
 * to the bit. */
static void add_computed(void *argument, size_t item)
{
    const struct add_job *job = argument;
    struct worker *worker = matrix_worker(job->matrix, job->typed);
    size_t width = tile_points(job->typed->points.precision);
    size_t end = smaller((item + 1) * TILES_PER_ITEM * width, job->count);
    for (size_t first = item * TILES_PER_ITEM * width; worker && first < end; first += width) {
        size_t count = smaller(width, end - first);
        double *sums[2] = {worker->sums, worker->sums + width};
        memset(worker->sums, 0, 2 * width * sizeof(double));
        workspace_load(&worker->workspace, job->targets + first, count);
        workspace_add(&worker->workspace, &job->typed->points, job->terms, sums);
        for (size_t k = 0; k < job->terms->outputs; k++)
            for (size_t t = 0; t < count; t++)
                job->f[k][first + t] += sums[k][t];
    }
}

/* Points `rows` at one line of each leased page, computing those that are not ready. */
static void complete_line(const struct add_job *job, struct worker *worker,
                          const struct lease *lease, const uint32_t *sources, size_t line,
                          void **rows)
{
    uint32_t missing[MOST_LEASES];
    void *missing_rows[MOST_LEASES];
    size_t missing_count = 0;
    for (size_t s = 0; s < lease->count; s++) {
        rows[s] =
            lease->pages[s] ? lease->pages[s] + line * TILE_BYTES : worker->spare + s * TILE_BYTES;
        missing[missing_count] = sources[s];
        missing_rows[missing_count] = rows[s];
        missing_count += !lease->ready[s];
    }
    worker->cached += (lease->count - missing_count) * worker->workspace.loaded.count;
    workspace_dots(&worker->workspace, &job->typed->points, missing, missing_count, missing_rows);
}

static void add_line(const struct add_job *job, struct worker *worker, void *const *dots,
                     size_t first_term, size_t count, double *const *sums)
{
    struct workspace *workspace = &worker->workspace;
    for (size_t start = 0; start < count; start += CHUNK_SOURCES) {
        size_t some = smaller(CHUNK_SOURCES, count - start);
        workspace_apply(workspace, &job->typed->points, job->terms->which + first_term + start,
                        some, dots + start, workspace->chunk);
        workspace_combine(workspace, workspace->chunk, job->terms, first_term + start, some, sums);
    }
}

static void sum_over_segment(const struct add_job *job, struct worker *worker, size_t segment,
                             size_t first_term)
{
    struct matrix *matrix = job->matrix;
    size_t length = job->typed->segment_points;
    size_t width = tile_points(job->typed->points.precision);
    const uint32_t *sources = job->terms->which + first_term;
    struct lease lease;
    cache_acquire(&matrix->store->cache, job->typed->directories + segment * matrix->store->count,
                  sources, smaller(MOST_LEASES, job->terms->count - first_term), NEW_PAGES_TOO,
                  &lease);
    for (size_t at = 0; at < length && segment * length + at < matrix->store->count; at += width) {
        void *rows[MOST_LEASES];
        double *sums[2] = {worker->sums + at, worker->sums + length + at};
        size_t first = segment * length + at;
        workspace_load_run(&worker->workspace, first, smaller(width, matrix->store->count - first));
        complete_line(job, worker, &lease, sources, at / width, rows);
        add_line(job, worker, rows, first_term, lease.count, sums);
    }
    cache_release(&matrix->store->cache, &lease);
}

/* How many of the rising `points` are below `limit`. */
static size_t count_below(const uint32_t *points, size_t count, size_t limit)
{
    size_t low = 0;
    while (low < count) {
        size_t middle = (low + count) / 2;
        if (points[middle] < limit)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

static void add_cached(void *argument, size_t segment)
{
    const struct add_job *job = argument;
    size_t length = job->typed->segment_points;
    size_t first = count_below(job->targets, job->count, segment * length);
    size_t end = count_below(job->targets, job->count, (segment + 1) * length);
    struct worker *worker = first < end ? matrix_worker(job->matrix, job->typed) : NULL;
    if (!worker)
        return;
    memset(worker->sums, 0, 2 * length * sizeof(double));
    for (size_t term = 0; term < job->terms->count; term += MOST_LEASES)
        sum_over_segment(job, worker, segment, term);
    for (size_t k = 0; k < job->terms->outputs; k++)
        for (size_t t = first; t < end; t++)
            job->f[k][t] += worker->sums[k * length + job->targets[t] - segment * length];
}

/* The cache holds whole segments. It is not worth using if the targets are a small part of theirs,
 * or if it is too small to keep the targets' own pages until they are next needed. */
static bool cache_pays(const struct add_job *job)
{
    const struct matrix *matrix = job->matrix;
    size_t length = job->typed->segment_points;
    size_t segments = 0;
    for (size_t t = 0; job->typed->directories && t < job->count; segments++)
        t = count_below(job->targets, job->count, (job->targets[t] / length + 1) * length);
    if (segments == 0)
        return false;
    double fitting = (double)matrix->store->cache.capacity / (double)(segments * job->count);
    double per_value = CACHE_READ_COST + matrix->store->layout.cost * 0.8 * fmax(1 - fitting, 0);
    return (double)(segments * length) * per_value <
           (double)job->count * matrix->store->layout.cost;
}

/* Each source's row is read from end to end, which is as fast as memory goes. */
static void add_precomputed(void *argument, size_t item)
{
    const struct add_job *job = argument;
    const struct view *rows = &job->matrix->store->rows;
    const struct terms *terms = job->terms;
    size_t first = item * STORED_TARGETS_PER_ITEM;
    size_t count = smaller(STORED_TARGETS_PER_ITEM, job->count - first);
    uint32_t serials[STORED_TARGETS_PER_ITEM];
    for (size_t t = 0; t < count; t++)
        serials[t] = (uint32_t)serial_of(rows, job->targets[first + t]);
    for (size_t s = 0; s < terms->count; s++) {
        struct kernel_row row = kernel_row_of(rows, terms->which[s]);
        for (size_t k = 0; k < terms->outputs; k++) {
            double weight = terms->weights[k][terms->first + s];
            double *restrict f = job->f[k] + first;
            for (size_t t = 0; t < count; t++)
                f[t] += weight * kernel_row_at(row, serials[t]);
        }
    }
}

static void add_linear_item(void *argument, size_t item)
{
    const struct add_job *job = argument;
    struct feature_space space = job->matrix->store->features;
    size_t end = smaller((item + 1) * LINEAR_TARGETS_PER_ITEM, job->count);
    for (size_t t = item * LINEAR_TARGETS_PER_ITEM; t < end; t++)
        for (size_t k = 0; k < job->terms->outputs; k++)
            job->f[k][t] += space.loops->dot(space.table, job->targets[t], job->w[k]);
}

static bool add_linear(struct add_job *job)
{
    const struct store *store = job->matrix->store;
    const struct point_table *table = &job->typed->points.table;
    const struct terms *terms = job->terms;
    struct pool pool = {0};
    for (size_t k = 0; k < terms->outputs; k++) {
        job->w[k] = pool_take_zeroed(store->context, &pool, weights_length(table), sizeof(double));
        for (size_t s = 0; job->w[k] && s < terms->count; s++)
            store->features.loops->add(table, terms->which[s], terms->weights[k][terms->first + s],
                                       job->w[k]);
    }
    bool ok = context_ok(store->context) &&
              parallel_for(store->context, pieces_of(job->count, LINEAR_TARGETS_PER_ITEM),
                           matrix_nanoseconds(job->matrix, 16 * (double)job->count),
                           add_linear_item, job);
    pool_free(&pool);
    return ok;
}

bool matrix_add(struct matrix *matrix, enum precision precision, const struct terms *terms,
                const uint32_t *targets, size_t count, double *const *f)
{
    if (terms->count == 0)
        return true;
    if (matrix->locality)
        return add_near(matrix, precision, terms, targets, count, f);
    struct add_job job = {matrix, &matrix->store->typed[precision], terms, targets, count, f};
    if (matrix_features(matrix))
        return add_linear(&job);
    double nanoseconds = matrix_nanoseconds(matrix, (double)terms->count * (double)count);
    if (matrix->store->layout.kernel->is_precomputed)
        return parallel_for(matrix->store->context, pieces_of(count, STORED_TARGETS_PER_ITEM),
                            nanoseconds, add_precomputed, &job);
    if (cache_pays(&job))
        return parallel_for(matrix->store->context, segment_count(matrix->store, precision),
                            nanoseconds, add_cached, &job);
    return parallel_for(matrix->store->context,
                        pieces_of(count, TILES_PER_ITEM * tile_points(precision)), nanoseconds,
                        add_computed, &job);
}
